package dev.idgen.migrate.internal.control;

import dev.idgen.migrate.RunStatus.Phase;
import dev.idgen.migrate.internal.control.ControlStore.Control;
import dev.idgen.migrate.internal.control.ControlStore.Controls;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.BatchRunner;
import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.execution.ServerMonitor;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Executes an online run under the operator's control. Only the thread that called the command polls the database and
 * calls {@code Progress}, through a connection that takes no part in the run's transactions and table locks. Worker
 * threads read the result of the latest poll, and queue their reports.
 */
public final class RunSupervisor implements RunControl, RetryPolicy.Listener {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(250);
    private static final Duration STATUS_INTERVAL = Duration.ofSeconds(1);
    private static final Duration SLEEP_INTERVAL = Duration.ofMillis(50);
    private static final String PAUSE_DESCRIPTION = "the resume command, because the run is paused";

    private record MonitoredStatement(String description, Function<Session, List<Blocker>> findBlockers) {}

    private final Thread commandThread = Thread.currentThread();
    private final Session controlSession;
    private final ControlStore store;
    private final ServerMonitor monitor;
    private final MigrationSettings settings;
    private final RetryPolicy retryPolicy;
    private final ProgressEstimator estimator = new ProgressEstimator(System::nanoTime);
    private final Queue<Runnable> pendingReports = new ConcurrentLinkedQueue<>();
    private final Map<Thread, String> waits = new ConcurrentHashMap<>();
    private final Map<Session, MonitoredStatement> statements = new ConcurrentHashMap<>();
    private final ParallelTasks parallelTasks = new ParallelTasks();
    private final AtomicInteger throttledThreadCount = new AtomicInteger();
    private Map<Object, RetryPolicy.Wait> timedWaits = Map.of();
    private long lastPollNanos;
    private long lastStatusNanos;
    private volatile Controls controls = new Controls(Map.of());
    private volatile @Nullable String throttleReason;

    private RunSupervisor(
            Session controlSession, ControlStore store, ServerMonitor monitor, MigrationSettings settings) {
        this.controlSession = controlSession;
        this.store = store;
        this.monitor = monitor;
        this.settings = settings;
        this.retryPolicy = new RetryPolicy(settings);
    }

    /** Starts or resumes {@code onlineRun}. The caller must hold the run lock. */
    public static void executeRun(
            Session session, MigrationStateStore stateStore, MigrationSettings settings, OnlineRun onlineRun) {
        session.execute(stateStore.buildCreateTable());
        try (Session controlSession = session.openConnection();
                ServerMonitor monitor = onlineRun.openMonitor(controlSession)) {
            ControlStore store = new ControlStore(controlSession, stateStore);
            if (settings.online().postponeSwap()) {
                store.writeControl(Control.POSTPONE_SWAP, 1);
            }
            if (settings.online().keepOldTables()) {
                store.writeControl(Control.KEEP_OLD_TABLES, 1);
            }
            RunSupervisor supervisor = new RunSupervisor(controlSession, store, monitor, settings);
            supervisor.pollNow();
            supervisor.writeStatus();
            ScopedValue.where(RetryPolicy.LISTENER, supervisor).run(() -> onlineRun.run(supervisor));
        }
    }

    @Override
    public void planPhase(Phase phase, long rowCount) {
        estimator.planPhase(phase, rowCount);
    }

    @Override
    public void beginPhase(Phase phase) {
        estimator.beginPhase(phase);
        writeStatus();
    }

    @Override
    public void addRows(long rowCount) {
        estimator.addRows(rowCount);
    }

    @Override
    public void runBatches(String title, List<? extends BatchRunner.Task> tasks) {
        AtomicLong rowCount = new AtomicLong(
                tasks.stream().mapToLong(BatchRunner.Task::getRowCount).sum());
        estimator.skipRows(rowCount.get());
        Map<BatchRunner.Task, Long> totals = new ConcurrentHashMap<>();
        tasks.forEach(task -> totals.put(task, task.estimateTotalRowCount()));
        Function<BatchRunner.Task, Runnable> createRunner = task ->
                () -> new BatchRunner(retryPolicy, this::throttle, this::getBatchTime).run(title, task, added -> {
                    addRows(added);
                    rowCount.addAndGet(added);
                    totals.put(task, task.estimateTotalRowCount());
                    if (!task.isDone()) {
                        deliver(() -> {
                            long rows = rowCount.get();
                            long total = totals.values().stream().reduce(0L, Long::sum);
                            settings.progress().rows(title, rows, Math.max(total, rows + 1));
                        });
                    }
                });
        if (tasks.size() == 1) {
            createRunner.apply(tasks.getFirst()).run();
        } else {
            runInParallel(tasks.stream().map(createRunner).toList());
        }
        deliver(() -> settings.progress().rows(title, rowCount.get(), rowCount.get()));
    }

    @Override
    public void throttle() {
        poll();
        if (throttleReason != null) {
            throttledThreadCount.incrementAndGet();
            try {
                do {
                    RetryPolicy.sleep(SLEEP_INTERVAL);
                    poll();
                } while (throttleReason != null);
            } finally {
                throttledThreadCount.decrementAndGet();
            }
        }
    }

    @Override
    public void report(String message) {
        deliver(() -> settings.progress().message(message));
    }

    private void deliver(Runnable report) {
        pendingReports.add(report);
        poll();
    }

    @Override
    public void updateWait(@Nullable String description) {
        if (description == null) {
            waits.remove(Thread.currentThread());
        } else {
            waits.put(Thread.currentThread(), description);
            poll();
        }
    }

    @Override
    public void runInParallel(List<Runnable> tasks) {
        parallelTasks.runAll(
                tasks.stream()
                        .<Runnable>map(task -> () ->
                                ScopedValue.where(RetryPolicy.LISTENER, this).run(task))
                        .toList(),
                this::poll,
                () -> statements.keySet().forEach(Session::cancelStatement));
    }

    @Override
    public void executeMonitored(
            String description, Session session, String sql, Function<Session, List<Blocker>> findBlockers) {
        if (isCommandThread()) {
            runInParallel(List.of(() -> executeMonitored(description, session, sql, findBlockers)));
            return;
        }
        statements.put(session, new MonitoredStatement(description, findBlockers));
        try {
            session.execute(sql);
        } finally {
            statements.remove(session);
        }
    }

    @Override
    public void awaitSwap(Runnable keepInStep) {
        pollNow();
        if (controls.isSet(Control.POSTPONE_SWAP)) {
            beginPhase(Phase.POSTPONED);
            report("The swap is postponed, and the shadows are kept up to date. Run swap to complete the change.");
            while (controls.isSet(Control.POSTPONE_SWAP)) {
                keepInStep.run();
                RetryPolicy.sleep(POLL_INTERVAL);
                poll();
            }
        }
        throttle();
        beginPhase(Phase.SWAP);
    }

    @Override
    public boolean isKeepingOldTables() {
        return controls.isSet(Control.KEEP_OLD_TABLES);
    }

    @Override
    public TableName chooseKeptName(TableName table, Predicate<TableName> exists) {
        TableName keptName = table.deriveObjectName("kept");
        for (int number = 2; exists.test(keptName); number++) {
            keptName = table.deriveObjectName("kept" + number);
        }
        report("The old rows of " + table.name() + " stay in " + keptName.name()
                + ", which receives no writes. Drop it when you no longer need it.");
        return keptName;
    }

    private boolean isCommandThread() {
        return Thread.currentThread().equals(commandThread);
    }

    private void poll() {
        if (!isCommandThread()) {
            parallelTasks.throwIfFailed();
            return;
        }
        if (System.nanoTime() - lastPollNanos >= POLL_INTERVAL.toNanos()) {
            pollNow();
        }
        if (System.nanoTime() - lastStatusNanos >= STATUS_INTERVAL.toNanos()) {
            writeStatus();
        }
        for (Runnable report = pendingReports.poll(); report != null; report = pendingReports.poll()) {
            report.run();
        }
    }

    private void pollNow() {
        lastPollNanos = System.nanoTime();
        Controls previous = controls;
        controls = store.readControls();
        boolean paused = controls.isSet(Control.PAUSED);
        if (paused != previous.isSet(Control.PAUSED)) {
            settings.progress().message(paused ? "Paused. Run resume to continue." : "Resumed.");
        }
        throttleReason = paused ? PAUSE_DESCRIPTION : findExceededLimit().orElse(null);
        estimator.setWaiting(throttleReason != null && statements.isEmpty());

        Map<Object, String> descriptions = new HashMap<>();
        statements.values().forEach(statement -> {
            List<Blocker> blockers = statement.findBlockers().apply(controlSession);
            if (!blockers.isEmpty()) {
                descriptions.put(statement, Blocker.describeWait(statement.description(), blockers));
            }
        });
        String reason = throttleReason;
        if (reason != null && !paused && throttledThreadCount.get() > 0) {
            descriptions.put(this, reason);
        }
        Map<Object, RetryPolicy.Wait> continuedWaits = new HashMap<>();
        descriptions
                .keySet()
                .forEach(key -> continuedWaits.put(key, timedWaits.getOrDefault(key, retryPolicy.beginWait())));
        timedWaits = continuedWaits;
        continuedWaits.forEach((key, wait) -> wait.check(() -> Objects.requireNonNull(descriptions.get(key))));
    }

    private Optional<String> findExceededLimit() {
        Optional<Duration> lag = monitor.readMaxLag();
        if (lag.isEmpty()) {
            return Optional.of("a replica that is not replicating");
        }
        if (lag.get().compareTo(getMaxLag()) > 0) {
            return Optional.of("a replica that is " + RetryPolicy.formatDuration(lag.get()) + " behind, with --max-lag="
                    + RetryPolicy.formatDuration(getMaxLag()));
        }
        List<Blocker> activeSessions = getMaxLoad() == 0 ? List.of() : monitor.listActiveSessions();
        return activeSessions.size() <= getMaxLoad()
                ? Optional.empty()
                : Optional.of(Blocker.describeWait(
                        "the load of " + activeSessions.size() + " active sessions to fall to --max-load="
                                + getMaxLoad(),
                        activeSessions));
    }

    private void writeStatus() {
        lastStatusNanos = System.nanoTime();
        ProgressEstimator.Estimate estimate = estimator.estimate();
        String waitingFor = waits.values().stream()
                .findFirst()
                .or(() -> Optional.ofNullable(throttleReason))
                .or(() -> timedWaits.values().stream()
                        .map(RetryPolicy.Wait::getDescription)
                        .findFirst())
                .orElse("");
        store.writeStatus(new StateEntry.OnlineStatus(
                estimate.phase(),
                estimate.rows(),
                estimate.totalRows(),
                estimate.rowsPerSecond(),
                estimate.remainingSeconds(),
                settings.online().batchTime().toMillis(),
                settings.online().maxLag().toMillis(),
                settings.online().maxLoad(),
                waitingFor));
        if (estimate.remainingSeconds() >= 0) {
            settings.progress().remainingTime(Duration.ofSeconds(estimate.remainingSeconds()));
        }
    }

    private Duration getBatchTime() {
        return Duration.ofMillis(controls.getValue(
                Control.BATCH_TIME_MILLIS, settings.online().batchTime().toMillis()));
    }

    private Duration getMaxLag() {
        return Duration.ofMillis(controls.getValue(
                Control.MAX_LAG_MILLIS, settings.online().maxLag().toMillis()));
    }

    private long getMaxLoad() {
        return controls.getValue(Control.MAX_LOAD, settings.online().maxLoad());
    }
}
