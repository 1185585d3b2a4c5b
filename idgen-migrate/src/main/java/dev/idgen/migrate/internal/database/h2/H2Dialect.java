package dev.idgen.migrate.internal.database.h2;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.sql.MissingIdSql;
import dev.idgen.internal.sql.SqlProduct;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.SequenceOptions;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** H2 2.x. It rewrites a table for each changed column, and preserves constraints and views itself. */
public final class H2Dialect implements Dialect {
    private static final String LOCK_TABLE = MigrationStateStore.TABLE_NAME + "_lock";
    private static final int LOCK_TIMEOUT = 50200;
    private static final int CONCURRENT_UPDATE = 90131;

    private final Session session;
    private final SqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final RetryPolicy retryPolicy;
    private final boolean counterAdvancedByExplicitIds;

    public H2Dialect(Session session, MigrationSettings settings) {
        this.session = session;
        sql = new SqlSyntax(session.queryString("SELECT CURRENT_SCHEMA"));
        stateStore = new MigrationStateStore(session, sql.getDefaultSchema(), new H2StateSql(session));
        retryPolicy = new RetryPolicy(settings);
        counterAdvancedByExplicitIds =
                session.hasRows("SELECT 1 FROM INFORMATION_SCHEMA.SETTINGS WHERE SETTING_NAME = 'MODE'"
                        + " AND UPPER(SETTING_VALUE) IN ('MYSQL', 'MARIADB', 'LEGACY')");
    }

    @Override
    public SqlProduct getProduct() {
        return SqlProduct.H2;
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
        return new H2CatalogReader(session).read(sql.getDefaultSchema());
    }

    @Override
    public StoredCode readStoredCode(Catalog catalog) {
        return new H2CodeReader(session, catalog).read();
    }

    /** H2 has no named locks, so a second session inserts a row and keeps its transaction open. */
    @Override
    public boolean tryRunExclusively(Runnable work) {
        try (Session lockSession = session.openConnection()) {
            lockSession.execute("CREATE TABLE IF NOT EXISTS " + LOCK_TABLE + " (id INT PRIMARY KEY)");
            lockSession.execute("BEGIN");
            lockSession.executeOnClose("ROLLBACK");
            if (!RetryPolicy.tryExecute(
                    () -> lockSession.execute("INSERT INTO " + LOCK_TABLE + " VALUES (1)"),
                    H2Dialect::isLockConflict)) {
                return false;
            }
            lockSession.executeOnClose("DROP TABLE " + LOCK_TABLE);
            lockSession.executeOnClose("ROLLBACK");
            work.run();
            return true;
        }
    }

    private static boolean isLockConflict(UncheckedSqlException failure) {
        return failure.hasErrorCode(LOCK_TIMEOUT, CONCURRENT_UPDATE);
    }

    @Override
    public List<SqlText> readQueries() {
        return new H2CatalogReader(session).readQueries();
    }

    @Override
    public Map<ColumnName, Long> readCounters(Catalog catalog, List<Column> columns) {
        Map<ColumnName, Long> counters = new HashMap<>();
        session.forEachRow(
                "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, COALESCE(IDENTITY_BASE - 1, IDENTITY_MAXIMUM)"
                        + " FROM INFORMATION_SCHEMA.COLUMNS WHERE IS_IDENTITY = 'YES'",
                row -> counters.put(Session.readColumnName(row, 1), row.getLong(4)));
        return counters;
    }

    @Override
    public boolean isCounterAdvancedByExplicitIds() {
        return counterAdvancedByExplicitIds;
    }

    @Override
    public @Nullable GuardMode detectGuardMode(Catalog catalog, Column column, long counter) {
        return counterAdvancedByExplicitIds && counter >= GuardConstants.CEILING_START - 1 ? GuardMode.CEILING : null;
    }

    @Override
    public long estimateSizeInBytes(List<TableName> tables) {
        return 0;
    }

    @Override
    public Script buildWidenScript(Catalog catalog, List<Column> columns) {
        List<String> statements = new ArrayList<>();
        for (Column column : columns) {

            // An identity would keep the maximum of its old type. Both statements are sent in one call, so that a lost
            // connection cannot separate them.
            String setMaximum =
                    column.isGenerated() ? ";\n" + sql.alterColumn(column) + " SET MAXVALUE " + Long.MAX_VALUE : "";
            statements.add(sql.alterColumn(column) + " SET DATA TYPE " + column.wideType() + setMaximum);
        }
        Rewrite rewrite = Rewrite.widen(columns);
        return new Script(
                "Blocks reads and writes of " + catalog.formatNames(rewrite.tables()) + " while they are rewritten.",
                SqlStatement.toPlain(statements),
                rewrite);
    }

    @Override
    public List<Script> buildGuardScripts(Catalog catalog, Key key, @Nullable GuardMode mode) {
        if (mode == GuardMode.TICKET) {
            throw new InvalidConfigurationException(
                    "H2 has no SQL triggers, which the ticket guard needs.", "Use --mode ceiling.");
        }
        boolean generatedAlways = key.column().generation() == Column.Generation.IDENTITY_ALWAYS;
        boolean needsCeiling = mode != null && key.guardMode() == null;
        if (!generatedAlways && !needsCeiling) {
            return List.of();
        }
        return buildScripts(
                catalog,
                key,
                stateStore.buildCreateTable(),
                stateStore.buildUpsert(
                        new StateEntry.Guarded(key.id(), generatedAlways ? "ALWAYS" : "BY DEFAULT", 0),
                        selectCounter(key.column())),
                sql.alterColumn(key.column()) + " SET GENERATED BY DEFAULT"
                        + (needsCeiling
                                ? " SET MAXVALUE " + Long.MAX_VALUE + " RESTART WITH " + GuardConstants.CEILING_START
                                : ""));
    }

    @Override
    public List<Script> buildUndoGuardScripts(Catalog catalog, Key key, StateEntry.Guarded guarded) {
        String generation = guarded.variant().equals("ALWAYS") ? "ALWAYS" : "BY DEFAULT";
        String restart =
                key.guardMode() == null ? "" : " RESTART WITH " + computeNextLowId(key.column(), guarded.counter());
        return buildScripts(
                catalog,
                key,
                sql.alterColumn(key.column()) + " SET GENERATED " + generation + restart,
                stateStore.buildDelete(StateEntry.Guarded.class, key.id()));
    }

    @Override
    public List<Script> buildFinishScripts(
            Catalog catalog, Key key, @Nullable GuardMode mode, InsertsWithoutId action) {
        boolean fill = action == InsertsWithoutId.FILL;
        String setDefault = MissingIdSql.buildSetDefault(
                sql.quoteTable(key.table()), sql.quote(key.column().name()));
        if (!key.column().isGenerated()) {
            boolean filled = session.hasRows("SELECT 1 " + buildIdentityFromClause(key.column())
                    + " AND UPPER(COLUMN_DEFAULT) LIKE '%IDGEN_NEXT_ID%'");
            return filled == fill
                    ? List.of()
                    : buildScripts(catalog, key, fill ? setDefault : sql.alterColumn(key.column()) + " DROP DEFAULT");
        }
        String query =
                "SELECT IDENTITY_START, IDENTITY_INCREMENT, IDENTITY_MINIMUM, %s, IDENTITY_CACHE, IDENTITY_CYCLE = 'YES' %s"
                        .formatted(Long.MAX_VALUE, buildIdentityFromClause(key.column()));
        SequenceOptions options = session.query(query, SequenceOptions::readRow).getFirst();
        return buildScripts(
                catalog,
                key,
                stateStore.buildCreateTable(),
                stateStore.buildUpsert(
                        new StateEntry.Finished(key.id(), new StateEntry.Identity(options), 0),
                        selectCounter(key.column())),
                sql.alterColumn(key.column()) + " DROP IDENTITY" + (fill ? ";\n" + setDefault : ""));
    }

    @Override
    public List<Script> buildUndoFinishScripts(Catalog catalog, Key key, StateEntry.Finished finished) {
        String deleteState = stateStore.buildDelete(StateEntry.Finished.class, key.id());
        if (key.column().isGenerated()) {
            return buildScripts(catalog, key, deleteState);
        }
        SequenceOptions options = ((StateEntry.Identity) finished.generator()).options();
        long nextId = computeNextLowId(key.column(), finished.counter());
        return buildScripts(
                catalog,
                key,
                "%1$s DROP DEFAULT;\n%1$s SET GENERATED BY DEFAULT START WITH %2$s RESTART WITH %3$s SET INCREMENT BY %4$s SET MINVALUE %5$s SET CACHE %6$s"
                        .formatted(
                                sql.alterColumn(key.column()),
                                options.start(),
                                nextId,
                                options.increment(),
                                options.min(),
                                options.cache()),
                deleteState);
    }

    private String selectCounter(Column column) {
        return "(SELECT COALESCE(IDENTITY_BASE - 1, IDENTITY_MAXIMUM) " + buildIdentityFromClause(column) + ")";
    }

    private String buildIdentityFromClause(Column column) {
        String schema = column.table().schema();
        return "FROM INFORMATION_SCHEMA.COLUMNS WHERE TABLE_SCHEMA = %s AND TABLE_NAME = %s AND COLUMN_NAME = %s"
                .formatted(
                        sql.isInDefaultSchema(column.table()) ? "CURRENT_SCHEMA" : sql.quoteLiteral(schema),
                        sql.quoteLiteral(column.table().name()),
                        sql.quoteLiteral(column.name()));
    }

    private static List<Script> buildScripts(Catalog catalog, Key key, String... statements) {
        return List.of(Script.withoutRewrite(
                "Locks " + catalog.formatName(key.table()) + ".", SqlStatement.toPlain(statements)));
    }

    @Override
    public void executeScript(Script script) {
        for (SqlStatement statement : script.statements()) {
            retryPolicy.retryUntil(
                    "a table lock",
                    () -> RetryPolicy.tryExecute(() -> session.execute(statement.sql()), H2Dialect::isLockConflict));
        }
    }

    /** Returns an id above {@code counter}, and above any id below the Snowflake range that was inserted since. */
    private long computeNextLowId(Column column, long counter) {
        return Math.max(counter, session.queryLong(sql.selectMaxLowId(column))) + 1;
    }
}
