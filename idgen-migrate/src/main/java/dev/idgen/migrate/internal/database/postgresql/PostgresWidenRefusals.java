package dev.idgen.migrate.internal.database.postgresql;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Identifiers;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Finds what prevents a widen on PostgreSQL, whether it is blocking or online. */
final class PostgresWidenRefusals {
    private PostgresWidenRefusals() {}

    static List<String> find(Session session, PostgresSyntax sql, Catalog catalog, Rewrite rewrite, boolean executing) {
        PostgresDependents dependents = PostgresDependents.findForColumns(session, sql, catalog, rewrite.columns());
        List<String> refusals = new ArrayList<>();
        session.forEachRow(
                "SELECT relname, indexrelid::regclass, relkind = 'i' AND NOT relispartition FROM pg_index JOIN pg_class ON oid = indexrelid"
                        + " WHERE NOT indisvalid AND indrelid IN " + sql.formatOids(rewrite.tables()) + " ORDER BY 1",
                row -> {
                    if (!Identifiers.isIdgenObject(row.getString(1))) {
                        refusals.add(
                                "The index %1$s is invalid, and rebuilding the table would make it valid and enforce it. Complete it, or run: DROP INDEX %2$s%1$s;"
                                        .formatted(row.getString(2), row.getBoolean(3) ? "CONCURRENTLY " : ""));
                    }
                });
        if (executing) {
            String relationOids = Stream.concat(
                            rewrite.tables().stream().map(sql::formatOid),
                            dependents.getViewOids().stream().map(String::valueOf))
                    .collect(joining(", ", "(", ")"));
            List<String> notOwned = session.queryStrings("""
                    SELECT oid::regclass::text FROM pg_class WHERE NOT pg_has_role(relowner, 'USAGE') AND oid IN %s
                    UNION ALL SELECT oid::regprocedure::text FROM pg_proc WHERE NOT pg_has_role(proowner, 'USAGE') AND oid = ANY ('{%s}')
                    """.formatted(
                    relationOids,
                    dependents.getRoutineOids().stream().map(String::valueOf).collect(joining(","))));
            if (!notOwned.isEmpty()) {
                refusals.add("This user does not own " + String.join(", ", notOwned) + ". Connect as the owner.");
            }
        }
        refusals.addAll(new PostgresDryRun(session, sql).findFailures(rewrite, dependents.getViewOids()));
        return refusals;
    }
}
