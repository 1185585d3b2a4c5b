package dev.idgen.migrate.internal.database;

import dev.idgen.internal.sql.SqlProduct;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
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
 * What the commands need from one kind of database: reading its catalog, building each step's scripts, and executing
 * them. Building a script changes nothing, so {@code plan} can print the SQL that the commands would run.
 */
public interface Dialect {
    /** Long enough for the server to detect that a killed run's connection is closed. */
    int RUN_LOCK_WAIT_SECONDS = 2;

    SqlProduct getProduct();

    SqlSyntax getSyntax();

    MigrationStateStore getStateStore();

    /** Runs {@code work} under a lock that ends with the connection. Returns false if another run holds the lock. */
    boolean tryRunExclusively(Runnable work);

    /** Whether any connection holds the run lock. Only a database with online runs needs to implement it. */
    default boolean isRunLockHeld() {
        return false;
    }

    Catalog readCatalog();

    /** Reads the SQL of views and of the server's statement statistics, whose joins are evidence for references. */
    List<SqlText> readQueries();

    StoredCode readStoredCode(Catalog catalog);

    /** Builds the SQL that installs each definition's corrected text, for the user to run. Empty if there is none. */
    default String buildCorrectionScript(Map<StoredCode.Definition, String> corrections) {
        return StoredCode.buildEnclosedStatements(corrections);
    }

    /** Throws if this server can be read but cannot be changed safely. */
    default void requireChangesSupported() {}

    /** Returns the reasons that prevent {@code rewrite} only if it alters the tables in place, and not online. */
    default List<String> findBlockingWidenRefusals(Catalog catalog, Rewrite rewrite) {
        return List.of();
    }

    /**
     * Returns every reason why {@code rewrite} cannot be made, each with its remedy. Unless {@code executing}, it omits
     * the checks that depend on this user's privileges or that create tables.
     */
    default List<String> findWidenRefusals(Catalog catalog, Rewrite rewrite, boolean executing) {
        return List.of();
    }

    /** Whether {@code --all} selects {@code table}. */
    default boolean isInScope(TableName table) {
        return true;
    }

    /** Reads, for each generated column, the last id that the database assigned to an insert without an id. */
    Map<ColumnName, Long> readCounters(Catalog catalog, List<Column> columns);

    /** Whether inserting an explicit id advances the counter, so that a {@link GuardMode} is needed. */
    boolean isCounterAdvancedByExplicitIds();

    /** Returns the guard that is installed on {@code column}, or null. */
    @Nullable
    GuardMode detectGuardMode(Catalog catalog, Column column, long counter);

    /** Returns the server's estimate of the size of {@code tables} and their indexes on disk. */
    long estimateSizeInBytes(List<TableName> tables);

    /** Returns the server's data directory, if the server runs on this machine. */
    default Optional<Path> findLocalDataDirectory() {
        return Optional.empty();
    }

    /** Builds the blocking change of {@code columns} to BIGINT. Throws if a dependent object cannot be preserved. */
    Script buildWidenScript(Catalog catalog, List<Column> columns);

    /** The scripts must also be valid for a key that an earlier script of the same plan is yet to widen. */
    List<Script> buildGuardScripts(Catalog catalog, Key key, @Nullable GuardMode mode);

    /**
     * Removes the key's generator, if it has one, and makes inserts without an id behave as {@code action} says. The
     * scripts must also be valid for a key that earlier scripts of the same plan are yet to widen and guard.
     */
    List<Script> buildFinishScripts(Catalog catalog, Key key, @Nullable GuardMode mode, InsertsWithoutId action);

    List<Script> buildUndoFinishScripts(Catalog catalog, Key key, StateEntry.Finished finished);

    /** Drops the trigger that handles inserts without an id, on a database that needs one for that. */
    default List<Script> buildDropMissingIdTriggerScripts(Catalog catalog, Key key) {
        return List.of();
    }

    List<Script> buildUndoGuardScripts(Catalog catalog, Key key, StateEntry.Guarded guarded);

    /** Adds the session settings that {@code statements} need when Flyway, Liquibase or a SQL client runs them. */
    default List<SqlStatement> addSessionSettings(List<SqlStatement> statements) {
        return statements;
    }

    /** Throws if {@code script} would fail partway. Does not change the user's tables. */
    default void performDryRun(Catalog catalog, Script script) {}

    /** Executes {@code script} the blocking way, retrying lock conflicts. */
    void executeScript(Script script);

    /** Completes an interrupted blocking widen, on a database whose DDL is not transactional. */
    default void resumeBlockingWiden() {}

    /** Returns the online alternative to a script's {@code rewrite}, if this database has one. */
    default Optional<OnlineRun> createOnlineRun(Catalog catalog, Rewrite rewrite) {
        return Optional.empty();
    }
}
