package dev.idgen.migrate.internal.database.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;

/**
 * Acquires metadata locks in short, retried attempts. Every query queues behind a waiting lock request, and a
 * transaction that holds one of the locks and requests another is rolled back as a deadlock. Each attempt therefore
 * first polls for a moment when the tables are unlocked, and waits only if there is none.
 */
public final class MySqlLocks {

    /** The session's lock_wait_timeout: how long a statement under a table lock waits for any further lock. */
    static final int LOCK_WAIT_TIMEOUT_SECONDS = 5;

    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(3);
    private static final Duration MAX_HOLD_TIME = Duration.ofMillis(50);
    private static final int POLLS_PER_PRECONDITION = 20;

    private final Session session;
    private final MySqlSyntax sql;
    private final MigrationSettings settings;
    private final RetryPolicy retryPolicy;
    private final MySqlBlockers blockers;

    public MySqlLocks(Session session, MySqlSyntax sql, MigrationSettings settings) {
        this.session = session;
        this.sql = sql;
        this.settings = settings;
        this.retryPolicy = new RetryPolicy(settings);
        this.blockers = new MySqlBlockers(session, sql);
    }

    /** Executes {@code statements} in order, retrying each that times out on a lock. */
    public void execute(List<SqlStatement> statements) {
        for (SqlStatement statement : statements) {
            switch (statement) {
                case SqlStatement.LockTables(String lockTables) -> acquire(lockTables);
                case SqlStatement.Plain _, SqlStatement.CreateTrigger _, SqlStatement.DropForeignKeys _ ->
                    retryPolicy.retryUntil(
                            "a table lock",
                            () -> RetryPolicy.tryExecute(
                                    () -> session.execute(statement.sql()),
                                    failure -> failure.hasErrorCode(MySqlErrorCodes.LOCK_WAIT_TIMEOUT)),
                            () -> blockers.findTableLockHolders(MySqlTable.parseQuotedNames(statement.sql())));
            }
        }
    }

    /** Executes a LOCK TABLES statement. */
    void acquire(String statement) {
        acquire(statement, MySqlTable.parseQuotedNames(statement));
    }

    /** Executes an atomic {@code statement} that needs exclusive locks on {@code tableNames}. */
    public void acquire(String statement, List<String> tableNames) {
        acquire(statement, tableNames, () -> {});
    }

    /** Also runs {@code precondition} before each attempt, and periodically while polling. It throws to cancel. */
    public void acquire(String statement, List<String> tableNames, Runnable precondition) {
        acquire(() -> session.execute(statement), tableNames, precondition);
    }

    /** Like {@link #acquire(String, List, Runnable)}, for an {@code attempt} that holds no lock if it fails. */
    public void acquire(Runnable attempt, List<String> tableNames, Runnable precondition) {
        String description = "a lock on "
                + tableNames.stream()
                        .filter(name -> !Identifiers.isIdgenObject(name))
                        .distinct()
                        .collect(joining(", "));
        retryPolicy.retryUntil(
                description,
                () -> {
                    precondition.run();
                    return sql.isMariaDb()
                            ? tryAcquireOnMariaDb(attempt, precondition)
                            : tryWithWatchdog(
                                    () -> !isHeldByLongTransaction(tableNames, precondition) && tryExecute(attempt));
                },
                () -> blockers.findTableLockHolders(tableNames));
    }

    /** Runs a statement that may take any time, but may wait for each of its locks only for the lock timeout. */
    public void acquireWithLongStatement(String description, List<String> tableNames, Runnable statement) {
        retryPolicy.retryUntil(
                "a lock for " + description,
                () -> tryWithWatchdog(() -> tryExecute(statement)),
                () -> blockers.findTableLockHolders(tableNames));
    }

    /**
     * Runs short {@code tasks} under a write lock. After {@link #MAX_HOLD_TIME}, it releases the lock between two tasks
     * for the same time, so that the application can run.
     */
    public void runWithWriteLock(Collection<TableName> tables, List<Runnable> tasks) {
        for (Deque<Runnable> remainingTasks = new ArrayDeque<>(tasks); !remainingTasks.isEmpty(); ) {
            acquire(sql.buildLockTables(tables));
            long deadlineNanos = System.nanoTime() + MAX_HOLD_TIME.toNanos();
            try {
                do {
                    remainingTasks.remove().run();
                } while (!remainingTasks.isEmpty() && deadlineNanos - System.nanoTime() > 0);
            } finally {
                session.executeIfConnected("UNLOCK TABLES");
            }
            RetryPolicy.sleep(MAX_HOLD_TIME);
        }
    }

    private boolean tryAcquireOnMariaDb(Runnable statement, Runnable precondition) {
        try {
            session.execute("SET SESSION lock_wait_timeout = 0");
            if (pollUntilUnlocked(precondition, () -> tryExecute(statement))) {
                return true;
            }
            session.execute("SET SESSION lock_wait_timeout = 604800, max_statement_time = "
                    + settings.lockTimeout().toMillis() / 1000.0);
            return tryExecute(statement);
        } finally {
            session.executeIfConnected(
                    "SET SESSION max_statement_time = 0, lock_wait_timeout = " + LOCK_WAIT_TIMEOUT_SECONDS);
        }
    }

    /** The minimum lock wait is one second, so a second connection kills a statement that exceeds the lock timeout. */
    private boolean tryWithWatchdog(BooleanSupplier attempt) {
        long connectionId = session.queryLong("SELECT CONNECTION_ID()");
        try (Session watchdogSession = session.openConnection()) {
            CountDownLatch done = new CountDownLatch(1);
            CompletableFuture<Void> watchdog = CompletableFuture.runAsync(
                    () -> killQueryOnTimeout(watchdogSession, connectionId, done),
                    task -> new Thread(task, "idgen-lock-watch").start());
            try {
                return attempt.getAsBoolean();
            } finally {
                done.countDown();
                // If the watchdog has lost its connection, the server's own timeout has ended the wait.
                watchdog.exceptionally(_ -> null).join();
            }
        }
    }

    /** Returns false as soon as no session holds a lock, or if the user cannot read performance_schema. */
    private boolean isHeldByLongTransaction(List<String> tableNames, Runnable precondition) {
        String holdersQuery = "SELECT CONCAT_WS(' ', owner_thread_id, owner_event_id, object_instance_begin)"
                + " FROM performance_schema.metadata_locks WHERE " + blockers.buildLockedTablesCondition(tableNames);
        try {
            Set<String> persistentHolders = new HashSet<>(session.queryStrings(holdersQuery));
            return !pollUntilUnlocked(precondition, () -> {
                        List<String> currentHolders = session.queryStrings(holdersQuery);
                        persistentHolders.retainAll(currentHolders);
                        return currentHolders.isEmpty();
                    })
                    && !persistentHolders.isEmpty();
        } catch (UncheckedSqlException e) {
            if (e.hasErrorCode(MySqlErrorCodes.TABLE_ACCESS_DENIED, MySqlErrorCodes.NO_SUCH_TABLE)) {
                return false;
            }
            throw e;
        }
    }

    private void killQueryOnTimeout(Session watchdogSession, long connectionId, CountDownLatch done) {
        String waitingQuery =
                "SELECT 1 FROM information_schema.processlist WHERE state LIKE 'Waiting for%lock' AND id = "
                        + connectionId;
        try {
            for (long lastNotWaitingNanos = System.nanoTime(); !done.await(10, TimeUnit.MILLISECONDS); ) {
                if (!watchdogSession.hasRows(waitingQuery)) {
                    lastNotWaitingNanos = System.nanoTime();
                } else if (System.nanoTime() - lastNotWaitingNanos
                        > settings.lockTimeout().toNanos()) {
                    watchdogSession.execute("KILL QUERY " + connectionId);
                    return;
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean pollUntilUnlocked(Runnable precondition, BooleanSupplier attempt) {
        long deadlineNanos = System.nanoTime() + POLL_TIMEOUT.toNanos();
        for (int pollCount = 1; !attempt.getAsBoolean(); pollCount++) {
            if (deadlineNanos - System.nanoTime() < 0) {
                return false;
            }
            RetryPolicy.sleep(Duration.ofMillis(1));
            if (pollCount % POLLS_PER_PRECONDITION == 0) {
                precondition.run();
            }
        }
        return true;
    }

    private boolean tryExecute(Runnable statement) {
        return RetryPolicy.tryExecute(
                statement,
                failure -> failure.hasErrorCode(
                        MySqlErrorCodes.LOCK_WAIT_TIMEOUT,
                        MySqlErrorCodes.DEADLOCK,
                        MySqlErrorCodes.QUERY_INTERRUPTED,
                        MySqlErrorCodes.STATEMENT_TIMEOUT));
    }
}
