package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresLocks;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.jdbc.Session;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Takes the shadows from a short log to the swap. A snapshot cannot see rows that are replayed after it begins, so a
 * REPEATABLE READ transaction would read stale rows from the new table. The triggers therefore first become
 * synchronous, and the swap waits until no snapshot is older than the last replay.
 */
final class Cutover {
    private static final Duration SHORT_REPLAY = Duration.ofMillis(100);
    private static final int MAX_REPLAY_ROUNDS = 10;
    private static final int MAX_LOCKED_ENTRIES = 2_000;

    private static final String SNAPSHOT_TRANSACTIONS_QUERY = "SELECT " + PostgresLocks.BLOCKER_COLUMNS + """
            , virtualxid FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE virtualxid = virtualtransaction
                AND datname = current_database() AND usesysid IS NOT NULL AND backend_xmin IS NOT NULL AND pid <> pg_backend_pid()""";

    private final PostgresContext context;
    private final Session session;
    private final PostgresSyntax sql;
    private final ShadowSet shadows;
    private final ShadowLoader loader;
    private final RunControl control;
    private boolean synchronous;
    private boolean swapped;

    Cutover(PostgresContext context, ShadowSet shadows, ShadowLoader loader, RunControl control) {
        this.control = control;
        this.context = context;
        this.session = context.session();
        this.sql = context.sql();
        this.shadows = shadows;
        this.loader = loader;
    }

    /** Makes the triggers only log, so that the application never waits for a replay or an index build. */
    void startLogging() {
        context.locks()
                .runWithExclusiveLock(
                        shadows.getTableNames(),
                        () -> () ->
                                session.execute(joinStatements(shadows.getLogs(), ChangeLog::buildLoggingFunction)));
        synchronous = false;
    }

    /**
     * Makes one attempt to swap.
     *
     * @param prepareSwap reads the catalog under a lock that blocks schema changes
     * @param swappedEntry the state that the swap commits
     */
    boolean trySwap(Supplier<TableSwap> prepareSwap, StateEntry swappedEntry) {
        if (!loader.isPreparedForSwap()) {
            if (synchronous) {
                startLogging();
            }
            loader.prepareForSwap();
            control.beginPhase(RunStatus.Phase.SWAP);
        }
        if (!synchronous) {
            shortenLogs();
        }
        if (!tryDrainLogs()) {
            return false;
        }
        new OnlineStateStore(session, context.stateStore())
                .waitForTransactions(SNAPSHOT_TRANSACTIONS_QUERY, new RetryPolicy(context.settings()));
        shadows.runWithSwapLocks(() -> {
            lockInternalTables();
            if (!loader.isPreparedForSwap()) {
                return () -> {};
            }
            TableSwap swap = prepareSwap.get();
            Stream<StateEntry> entries = Stream.concat(swap.getPendingEntries().stream(), Stream.of(swappedEntry));
            String saveState = entries.map(context.stateStore()::buildUpsert).collect(joining(";\n"));
            return () -> {
                if (loader.countEntries(1).isEmpty()) {
                    swap.execute(_ -> false);
                    session.execute(saveState);
                    swapped = true;
                }
            };
        });
        return swapped;
    }

    private void shortenLogs() {
        for (int round = 0; round < MAX_REPLAY_ROUNDS; round++) {
            long startNanos = System.nanoTime();
            loader.replayLogs();
            if (System.nanoTime() - startNanos < SHORT_REPLAY.toNanos()) {
                return;
            }
            // The scans under the lock would otherwise read the entries that this round has deleted.
            session.execute(shadows.getLogs().stream()
                    .map(log -> sql.quoteTable(log.getTable().getLogName()))
                    .collect(joining(", ", "VACUUM (TRUNCATE false, SKIP_LOCKED) ", "")));
        }
    }

    /** Replays the rest of the logs under a lock and makes the triggers synchronous, unless too much is left. */
    private boolean tryDrainLogs() {
        boolean wasSynchronous = synchronous;
        context.locks().runWithExclusiveLock(shadows.getTableNames(), () -> {
            lockInternalTables();
            String replaceFunctions = joinStatements(shadows.getLogs(), ChangeLog::buildSynchronousFunction);
            return () -> {
                synchronous = false;
                Map<ChangeLog, Long> entryCounts = loader.countEntries(MAX_LOCKED_ENTRIES);
                List<ChangeLog> logs = List.copyOf(entryCounts.keySet());
                long entryCount =
                        entryCounts.values().stream().mapToLong(Long::longValue).sum();
                if (entryCount < MAX_LOCKED_ENTRIES && logs.stream().noneMatch(ChangeLog::isFullCopyRequested)) {
                    session.execute(ChangeLog.USE_INDEX_JOINS + "; "
                            + joinStatements(logs, ChangeLog::buildLockedReplay) + replaceFunctions);
                    synchronous = true;
                } else if (wasSynchronous) {
                    session.execute(joinStatements(shadows.getLogs(), ChangeLog::buildLoggingFunction));
                }
            };
        });
        return synchronous;
    }

    /** Cancels autovacuum on the shadows and the logs before the application is blocked. */
    private void lockInternalTables() {
        session.execute(shadows.getInternalTableNames().stream()
                .map(sql::quoteTable)
                .collect(joining(", ", "LOCK TABLE ", " IN SHARE UPDATE EXCLUSIVE MODE")));
    }

    private static String joinStatements(List<ChangeLog> logs, Function<ChangeLog, String> buildStatement) {
        return logs.stream().map(log -> buildStatement.apply(log) + ";\n").collect(joining());
    }
}
