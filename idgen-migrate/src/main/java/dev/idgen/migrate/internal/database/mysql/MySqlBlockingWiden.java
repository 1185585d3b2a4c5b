package dev.idgen.migrate.internal.database.mysql;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.Progress;
import dev.idgen.migrate.internal.analysis.KeyFamilyResolver;
import dev.idgen.migrate.internal.analysis.RoutineScanner;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.mysql.server.MySqlCatalogReader;
import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.MySqlTable;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Widens columns under a write lock. Neither side of a foreign key can change its type, so the foreign keys are dropped
 * and added again while the lock blocks the application. They are saved in the state table first, so that an
 * interrupted run can restore them.
 */
final class MySqlBlockingWiden {

    private static final String PROCEDURE = "idgen_migration_widen";

    private final Session session;
    private final MySqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final MySqlLocks locks;
    private final MySqlCatalogReader catalogReader;
    private final Progress progress;

    MySqlBlockingWiden(
            Session session,
            MySqlSyntax sql,
            MigrationStateStore stateStore,
            MySqlLocks locks,
            MySqlCatalogReader catalogReader,
            Progress progress) {
        this.session = session;
        this.sql = sql;
        this.stateStore = stateStore;
        this.locks = locks;
        this.catalogReader = catalogReader;
        this.progress = progress;
    }

    Script buildScript(Catalog catalog, List<Column> columns) {
        return buildScript(catalog, columns, List.of());
    }

    private Script buildScript(Catalog catalog, List<Column> columns, List<ForeignKey> missing) {
        Rewrite rewrite = Rewrite.widen(columns);
        Set<ColumnName> changed = rewrite.columnNames();
        Set<ForeignKey> keys = new LinkedHashSet<>(missing);
        for (TableName table : rewrite.tables()) {
            Stream.concat(catalog.getForeignKeysFrom(table).stream(), catalog.getForeignKeysTo(table).stream())
                    .filter(key -> key.involvesAny(changed))
                    .forEach(keys::add);
        }
        Set<TableName> tables = new TreeSet<>(rewrite.tables());
        keys.forEach(key -> tables.addAll(List.of(key.child(), key.parent())));
        requireVisible(catalog, tables);
        List<TableName> sequenceTables =
                tables.stream().filter(catalog::usesSequence).toList();
        if (!sequenceTables.isEmpty() && !keys.isEmpty()) {
            throw new IdGenException(
                    "MariaDB cannot alter " + catalog.formatNames(sequenceTables) + " under the lock that protects the"
                            + " foreign keys, because a default uses a sequence. Nothing was changed.",
                    "Stop the inserts, drop that default, run widen with --table, and set the default again.");
        }

        List<SqlStatement> lockedStatements = new ArrayList<>(buildDropStatements(
                keys.stream().filter(key -> !missing.contains(key)).toList()));
        for (TableName name : rewrite.tables()) {
            MySqlTable table = MySqlTable.read(session, sql, name);
            boolean isChild = keys.stream().anyMatch(key -> key.child().equals(name));
            lockedStatements.add(new SqlStatement.Plain(
                    table.buildAlterTable(sql, name, rewrite, isChild ? table.buildRedeclareIndexes() : List.of())));
        }
        lockedStatements.addAll(SqlStatement.toPlain(sql.buildChildAlters(keys, sql::buildAddForeignKey)));

        List<SqlStatement> statements =
                sequenceTables.isEmpty() ? sql.wrapInWriteLock(tables, lockedStatements) : lockedStatements;
        if (!keys.isEmpty()) {
            // Save the state under the lock, so that a run that never gets the lock leaves no entries.
            tables.add(new TableName(sql.getDefaultSchema(), MigrationStateStore.TABLE_NAME));
            lockedStatements.addAll(
                    0,
                    SqlStatement.toPlain(Stream.<StateEntry>concat(
                                    columns.stream().map(column -> new StateEntry.Widening(column.id())),
                                    keys.stream().map(StateEntry.DroppedForeignKey::new))
                            .map(stateStore::buildUpsert)
                            .toList()));
            lockedStatements.add(new SqlStatement.Plain(buildDeleteState()));
            statements = new ArrayList<>(sql.wrapInWriteLock(tables, lockedStatements));
            statements.addFirst(new SqlStatement.Plain(stateStore.buildCreateTable()));
        }
        return new Script(
                "Blocks reads and writes of " + catalog.formatNames(rewrite.tables()) + " while they are copied.",
                statements,
                rewrite);
    }

    static boolean dropsForeignKeys(Script script) {
        return script.statements().stream().anyMatch(SqlStatement.DropForeignKeys.class::isInstance);
    }

    private static boolean dropsForeignKey(Script script, ForeignKey key) {
        return script.statements().stream()
                .anyMatch(statement -> statement instanceof SqlStatement.DropForeignKeys drop
                        && drop.foreignKeys().contains(key));
    }

    /** Builds one statement for each child table. */
    private List<SqlStatement> buildDropStatements(List<ForeignKey> keys) {
        Map<TableName, List<ForeignKey>> keysByChild =
                keys.stream().collect(Collectors.groupingBy(ForeignKey::child, TreeMap::new, Collectors.toList()));
        return keysByChild.values().stream()
                .<SqlStatement>map(childKeys -> new SqlStatement.DropForeignKeys(
                        sql.buildChildAlters(childKeys, sql::buildDropForeignKey)
                                .getFirst(),
                        childKeys))
                .toList();
    }

    private String buildDeleteState() {
        return stateStore.buildDeleteAll(List.of(StateEntry.Widening.class, StateEntry.DroppedForeignKey.class));
    }

    /**
     * Sends all statements under the lock as one compound statement, which the server completes even if this process is
     * killed. MySQL needs a stored procedure for that. If the user cannot create one, the statements run one by one,
     * and recovery relies on the saved state.
     */
    void executeScript(Script script) {
        List<SqlStatement> statements = new ArrayList<>(script.statements());
        int bodyStart = statements.stream()
                        .takeWhile(statement -> !(statement instanceof SqlStatement.LockTables))
                        .toList()
                        .size()
                + 1;
        // The last statement releases the lock.
        List<SqlStatement> locked = statements.subList(bodyStart, statements.size() - 1);
        String block = String.join(";\n", SqlStatement.toSql(locked)) + ";\nEND";
        if (sql.isMariaDb()
                || RetryPolicy.tryExecute(
                        () -> session.execute(
                                "CREATE PROCEDURE " + PROCEDURE + "() SQL SECURITY INVOKER BEGIN\n" + block),
                        failure -> failure.hasErrorCode(MySqlErrorCodes.DATABASE_ACCESS_DENIED))) {
            locked.clear();
            locked.add(new SqlStatement.Plain(
                    sql.isMariaDb() ? "BEGIN NOT ATOMIC\n" + block : "CALL " + PROCEDURE + "()"));
        }
        try {
            locks.execute(statements.subList(0, bodyStart));
            executeUnderLock(statements.subList(bodyStart, statements.size()), script);
        } finally {
            session.executeIfConnected("UNLOCK TABLES");
            if (!sql.isMariaDb()) {
                session.executeIfConnected("DROP PROCEDURE IF EXISTS " + PROCEDURE);
            }
        }
    }

    private void executeUnderLock(List<SqlStatement> statements, Script script) {
        try {
            locks.execute(statements);
        } catch (UncheckedSqlException | IdGenException e) {
            String unrestored;
            try {
                unrestored = restoreForeignKeys(script);
            } catch (UncheckedSqlException _) {
                unrestored = "Foreign keys may be missing until widen has completed, so run it again soon.";
            }
            throw new IdGenException(
                    "The widening failed. " + e.getMessage() + "\n" + unrestored + "\n",
                    "Remove the cause and run widen again.",
                    e.getCause());
        }
    }

    /**
     * Adds the foreign keys that {@code script} dropped and whose two sides have the same type, while the lock is still
     * held. Returns a sentence that names those still missing.
     */
    private String restoreForeignKeys(Script script) {
        Catalog catalog = catalogReader.readLive();
        List<String> unrestored = new ArrayList<>();
        for (ForeignKey key : catalogReader.findMissingForeignKeys(catalog)) {
            String alter = "ALTER TABLE " + sql.quoteTable(key.child()) + " ";
            // A foreign key that an earlier run dropped stays in the state, so that resume checks for orphans.
            boolean restored = dropsForeignKey(script, key)
                    && getMaxValues(catalog, key.child(), key.columns())
                            .equals(getMaxValues(catalog, key.parent(), key.parentColumns()))
                    && RetryPolicy.tryExecute(() -> session.execute(alter + sql.buildAddForeignKey(key)), _ -> true);
            if (!restored) {
                unrestored.add(Identifiers.formatName(key.name()) + " of " + catalog.formatName(key.child()));
            }
        }
        if (!unrestored.isEmpty()) {
            return "These foreign keys are missing, and are neither checked nor cascaded until widen has completed: "
                    + String.join(", ", unrestored) + ".";
        }
        session.execute(buildDeleteState());
        return "No foreign key is missing.";
    }

    private static List<Long> getMaxValues(Catalog catalog, TableName table, List<String> columns) {
        return columns.stream()
                .flatMap(name -> catalog.findColumn(table.column(name)).stream())
                .map(Column::maxValue)
                .toList();
    }

    private static void requireVisible(Catalog catalog, Set<TableName> tables) {
        List<TableName> invisibleTables = tables.stream()
                .filter(table -> !catalog.getTables().contains(table))
                .toList();
        if (!invisibleTables.isEmpty()) {
            throw new IdGenException(
                    "A foreign key refers to " + catalog.formatNames(invisibleTables)
                            + ", which this user cannot see. Nothing was changed.",
                    "Connect as a user with privileges on that table, or drop the foreign key if the table no longer exists.");
        }
    }

    void resume() {
        if (session.hasRows("SHOW PROCEDURE STATUS WHERE db = DATABASE() AND name = '" + PROCEDURE + "'")) {
            session.execute("DROP PROCEDURE " + PROCEDURE);
        }
        Set<ColumnName> widening =
                stateStore.readEntries(StateEntry.Widening.class).keySet();
        if (widening.isEmpty()) {
            return;
        }
        progress.message("Resuming an interrupted widen.");
        Catalog catalog = catalogReader.readLive();
        List<ForeignKey> missing = catalogReader.findMissingForeignKeys(catalog);
        List<Column> narrow = new KeyFamilyResolver(catalog, new RoutineScanner(catalog))
                        .resolveFamily(widening.stream()
                                .flatMap(name -> catalog.findColumn(name).stream())
                                .collect(Collectors.toMap(column -> column, _ -> "")))
                        .keySet()
                        .stream()
                        .filter(Column::isNarrow)
                        .toList();
        if (!narrow.isEmpty() || !missing.isEmpty()) {
            Script script = buildScript(catalog, narrow, missing);
            if (!missing.isEmpty() || dropsForeignKeys(script)) {
                executeScript(script);
            } else {
                locks.execute(script.statements());
            }
        }
        session.execute(buildDeleteState());
        reportOrphans(catalog, missing);
    }

    /**
     * Throws if a child row has no parent. The interruption released the lock, so the application may have written
     * while the foreign keys were missing.
     */
    private void reportOrphans(Catalog catalog, List<ForeignKey> restored) {
        List<String> orphanReports = new ArrayList<>();
        for (ForeignKey key : restored) {
            String notNullCondition = key.columns().stream()
                    .map(column -> "c." + sql.quote(column) + " IS NOT NULL")
                    .collect(joining(" AND "));
            String joinCondition = IntStream.range(0, key.columns().size())
                    .mapToObj(i -> "p." + sql.quote(key.parentColumns().get(i)) + " = c."
                            + sql.quote(key.columns().get(i)))
                    .collect(joining(" AND "));
            String orphanClause = "FROM %s c WHERE %s AND NOT EXISTS (SELECT 1 FROM %s p WHERE %s)"
                    .formatted(
                            sql.quoteTable(key.child()), notNullCondition, sql.quoteTable(key.parent()), joinCondition);
            long count = session.queryLong("SELECT COUNT(*) " + orphanClause);
            if (count > 0) {
                orphanReports.add("\n  " + count + " in " + catalog.formatName(key.child()) + " (ON DELETE "
                        + key.onDelete() + "): SELECT * " + orphanClause + ";");
            }
        }
        if (!orphanReports.isEmpty()) {
            throw new IdGenException(
                    "The foreign keys are restored, but some rows have no parent, perhaps from writes while the run was interrupted:"
                            + String.join("", orphanReports) + "\n",
                    "Delete or repair those rows, and run widen again.");
        }
    }
}
