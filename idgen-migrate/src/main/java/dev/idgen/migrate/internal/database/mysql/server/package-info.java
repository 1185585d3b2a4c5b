/** Access to a MySQL or MariaDB server, shared by blocking and online changes: syntax, catalog and locks. */
@NullMarked
package dev.idgen.migrate.internal.database.mysql.server;

import org.jspecify.annotations.NullMarked;
