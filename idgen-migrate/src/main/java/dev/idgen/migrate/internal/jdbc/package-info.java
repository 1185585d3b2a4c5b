/** Runs SQL on one connection. */
@NullMarked
package dev.idgen.migrate.internal.jdbc;

import org.jspecify.annotations.NullMarked;
