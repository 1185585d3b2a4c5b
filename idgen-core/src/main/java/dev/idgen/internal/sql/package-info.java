/** Installs and describes the SQL functions that issue ids inside a database. Not API. */
@NullMarked
package dev.idgen.internal.sql;

import org.jspecify.annotations.NullMarked;
