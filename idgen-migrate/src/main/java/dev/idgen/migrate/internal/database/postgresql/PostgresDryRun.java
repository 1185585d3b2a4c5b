package dev.idgen.migrate.internal.database.postgresql;

import static java.util.Objects.requireNonNull;

import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;

/**
 * Widens empty temporary copies of the tables and creates the views and policies on them, in a transaction that is
 * rolled back. The server thus finds each expression that is invalid for bigint, without blocking the application.
 */
final class PostgresDryRun {
    private static final String INSUFFICIENT_PRIVILEGE = "42501";

    /**
     * Selects the statement that lets a copy's rows be passed to functions of the original's row type, as they are
     * after the real change.
     */
    private static final String ROW_CAST = """
            CASE WHEN EXISTS (SELECT FROM pg_depend WHERE refclassid = 'pg_type'::regclass AND deptype = 'n'
                    AND refobjid IN (reltype, (SELECT typarray FROM pg_type WHERE oid = reltype)))
                THEN format('; CREATE CAST (pg_temp.%1$I AS %2$s.%1$I) WITH INOUT AS IMPLICIT', relname, relnamespace::regnamespace)
                ELSE '' END""";

    private record Probe(String object, String sql) {}

    private final Session session;
    private final PostgresSyntax sql;

    PostgresDryRun(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    /** Describes each object that fails. Finds none where temporary tables cannot be created. */
    List<String> findFailures(Rewrite rewrite, List<Long> viewOids) {
        if (!session.hasRows("SELECT 1 WHERE has_database_privilege(current_database(), 'TEMP')"
                + " AND NOT current_setting('transaction_read_only')::boolean")) {
            return List.of();
        }
        return session.runAndRollBack(() -> {
            List<String> failures = new ArrayList<>();
            for (Probe probe : buildProbes(rewrite, viewOids)) {
                try {
                    session.execute("SAVEPOINT probe; " + probe.sql() + "; RELEASE probe");
                } catch (UncheckedSqlException e) {
                    session.execute("ROLLBACK TO probe");
                    // A missing privilege is reported as missing ownership. plan needs neither.
                    if (!e.hasSqlState(INSUFFICIENT_PRIVILEGE)) {
                        String reason =
                                String.valueOf(requireNonNull(e.getCause()).getMessage());
                        failures.add(probe.object() + " failed with BIGINT in a dry run on an empty copy: "
                                + reason.lines().findFirst().orElse("") + ". Change or drop it.");
                    }
                }
            }
            return failures;
        });
    }

    /** With every schema on the search path, a definition has unqualified names, which resolve to the copies. */
    private List<Probe> buildProbes(Rewrite rewrite, List<Long> viewOids) {
        session.execute(
                "SELECT set_config('search_path', string_agg(quote_ident(nspname), ', ' ORDER BY nspname <> current_schema()), true)"
                        + " FROM pg_namespace WHERE nspname !~ '^pg_' AND nspname <> 'information_schema'");
        List<Probe> tableProbes = new ArrayList<>();
        List<Probe> policyProbes = new ArrayList<>();
        for (TableName table : rewrite.tables()) {
            String original = sql.quote(table.schema()) + "." + sql.quote(table.name());
            String oid = sql.quoteLiteral(original) + "::regclass";
            String copy = "pg_temp." + sql.quote(table.name());
            session.forEachRow(
                    "SELECT " + ROW_CAST + " FROM pg_class WHERE pg_table_is_visible(oid) AND oid = " + oid,
                    row -> tableProbes.add(new Probe(
                            "A check or an index of table " + sql.quoteTable(table),
                            "CREATE TABLE %1$s (LIKE %2$s INCLUDING CONSTRAINTS INCLUDING INDEXES)%4$s; ALTER TABLE %1$s %3$s"
                                    .formatted(
                                            copy,
                                            original,
                                            sql.buildBigintClauses(rewrite.columnsOf(table)),
                                            row.getString(1)))));
            session.forEachRow(
                    "SELECT polname, pg_get_expr(expression, polrelid) FROM pg_policy, LATERAL (VALUES (polqual), (polwithcheck))"
                            + " clauses(expression) WHERE expression IS NOT NULL AND polrelid = " + oid,
                    row -> policyProbes.add(new Probe(
                            "The policy " + row.getString(1),
                            "CREATE OR REPLACE TEMP VIEW idgen_probe AS SELECT FROM %s WHERE %s"
                                    .formatted(
                                            session.hasRows("SELECT 1 WHERE pg_table_is_visible(" + oid + ")")
                                                    ? sql.quote(table.name())
                                                    : original,
                                            row.getString(2)))));
        }
        List<Probe> probes = new ArrayList<>(tableProbes);
        for (long view : viewOids) {
            session.forEachRow(
                    "SELECT 'The view ' || oid::regclass, format('CREATE TEMP VIEW %I AS %s', relname, rtrim(pg_get_viewdef(oid), ';')) || "
                            + ROW_CAST + " FROM pg_class WHERE pg_table_is_visible(oid) AND oid = " + view,
                    row -> probes.add(new Probe(row.getString(1), row.getString(2))));
        }
        probes.addAll(policyProbes);
        return probes;
    }
}
