/** The dialect for MySQL and MariaDB. */
@NullMarked
package dev.idgen.migrate.internal.database.mysql;

import org.jspecify.annotations.NullMarked;
