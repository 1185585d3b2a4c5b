package dev.idgen.migrate.internal.database.mysql;

import static java.util.Objects.requireNonNull;

import dev.idgen.IdGenException;
import dev.idgen.internal.sql.SqlProduct;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.mysql.online.MySqlOnlineRun;
import dev.idgen.migrate.internal.database.mysql.server.MySqlCatalogReader;
import dev.idgen.migrate.internal.database.mysql.server.MySqlCodeReader;
import dev.idgen.migrate.internal.database.mysql.server.MySqlDryRun;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlQueryReader;
import dev.idgen.migrate.internal.database.mysql.server.MySqlServerCheck;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSessionVariables;
import dev.idgen.migrate.internal.database.mysql.server.MySqlStateSql;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.TextConversionCheck;
import dev.idgen.migrate.internal.database.mysql.server.TicketGuard;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.TableName;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The dialect for MySQL 8 and MariaDB 10.6, and later. Their DDL is not transactional, so every script is written to be
 * resumable after any statement.
 */
public final class MySqlDialect implements Dialect {

    private final Session session;
    private final MigrationSettings settings;
    private final MySqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final MySqlLocks locks;
    private final MySqlCatalogReader catalogReader;
    private final MySqlBlockingWiden blockingWiden;
    private final MySqlGuards guards;

    public MySqlDialect(Session session, MigrationSettings settings) {
        this.session = session;
        this.settings = settings;
        String version = session.queryString("SELECT VERSION()");
        boolean mariaDb = version.contains("MariaDB");
        MySqlServerCheck.requireSupportedVersion(version);
        String defaultSchema = session.queryString("SELECT DATABASE()");
        if (defaultSchema.isEmpty()) {
            throw new IdGenException(
                    "The JDBC URL has no database name.", "Add it after the port, as in //host:3306/shop.");
        }
        sql = new MySqlSyntax(defaultSchema, mariaDb);
        new MySqlSessionVariables(session, sql).applyDefaults();
        stateStore = new MigrationStateStore(session, defaultSchema, new MySqlStateSql(session));
        catalogReader = new MySqlCatalogReader(session, sql, stateStore, settings);
        locks = new MySqlLocks(session, sql, settings);
        blockingWiden = new MySqlBlockingWiden(session, sql, stateStore, locks, catalogReader, settings.progress());
        guards = new MySqlGuards(session, sql, stateStore, settings);
    }

    @Override
    public List<SqlStatement> addSessionSettings(List<SqlStatement> statements) {
        return new MySqlSessionVariables(session, sql).wrapInSetStatements(statements);
    }

    @Override
    public SqlProduct getProduct() {
        return SqlProduct.MYSQL;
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
    public boolean isInScope(TableName table) {
        return sql.isInDefaultSchema(table);
    }

    @Override
    public Catalog readCatalog() {
        return catalogReader.read();
    }

    @Override
    public StoredCode readStoredCode(Catalog catalog) {
        return new MySqlCodeReader(session, sql, catalog).read();
    }

    @Override
    public String buildCorrectionScript(Map<StoredCode.Definition, String> corrections) {
        String statements = StoredCode.buildEnclosedStatements(corrections);
        return statements.isEmpty()
                ? ""
                : "-- Pause writes while this runs. It removes each routine's own grants, and makes each trigger fire last.\n"
                        + statements;
    }

    @Override
    public void requireChangesSupported() {
        MySqlServerCheck.requireNoCluster(session);
    }

    @Override
    public List<String> findWidenRefusals(Catalog catalog, Rewrite rewrite, boolean executing) {
        return new MySqlDryRun(session, sql).findRefusals(catalog, rewrite, executing);
    }

    @Override
    public boolean tryRunExclusively(Runnable work) {
        String lock = getRunLockName();
        if (session.queryLong("SELECT GET_LOCK(" + lock + ", " + RUN_LOCK_WAIT_SECONDS + ")") != 1) {
            return false;
        }
        session.executeOnClose("DO RELEASE_LOCK(" + lock + ")");
        session.executeOnClose("UNLOCK TABLES");
        new MySqlSessionVariables(session, sql).limitIdleTime();
        work.run();
        return true;
    }

    @Override
    public boolean isRunLockHeld() {
        return session.queryLong("SELECT IS_USED_LOCK(" + getRunLockName() + ")") != 0;
    }

    private String getRunLockName() {
        return "'idgen-migrate " + Identifiers.computeDigest(sql.getDefaultSchema()) + "'";
    }

    @Override
    public List<SqlText> readQueries() {
        return MySqlQueryReader.readQueries(session);
    }

    @Override
    public Map<ColumnName, Long> readCounters(Catalog catalog, List<Column> columns) {
        return catalogReader.readCounters(catalog, columns);
    }

    @Override
    public boolean isCounterAdvancedByExplicitIds() {
        return true;
    }

    @Override
    public @Nullable GuardMode detectGuardMode(Catalog catalog, Column column, long counter) {
        if (TicketGuard.isInstalled(catalog, column)) {
            return GuardMode.TICKET;
        }
        return counter >= GuardConstants.CEILING_START - 1 ? GuardMode.CEILING : null;
    }

    @Override
    public long estimateSizeInBytes(List<TableName> tables) {
        return tables.stream()
                .mapToLong(table ->
                        session.queryLong("SELECT data_length + index_length FROM information_schema.tables WHERE "
                                + sql.buildTableCondition(table)))
                .sum();
    }

    @Override
    public Script buildWidenScript(Catalog catalog, List<Column> columns) {
        TextConversionCheck.requireLossless(session, sql, catalog, columns);
        return blockingWiden.buildScript(catalog, columns);
    }

    @Override
    public void resumeBlockingWiden() {
        blockingWiden.resume();
    }

    @Override
    public List<Script> buildGuardScripts(Catalog catalog, Key key, @Nullable GuardMode mode) {
        return guards.buildGuardScripts(catalog, key, requireNonNull(mode));
    }

    @Override
    public List<Script> buildFinishScripts(
            Catalog catalog, Key key, @Nullable GuardMode mode, InsertsWithoutId action) {
        return guards.buildFinishScripts(catalog, key, mode, action);
    }

    @Override
    public List<Script> buildUndoFinishScripts(Catalog catalog, Key key, StateEntry.Finished finished) {
        return guards.buildUndoFinishScripts(catalog, key, finished);
    }

    @Override
    public List<Script> buildDropMissingIdTriggerScripts(Catalog catalog, Key key) {
        return new MySqlMissingIdTriggers(sql).buildScripts(catalog, key.column(), null);
    }

    @Override
    public List<Script> buildUndoGuardScripts(Catalog catalog, Key key, StateEntry.Guarded guarded) {
        return guards.buildUndoGuardScripts(catalog, key, guarded);
    }

    @Override
    public void performDryRun(Catalog catalog, Script script) {
        new MySqlDryRun(session, sql).run(catalog, script);
    }

    @Override
    public void executeScript(Script script) {
        if (script.rewrite() != null) {
            new MySqlSessionVariables(session, sql).useServerTimeZone();
        }
        if (MySqlBlockingWiden.dropsForeignKeys(script)) {
            blockingWiden.executeScript(script);
        } else {
            locks.execute(script.statements());
        }
    }

    @Override
    public Optional<OnlineRun> createOnlineRun(Catalog catalog, Rewrite rewrite) {
        return Optional.of(
                new MySqlOnlineRun(session, sql, stateStore, locks, catalogReader, settings, catalog, rewrite));
    }

    @Override
    public Optional<Path> findLocalDataDirectory() {
        return session.isLoopback() ? Optional.of(Path.of(session.queryString("SELECT @@datadir"))) : Optional.empty();
    }
}
