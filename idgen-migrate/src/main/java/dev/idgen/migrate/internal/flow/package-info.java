/** Follows a key's values through the SQL that a database stores, to the code that cannot take a large id. */
@NullMarked
package dev.idgen.migrate.internal.flow;

import org.jspecify.annotations.NullMarked;
