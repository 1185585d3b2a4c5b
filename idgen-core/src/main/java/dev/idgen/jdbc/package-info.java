/** Leases in a table of the application's own database. */
@NullMarked
package dev.idgen.jdbc;

import org.jspecify.annotations.NullMarked;
