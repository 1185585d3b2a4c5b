package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Tests a script's changes on an empty probe table, because DDL that fails partway cannot be rolled back. */
public final class MySqlDryRun {
    private final Session session;
    private final MySqlSyntax sql;

    public MySqlDryRun(Session session, MySqlSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    public void run(Catalog catalog, Script script) {
        Rewrite rewrite = script.rewrite();
        // A widen has already passed findRefusals.
        if (rewrite == null || rewrite.change() != Rewrite.Change.WIDEN) {
            List<String> problems = describeRoundedDefaults(catalog, script.tables());
            if (!problems.isEmpty()) {
                throw new IdGenException(
                        String.join(" ", problems) + " Nothing was changed.",
                        "Remove the cause, and run the command again.");
            }
            if (rewrite != null) {
                rewrite.tables().forEach(table -> testRewrite(catalog, rewrite, table));
            }
        }
        if (script.statements().stream().anyMatch(SqlStatement.DropForeignKeys.class::isInstance)) {
            runOnProbeTable(
                    sql.getDefaultSchema(),
                    "Foreign keys cannot be added again",
                    probe -> List.of(
                            "CREATE TABLE %1$s (id INT PRIMARY KEY, up INT, FOREIGN KEY (up) REFERENCES %1$s (id))"
                                    .formatted(sql.quoteTable(probe))));
        }
        if (script.statements().stream().anyMatch(SqlStatement.CreateTrigger.class::isInstance)) {
            requireTriggerPrivilege();
        }
    }

    /** Returns every reason why a widen would fail. It creates a probe table only if {@code executing}. */
    public List<String> findRefusals(Catalog catalog, Rewrite rewrite, boolean executing) {
        List<String> refusals = new ArrayList<>(describeRoundedDefaults(catalog, rewrite.tables()));
        refusals.addAll(new InnoDbDictionary(session, sql)
                .describeInvisibleChildren(catalog, rewrite.tables(), rewrite.columnNames()::contains));
        for (TableName table : executing ? rewrite.tables() : List.<TableName>of()) {
            try {
                testRewrite(catalog, rewrite, table);
            } catch (IdGenException e) {
                refusals.add(e.problem().replace(" Nothing was changed.", "").strip());
            }
        }
        return refusals;
    }

    private List<String> describeRoundedDefaults(Catalog catalog, List<TableName> tables) {
        return tables.stream()
                .flatMap(table -> FloatDefaultCheck.describeRoundedDefaults(session, sql, catalog, table).stream())
                .toList();
    }

    private void testRewrite(Catalog catalog, Rewrite rewrite, TableName name) {
        MySqlTable table = MySqlTable.read(session, sql, name);
        runOnProbeTable(name.schema(), sql.quoteTable(name) + " cannot be changed", probe -> {
            List<String> statements =
                    new ArrayList<>(List.of("CREATE TABLE " + sql.quoteTable(probe) + " LIKE " + sql.quoteTable(name)));
            List<SqlStatement> alter =
                    SqlStatement.toPlain(table.buildAlterTable(sql, probe, rewrite, table.buildRedeclareIndexes()));
            statements.addAll(SqlStatement.toSql(
                    catalog.usesSequence(name) ? alter : sql.wrapInWriteLock(List.of(probe), alter)));
            return statements;
        });
    }

    public void requireTriggerPrivilege() {
        runOnProbeTable(
                sql.getDefaultSchema(),
                "Triggers cannot be created",
                probe -> List.of(
                        "CREATE TABLE " + sql.quoteTable(probe) + " (id INT PRIMARY KEY)",
                        "CREATE TRIGGER %1$s BEFORE INSERT ON %1$s FOR EACH ROW SET NEW.id = 1"
                                .formatted(sql.quoteTable(probe))));
    }

    private void runOnProbeTable(String schema, String problem, Function<TableName, List<String>> statements) {
        TableName probe = new TableName(schema, "idgen_probe");
        String drop = "DROP TABLE IF EXISTS " + sql.quoteTable(probe);
        try {
            // Drop first, so that a user without the DROP privilege fails before the probe table is created.
            session.execute(drop);
            session.execute(statements.apply(probe));
            session.execute(drop);
        } catch (UncheckedSqlException e) {
            session.executeIfConnected("UNLOCK TABLES");
            session.executeIfConnected(drop);
            throw new IdGenException(
                    problem + ": a dry run on an empty table failed. Nothing was changed. " + e.getMessage() + "\n",
                    e.hasErrorCode(MySqlErrorCodes.BINARY_LOG_REQUIRES_SUPER)
                            ? "With the binary log on, creating a trigger requires the SUPER privilege or log_bin_trust_function_creators = 1."
                            : "Grant the missing privilege or remove the cause, and run the command again.",
                    e.getCause());
        }
    }
}
