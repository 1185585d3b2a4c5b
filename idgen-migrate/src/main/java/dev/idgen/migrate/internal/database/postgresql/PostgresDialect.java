package dev.idgen.migrate.internal.database.postgresql;

import static java.util.stream.Collectors.joining;

import dev.idgen.internal.sql.SqlProduct;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.SequenceOptions;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.TableName;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** PostgreSQL 14 and later. Each script is one transaction, so an interrupted script changes nothing. */
public final class PostgresDialect implements Dialect {
    private static final String RUN_LOCK = "hashtext('idgen-migrate')";
    private static final String INVALID_PARAMETER_VALUE = "22023";

    private final Session session;
    private final MigrationSettings settings;
    private final PostgresSyntax sql;
    private final MigrationStateStore stateStore;
    private final PostgresLocks locks;
    private final PostgresSequences sequences;
    private final PostgresContext.OnlineRunFactory onlineRunFactory;
    private final PostgresKeyDefaults keyDefaults;

    public PostgresDialect(
            Session session, MigrationSettings settings, PostgresContext.OnlineRunFactory onlineRunFactory) {
        this.onlineRunFactory = onlineRunFactory;
        this.session = session;
        this.settings = settings;
        PostgresServerCheck.requireSupported(session);
        sql = new PostgresSyntax(session.queryString("SELECT current_schema()"));
        stateStore = new MigrationStateStore(session, sql.getDefaultSchema(), new PostgresStateSql(session));
        sequences = new PostgresSequences(session, sql);
        keyDefaults = new PostgresKeyDefaults(session, sql);
        locks = new PostgresLocks(session, sql, settings);
        PostgresSessionSettings.applyDefaults(session, sql);
    }

    @Override
    public SqlProduct getProduct() {
        return SqlProduct.POSTGRESQL;
    }

    @Override
    public SqlSyntax getSyntax() {
        return sql;
    }

    @Override
    public MigrationStateStore getStateStore() {
        return stateStore;
    }

    @Override
    public Catalog readCatalog() {
        return new PostgresCatalogReader(session, sql.getDefaultSchema()).read();
    }

    @Override
    public boolean isRunLockHeld() {
        return session.hasRows("""
                SELECT 1 FROM pg_locks JOIN pg_database d ON d.oid = database WHERE datname = current_database()
                    AND locktype = 'advisory' AND granted AND objsubid = 1 AND objid = %s::oid""".formatted(RUN_LOCK));
    }

    @Override
    public StoredCode readStoredCode(Catalog catalog) {
        return new PostgresCodeReader(session, catalog).read();
    }

    @Override
    public String buildCorrectionScript(Map<StoredCode.Definition, String> corrections) {
        return PostgresCorrections.buildScript(session, sql, corrections);
    }

    @Override
    public boolean tryRunExclusively(Runnable work) {
        // Without this setting the server would continue a killed run's statement and keep its locks. A server on
        // Windows rejects it.
        RetryPolicy.tryExecute(
                () -> PostgresSessionSettings.applySetting(session, sql, "client_connection_check_interval", "500ms"),
                failure -> failure.hasSqlState(INVALID_PARAMETER_VALUE));
        PostgresSessionSettings.applySetting(session, sql, "lock_timeout", RUN_LOCK_WAIT_SECONDS + "s");
        if (!RetryPolicy.tryExecute(
                () -> session.execute("SELECT pg_advisory_lock(" + RUN_LOCK + ")"), PostgresLocks::isLockConflict)) {
            return false;
        }
        session.executeOnClose("SELECT pg_advisory_unlock(" + RUN_LOCK + ")");
        session.execute("SET lock_timeout = 0");
        PostgresSessionSettings.limitIdleTime(session, sql);
        work.run();
        return true;
    }

    @Override
    public List<SqlText> readQueries() {
        return PostgresQueryReader.readQueries(session);
    }

    @Override
    public Map<ColumnName, Long> readCounters(Catalog catalog, List<Column> columns) {
        List<Long> values = session.queryLongs(columns.stream()
                .map(column -> "SELECT pg_sequence_last_value(%1$s) WHERE has_sequence_privilege(%1$s, 'SELECT, USAGE')"
                        .formatted(sql.formatOid(PostgresSequences.getSequence(column))))
                .toList());
        return IntStream.range(0, columns.size())
                .boxed()
                .collect(Collectors.toMap(i -> columns.get(i).id(), values::get));
    }

    @Override
    public boolean isCounterAdvancedByExplicitIds() {
        return false;
    }

    @Override
    public @Nullable GuardMode detectGuardMode(Catalog catalog, Column column, long counter) {
        return null;
    }

    @Override
    public long estimateSizeInBytes(List<TableName> tables) {
        return session.queryLong(
                "SELECT sum(pg_total_relation_size(oid)) FROM pg_class WHERE oid IN " + sql.formatOids(tables));
    }

    @Override
    public Script buildWidenScript(Catalog catalog, List<Column> columns) {
        Rewrite rewrite = Rewrite.widen(columns);
        PostgresDependents dependents = PostgresDependents.findForColumns(session, sql, catalog, columns);
        List<String> statements = new ArrayList<>(List.of(sql.buildLockTables(rewrite.tables())));
        statements.addAll(dependents.getDropStatements());
        for (TableName table : rewrite.tables()) {
            String changes = sql.buildBigintClauses(rewrite.columnsOf(table).stream()
                    .filter(column -> !catalog.isInherited(column))
                    .toList());
            if (!changes.isEmpty()) {
                statements.add("ALTER TABLE " + sql.quoteTable(table) + " " + changes);
            }
        }
        statements.addAll(sequences.buildWidenStatements(columns));
        statements.addAll(dependents.buildRestorePartitionIndexes(rewrite.tables()));
        statements.addAll(dependents.getCreateStatements());
        statements.add(rewrite.tables().stream().map(sql::quoteTable).collect(joining(", ", "ANALYZE ", "")));
        return new Script(
                "Blocks reads and writes of " + catalog.formatNames(rewrite.tables()) + " while they are rewritten."
                        + dependents.describeViews(),
                SqlStatement.toPlain(statements),
                rewrite);
    }

    @Override
    public List<Script> buildGuardScripts(Catalog catalog, Key key, @Nullable GuardMode mode) {
        if (key.column().generation() != Column.Generation.IDENTITY_ALWAYS) {
            return List.of();
        }
        return buildLockedScripts(
                catalog,
                key,
                stateStore.buildCreateTable(),
                stateStore.buildUpsert(new StateEntry.Guarded(key.id(), "", 0)),
                sql.alterColumn(key.column()) + " SET GENERATED BY DEFAULT");
    }

    @Override
    public List<Script> buildUndoGuardScripts(Catalog catalog, Key key, StateEntry.Guarded guarded) {
        return buildLockedScripts(
                catalog,
                key,
                sql.alterColumn(key.column()) + " SET GENERATED ALWAYS",
                stateStore.buildDelete(StateEntry.Guarded.class, key.id()));
    }

    /**
     * Keeps the sequence of a serial column, which other tables may use. The sequence of an identity is dropped with
     * it, so its options are recorded.
     */
    @Override
    public List<Script> buildFinishScripts(
            Catalog catalog, Key key, @Nullable GuardMode mode, InsertsWithoutId action) {
        Column column = key.column();
        List<String> defaultStatements = keyDefaults.buildStatements(column, action);
        if (!column.isGenerated()) {
            return defaultStatements.isEmpty() ? List.of() : buildLockedScripts(catalog, key, defaultStatements);
        }
        boolean serial = column.generation() == Column.Generation.SEQUENCE;
        StateEntry.Sequence sequence =
                new StateEntry.Sequence(PostgresSequences.getSequence(column), serial, sequences.readOptions(column));
        List<String> statements = new ArrayList<>(List.of(
                stateStore.buildCreateTable(),
                stateStore.buildUpsert(
                        new StateEntry.Finished(key.id(), sequence, 0),
                        "(SELECT last_value FROM " + sql.quoteTable(sequence.name()) + ")"),
                sql.alterColumn(column) + (serial ? " DROP DEFAULT" : " DROP IDENTITY")));
        statements.addAll(defaultStatements);
        if (serial && action == InsertsWithoutId.FILL) {
            statements.add(keyDefaults.buildRecreateSequence(sequence.name()));
        }
        return buildLockedScripts(catalog, key, statements);
    }

    @Override
    public List<Script> buildUndoFinishScripts(Catalog catalog, Key key, StateEntry.Finished finished) {
        Column column = key.column();
        String deleteState = stateStore.buildDelete(StateEntry.Finished.class, key.id());
        if (column.isGenerated()) {
            return List.of(Script.withoutRewrite("", SqlStatement.toPlain(deleteState)));
        }
        StateEntry.Sequence recorded = (StateEntry.Sequence) finished.generator();
        TableName sequence = recorded.name();
        SequenceOptions options = recorded.options();
        String generatorClause = recorded.serial()
                ? " SET DEFAULT nextval(" + sql.formatOid(sequence) + ")"
                : " ADD GENERATED BY DEFAULT AS IDENTITY (SEQUENCE NAME " + sql.quoteTable(sequence) + " "
                        + options.toSql() + ")";
        String sequenceValue = options.increment() < 0
                ? "LEAST(last_value, %s)".formatted(finished.counter())
                : "GREATEST(last_value, %s)"
                        .formatted(Math.max(finished.counter(), session.queryLong(sql.selectMaxLowId(column))));
        return buildLockedScripts(
                catalog,
                key,
                sql.alterColumn(column) + " DROP DEFAULT",
                sql.alterColumn(column) + generatorClause,
                "SELECT setval(%s, %s) FROM %s"
                        .formatted(sql.formatOid(sequence), sequenceValue, sql.quoteTable(sequence)),
                deleteState);
    }

    private List<Script> buildLockedScripts(Catalog catalog, Key key, String... statements) {
        return buildLockedScripts(catalog, key, List.of(statements));
    }

    private List<Script> buildLockedScripts(Catalog catalog, Key key, List<String> statements) {
        List<TableName> table = List.of(key.table());
        return List.of(new Script(
                "Locks " + catalog.formatName(key.table()) + " for a moment.",
                SqlStatement.toPlain(Stream.concat(Stream.of(sql.buildLockTables(table)), statements.stream())
                        .toList()),
                table,
                null));
    }

    @Override
    public List<String> findBlockingWidenRefusals(Catalog catalog, Rewrite rewrite) {
        return PostgresDependents.findForColumns(session, sql, catalog, rewrite.columns())
                .getRefusals();
    }

    @Override
    public List<String> findWidenRefusals(Catalog catalog, Rewrite rewrite, boolean executing) {
        return PostgresWidenRefusals.find(session, sql, catalog, rewrite, executing);
    }

    @Override
    public void executeScript(Script script) {
        Rewrite rewrite = script.rewrite();
        if (script.tables().isEmpty()) {
            session.execute(SqlStatement.toSql(script.statements()));
            return;
        }
        locks.runWithExclusiveLock(script.tables(), () -> {
            PostgresInventory inventory =
                    rewrite == null ? null : new PostgresInventory(session, sql, rewrite.tables());
            return () -> {
                session.execute(SqlStatement.toSql(script.statements()));
                if (inventory != null) {
                    inventory.requireUnchanged(_ -> false);
                }
            };
        });
    }

    @Override
    public Optional<OnlineRun> createOnlineRun(Catalog catalog, Rewrite rewrite) {
        return Optional.of(onlineRunFactory.create(
                new PostgresContext(session, sql, stateStore, locks, settings), catalog, rewrite));
    }

    @Override
    public Optional<Path> findLocalDataDirectory() {
        return session.queryStrings("SELECT setting FROM pg_settings WHERE name = 'data_directory'").stream()
                .filter(directory -> session.isLoopback())
                .map(Path::of)
                .findFirst();
    }

    @Override
    public List<SqlStatement> addSessionSettings(List<SqlStatement> statements) {
        return Stream.concat(Stream.of(new SqlStatement.Plain("SET LOCAL lock_timeout = '5s'")), statements.stream())
                .toList();
    }
}
