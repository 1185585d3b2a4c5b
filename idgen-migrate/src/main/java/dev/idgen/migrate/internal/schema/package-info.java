/** The model of a database's tables, columns and keys. It does no I/O. */
@NullMarked
package dev.idgen.migrate.internal.schema;

import org.jspecify.annotations.NullMarked;
