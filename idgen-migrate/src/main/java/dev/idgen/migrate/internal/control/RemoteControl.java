package dev.idgen.migrate.internal.control;

import dev.idgen.IdGenException;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.control.ControlStore.Control;
import dev.idgen.migrate.internal.control.ControlStore.Controls;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.StateEntry.OnlineColumn;
import dev.idgen.migrate.internal.database.StateEntry.OnlineStatus;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.ColumnName;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The operator's commands for an online run, which may be executing in another process on another machine. */
public final class RemoteControl {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);

    private final Dialect dialect;
    private final MigrationSettings settings;
    private final MigrationStateStore stateStore;
    private final OnlineStateStore onlineStateStore;
    private final ControlStore store;

    public RemoteControl(Session session, Dialect dialect, MigrationSettings settings) {
        this.dialect = dialect;
        this.settings = settings;
        this.stateStore = dialect.getStateStore();
        this.onlineStateStore = new OnlineStateStore(session, stateStore);
        this.store = new ControlStore(session, stateStore);
    }

    public Optional<RunStatus> readStatus() {
        try {
            return Optional.of(stateStore.readEntries(OnlineColumn.class))
                    .filter(columns -> !columns.isEmpty())
                    .map(columns -> createStatus(List.copyOf(columns.values())));
        } catch (UncheckedSqlException e) {
            // A run that has just ended drops the state table.
            if (onlineStateStore.isRunInProgress()) {
                throw e;
            }
            return Optional.empty();
        }
    }

    private RunStatus createStatus(List<OnlineColumn> columns) {
        Controls controls = store.readControls();
        boolean running = dialect.isRunLockHeld();
        // A run that an earlier release started has saved no status.
        OnlineStatus saved = store.readStatus()
                .orElseGet(() -> new OnlineStatus(
                        RunStatus.Phase.SETUP,
                        0,
                        0,
                        0,
                        -1,
                        settings.online().batchTime().toMillis(),
                        settings.online().maxLag().toMillis(),
                        0,
                        ""));
        return new RunStatus(
                columns.getFirst().change().getCommandName(),
                columns.stream()
                        .map(column -> column.subject().table().name())
                        .distinct()
                        .toList(),
                running,
                saved.phase(),
                saved.rows(),
                saved.totalRows(),
                running ? saved.rowsPerSecond() : 0,
                saved.remainingSeconds() < 0 ? null : Duration.ofSeconds(saved.remainingSeconds()),
                running && !saved.waitingFor().isEmpty() ? saved.waitingFor() : null,
                controls.isSet(Control.PAUSED),
                controls.isSet(Control.POSTPONE_SWAP),
                controls.isSet(Control.KEEP_OLD_TABLES),
                Duration.ofMillis(controls.getValue(Control.BATCH_TIME_MILLIS, saved.batchTimeMillis())),
                Duration.ofMillis(controls.getValue(Control.MAX_LAG_MILLIS, saved.maxLagMillis())),
                (int) controls.getValue(Control.MAX_LOAD, saved.maxLoad()));
    }

    public void pause() {
        RunStatus status = requireRun("pause");
        store.writeControl(Control.PAUSED, 1);
        report(
                status.running() && status.phase().compareTo(RunStatus.Phase.SWAP) >= 0
                        ? "The swap has begun, and is not interrupted. The run of any further family starts paused."
                        : "The run pauses after its current batch or index build. Run resume to continue.");
    }

    public void resume() {
        RunStatus status = requireRun("resume");
        store.writeControl(Control.PAUSED, 0);
        report(
                status.running()
                        ? "The run continues."
                        : "The run is not paused, but no process is executing it. Run " + status.command()
                                + " to continue it.");
    }

    public void setBatchTime(Duration batchTime) {
        setLimit(
                Control.BATCH_TIME_MILLIS,
                batchTime.toMillis(),
                "--batch-time " + RetryPolicy.formatDuration(batchTime));
    }

    public void setMaxLag(Duration maxLag) {
        setLimit(Control.MAX_LAG_MILLIS, maxLag.toMillis(), "--max-lag " + RetryPolicy.formatDuration(maxLag));
    }

    public void setMaxLoad(int activeSessions) {
        setLimit(Control.MAX_LOAD, activeSessions, "--max-load " + activeSessions);
    }

    private void setLimit(Control limit, long value, String option) {
        requireRun("change");
        store.writeControl(limit, value);
        report("The run uses " + option + " from its next batch.");
    }

    /**
     * Releases a postponed swap, and waits for the process that executes the run. Returns false if the run is
     * incomplete and has no such process, in which case the caller must resume it.
     */
    public boolean requestSwap() {
        RunStatus status = requireRun("swap");
        if (status.paused()) {
            throw new IdGenException("The run is paused, so it cannot swap.", "Run resume, and then swap again.");
        }
        Set<ColumnName> columns = stateStore.readEntries(OnlineColumn.class).keySet();
        if (settings.online().keepOldTables()) {
            store.writeControl(Control.KEEP_OLD_TABLES, 1);
        }
        store.writeControl(Control.POSTPONE_SWAP, 0);
        if (status.running() && status.phase().compareTo(RunStatus.Phase.POSTPONED) < 0) {
            report("The run is not ready yet, and swaps as soon as it is.");
        }
        String lastWait = null;
        for (Optional<RunStatus> current = Optional.of(status);
                current.filter(run -> run.tables().equals(status.tables())).isPresent();
                current = readStatus()) {
            if (!current.get().running()) {
                // The run may have ended between the reads of its state and of its lock.
                return !stateStore.readEntries(OnlineColumn.class).keySet().equals(columns);
            }
            String wait = current.get().waitingFor();
            if (wait != null && lastWait == null) {
                report("Waiting for " + wait + ".");
            }
            lastWait = wait;
            RetryPolicy.sleep(POLL_INTERVAL);
        }
        return true;
    }

    /**
     * Runs a command under the run lock. The controls apply to all online runs of the command, and outlive it only if
     * it leaves a run to resume.
     */
    public void runAndDeleteControls(Runnable command) {
        deleteUnusedControls();
        try {
            command.run();
        } catch (IdGenException e) {
            RetryPolicy.tryExecute(
                    () -> {
                        if (deleteUnusedControls()) {
                            stateStore.dropIfEmpty();
                        }
                    },
                    _ -> true);
            throw e;
        }
        deleteUnusedControls();
        stateStore.dropIfEmpty();
    }

    /** Returns whether there were any. */
    private boolean deleteUnusedControls() {
        return stateStore.tableExists() && !onlineStateStore.isRunInProgress() && store.deleteAll() > 0;
    }

    private RunStatus requireRun(String action) {
        return readStatus()
                .orElseThrow(() -> new IdGenException(
                        "There is no online run to " + action + ".",
                        "Check that --url names the database in which the run was started."));
    }

    private void report(String message) {
        settings.progress().message(message);
    }
}
