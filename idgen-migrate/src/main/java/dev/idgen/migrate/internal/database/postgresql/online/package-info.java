/** The online run on PostgreSQL, which copies each table into a shadow table and then swaps the two. */
@NullMarked
package dev.idgen.migrate.internal.database.postgresql.online;

import org.jspecify.annotations.NullMarked;
