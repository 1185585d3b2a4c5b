package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/** Removes what a run of an earlier release, which added a shadow column for each column, has left before its swap. */
final class ShadowColumns {
    private ShadowColumns() {}

    /** Dropping a shadow column also drops its check constraint and its indexes. */
    static void dropAll(PostgresContext context, Rewrite rewrite) {
        PostgresSyntax sql = context.sql();
        for (TableName table : rewrite.tables()) {
            String statements = "DROP FUNCTION IF EXISTS " + sql.quoteTable(table.deriveObjectName("sync"))
                    + "() CASCADE; ALTER TABLE " + sql.quoteTable(table)
                    + rewrite.columnsOf(table).stream()
                            .map(column -> " DROP COLUMN IF EXISTS "
                                    + sql.quote(Identifiers.buildObjectName("new", column.name())))
                            .collect(joining(","));
            context.locks()
                    .runWithExclusiveLock(
                            List.of(table), () -> () -> context.session().execute(statements));
        }
    }
}
