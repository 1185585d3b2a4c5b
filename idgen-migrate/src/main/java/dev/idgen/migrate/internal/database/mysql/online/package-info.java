/** Online changes on MySQL and MariaDB: copies tables into shadow tables, and swaps them. */
@NullMarked
package dev.idgen.migrate.internal.database.mysql.online;

import org.jspecify.annotations.NullMarked;
