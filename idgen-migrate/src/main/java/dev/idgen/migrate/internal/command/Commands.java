package dev.idgen.migrate.internal.command;

import dev.idgen.IdGenException;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Progress;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.analysis.KeyAssignments;
import dev.idgen.migrate.internal.control.RemoteControl;
import dev.idgen.migrate.internal.control.RunSupervisor;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.references.LikelyReference;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Key;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Implements the commands on one connection. A command that changes the database reads a {@link SchemaSnapshot}, gets
 * its scripts from {@link ScriptBuilder}, and has {@link ScriptExecutor} validate all of them before it executes any.
 */
public final class Commands {
    private final Session session;
    private final Dialect dialect;
    private final MigrationSettings settings;
    private final Progress progress;

    public Commands(Session session, MigrationSettings settings) {
        this.session = session;
        this.dialect = DialectFactory.createDialect(session, settings);
        this.settings = settings;
        this.progress = settings.progress();
    }

    public Report check() {
        SchemaSnapshot snapshot = new SchemaSnapshot(session, dialect, settings);
        Path decisionFile = settings.references().decisionFile();
        if (decisionFile != null && settings.references().updateFile()) {
            snapshot.decisions.appendToFile(decisionFile, snapshot.getUndecidedReferences());
        }
        return new Checker(session, dialect, settings, snapshot).createReport();
    }

    public PlanModel plan(@Nullable GuardMode mode) {
        return new Planner(session, dialect, settings, new SchemaSnapshot(session, dialect, settings)).createPlan(mode);
    }

    /** Runs a command that changes the database. Throws if another run holds the run lock. */
    public void runWithRunLock(Runnable command) {
        dialect.requireChangesSupported();
        boolean acquired = dialect.tryRunExclusively(() -> {
            createRemoteControl().runAndDeleteControls(command);
        });
        if (!acquired) {
            throw new IdGenException(
                    "Another run of idgen-migrate is changing this database.",
                    "Wait for it to end. If it was killed, the server is still completing its last statement.");
        }
    }

    public void widen() {
        dialect.resumeBlockingWiden();
        boolean resumed = resumeOnlineRun(Rewrite.Change.WIDEN);
        SchemaSnapshot snapshot = readSnapshot();
        ScriptExecutor executor = new ScriptExecutor(session, dialect, settings, snapshot.catalog);
        FamilyExecutor families = new FamilyExecutor(
                executor,
                snapshot.catalog,
                () -> !Checker.describeIncompleteRuns(session, dialect, snapshot.catalog)
                        .isEmpty());
        StoredCodeCheck storedCode = new StoredCodeCheck(dialect, settings, snapshot.catalog);
        List<Script> scripts = new ScriptBuilder(dialect, settings, snapshot)
                .buildWidenScripts(
                        group -> WidenPreconditions.require(
                                dialect, snapshot, storedCode, group, true, executor::shouldRunOnline),
                        families::addRefusal);
        List<LikelyReference> undecided = snapshot.getUndecidedReferences();
        families.executeScripts(scripts);
        progress.message(
                scripts.isEmpty() && !resumed ? "All columns are already wide enough." : "Widened. Next: guard.");
        if (!undecided.isEmpty()) {
            progress.message("Not changed: the likely references " + snapshot.formatColumns(undecided)
                    + ". Run check to see the evidence, accept or dismiss each, and run widen again.");
        }
    }

    public void guard(@Nullable GuardMode mode) {
        SchemaSnapshot snapshot = readSnapshot();
        ScriptBuilder scriptBuilder = new ScriptBuilder(dialect, settings, snapshot);
        scriptBuilder.requireNoKeysAtStep(Step.NARROW, "Run widen first.");
        List<Script> scripts = scriptBuilder.buildGuardScripts(mode);
        executeScripts(snapshot, scripts);
        progress.message((scripts.isEmpty() ? "Nothing to change: old" : "Guarded: old")
                + " and new instances can write concurrently. Next: check, then roll out @SnowflakeId.");
    }

    public void finish() {
        boolean resumed = resumeOnlineRun(Rewrite.Change.DROP_AUTO_INCREMENT);
        SchemaSnapshot snapshot = readSnapshot();
        ScriptBuilder scriptBuilder = new ScriptBuilder(dialect, settings, snapshot);
        scriptBuilder.requireNoKeysAtStep(Step.NARROW, "Run widen first.");
        snapshot.keys.forEach(snapshot.assignments::requireNotOverwritten);
        scriptBuilder.requireNoKeysAtStep(Step.WIDENED, "Run guard, and roll out @SnowflakeId, first.");
        SqlIdPlanner sqlIds = new SqlIdPlanner(session, dialect, settings.sqlIds(), snapshot);
        List<Script> scripts = scriptBuilder.buildFinishScripts(sqlIds, null);
        List<Column> generatedKeys = sqlIds.listFinishableKeys().stream()
                .filter(key -> key.step() != Step.FINISHED && sqlIds.canBreakWriters(key))
                .map(Key::column)
                .toList();
        executeScripts(
                snapshot,
                scripts,
                () -> new InsertMonitor(session, dialect, settings, snapshot).requireNoInsertsWithoutId(generatedKeys));
        progress.message(
                scripts.isEmpty() && !resumed
                        ? "Auto-increment is already removed."
                        : "Finished: auto-increment is removed.");
        sqlIds.describeActions().forEach(progress::message);
        for (Key key : snapshot.keys) {
            snapshot.assignments.getAssignments(key.column()).stream()
                    .filter(KeyAssignments.Assignment::trigger)
                    .forEach(assignment -> progress.message("Not changed: " + assignment.source() + " still assigns "
                            + snapshot.catalog.formatName(key.id())
                            + " if an insert supplies no id. Remove that yourself."));
        }
    }

    public void installSqlIds(boolean mayReplace) {
        SchemaSnapshot snapshot = readSnapshot();
        SqlIdPlanner sqlIds = new SqlIdPlanner(session, dialect, settings.sqlIds(), snapshot);
        executeScripts(snapshot, new ScriptBuilder(dialect, settings, snapshot).buildSqlIdScripts(sqlIds, mayReplace));
        progress.message(
                "Installed idgen_next_id() with worker " + session.queryLong("SELECT worker FROM idgen_sql_ids") + ".");
    }

    public PlanModel planSqlIds(boolean mayReplace) {
        return new Planner(session, dialect, settings, readSnapshot()).createSqlIdPlan(mayReplace);
    }

    /**
     * Undoes {@code requestedStep}. If that is null, undoes the latest step that any selected key has reached, so that
     * an interrupted rollback resumes.
     */
    public void rollback(@Nullable Step requestedStep) {
        resumeOnlineRun(Rewrite.Change.ADD_AUTO_INCREMENT);
        SchemaSnapshot snapshot = readSnapshot();
        boolean anyFinished = snapshot.keys.stream().anyMatch(key -> snapshot.finishedEntries.containsKey(key.id()));
        if (requestedStep == Step.FINISHED || (requestedStep == null && anyFinished)) {
            undoFinish(snapshot);
        } else if (anyFinished) {
            throw new IdGenException(
                    "The guard cannot be undone while a selected key is finished.",
                    "Run rollback --undo finish first.");
        } else {
            undoGuard(snapshot);
        }
    }

    private void undoFinish(SchemaSnapshot snapshot) {
        List<Script> scripts = new ArrayList<>();
        for (Key key : snapshot.keys) {
            StateEntry.Finished entry = snapshot.finishedEntries.get(key.id());
            if (entry != null && entry.generator() instanceof StateEntry.DefaultExpression(String expression)) {
                scripts.addAll(new KeyDefaults(dialect, snapshot).buildUndoFinishScripts(key, expression));
            } else if (entry != null) {
                scripts.addAll(dialect.buildUndoFinishScripts(snapshot.catalog, key, entry));
            }
        }
        executeScripts(snapshot, scripts);
        progress.message(
                scripts.isEmpty()
                        ? "There is no finish to undo."
                        : "Undid finish: IDENTITY and @SnowflakeId instances can write concurrently again.");
    }

    private void undoGuard(SchemaSnapshot snapshot) {
        Map<ColumnName, StateEntry.Guarded> guarded = dialect.getStateStore().readEntries(StateEntry.Guarded.class);
        List<Script> scripts = new ArrayList<>();
        List<Column> keys = new ArrayList<>();
        for (Key key : snapshot.keys) {
            StateEntry.Guarded entry = guarded.get(key.id());
            if (entry != null) {
                scripts.addAll(dialect.buildUndoGuardScripts(snapshot.catalog, key, entry));
                keys.add(key.column());
            }
        }
        executeScripts(
                snapshot,
                scripts,
                () -> new InsertMonitor(session, dialect, settings, snapshot).requireNoSnowflakeInserts(keys));
        progress.message(
                scripts.isEmpty()
                        ? "There is no guard to undo. Columns stay BIGINT."
                        : "Undid guard: only IDENTITY instances may write now. Columns stay BIGINT.");
    }

    /** Throws if an earlier run is incomplete. */
    private SchemaSnapshot readSnapshot() {
        SchemaSnapshot snapshot = new SchemaSnapshot(session, dialect, settings);
        List<String> interrupted = Checker.describeIncompleteRuns(session, dialect, snapshot.catalog);
        if (!interrupted.isEmpty()) {
            throw new IdGenException("An earlier run is incomplete.", String.join(" ", interrupted));
        }
        return snapshot;
    }

    private void executeScripts(SchemaSnapshot snapshot, List<Script> scripts) {
        executeScripts(snapshot, scripts, () -> {});
    }

    /** Validates all scripts, runs {@code finalCheck}, and only then executes them. */
    private void executeScripts(SchemaSnapshot snapshot, List<Script> scripts, Runnable finalCheck) {
        ScriptExecutor executor = new ScriptExecutor(session, dialect, settings, snapshot.catalog);
        List<Runnable> executions =
                scripts.stream().map(executor::prepareExecution).toList();
        finalCheck.run();
        try {
            executions.forEach(Runnable::run);
        } catch (UncheckedSqlException e) {
            throw SqlIdPlanner.explainFailure(e);
        }
    }

    public RemoteControl createRemoteControl() {
        return new RemoteControl(session, dialect, settings);
    }

    /** Releases a postponed swap. Completes the run if no other process is executing it. */
    public void swap() {
        if (!createRemoteControl().requestSwap()) {
            runWithRunLock(() -> List.of(Rewrite.Change.values()).forEach(this::resumeOnlineRun));
        }
        progress.message("The online run has ended. Run check to see the next step.");
    }

    public void abort() {
        Catalog catalog = dialect.readCatalog();
        Optional<OnlineRun> onlineRun = new OnlineStateStore(session, dialect.getStateStore())
                .readRewrite(catalog)
                .flatMap(rewrite -> dialect.createOnlineRun(catalog, rewrite));
        onlineRun.ifPresent(OnlineRun::abort);
        progress.message(
                onlineRun.isPresent()
                        ? "Aborted: the original schema is restored."
                        : "There is no online run to abort.");
    }

    /** Resumes an interrupted online run that was making {@code change}. Returns whether there was one. */
    private boolean resumeOnlineRun(Rewrite.Change change) {
        OnlineStateStore onlineStateStore = new OnlineStateStore(session, dialect.getStateStore());
        if (!onlineStateStore.isRunInProgress()) {
            return false;
        }
        Catalog catalog = dialect.readCatalog();
        Optional<Rewrite> interruptedRewrite =
                onlineStateStore.readRewrite(catalog).filter(rewrite -> rewrite.change() == change);
        interruptedRewrite.ifPresent(rewrite -> {
            progress.message("Resuming the online change of " + catalog.formatNames(rewrite.tables()) + ".");
            if (change == Rewrite.Change.DROP_AUTO_INCREMENT) {
                new InsertMonitor(session, dialect, settings, new SchemaSnapshot(session, dialect, settings))
                        .requireNoInsertsWithoutId(rewrite.columns().stream()
                                .filter(Column::isGenerated)
                                .toList());
            }
            RunSupervisor.executeRun(
                    session,
                    dialect.getStateStore(),
                    settings,
                    dialect.createOnlineRun(catalog, rewrite).orElseThrow());
        });
        return interruptedRewrite.isPresent();
    }
}
