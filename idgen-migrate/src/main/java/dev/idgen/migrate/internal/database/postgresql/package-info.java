/** The dialect for PostgreSQL. */
@NullMarked
package dev.idgen.migrate.internal.database.postgresql;

import org.jspecify.annotations.NullMarked;
