package dev.idgen.migrate.internal.database.postgresql;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Acquires table locks with a short timeout and retries, because every query queues behind a waiting lock request. */
public final class PostgresLocks {
    /** The columns of pg_stat_activity that {@link Blocker#read} expects. */
    public static final String BLOCKER_COLUMNS = "pid, usename, extract(epoch FROM now() - xact_start), query";

    private static final int ATTEMPTS_PER_TRANSACTION = 8;

    private final Session session;
    private final PostgresSyntax sql;
    private final MigrationSettings settings;
    private final RetryPolicy retryPolicy;

    PostgresLocks(Session session, PostgresSyntax sql, MigrationSettings settings) {
        this.session = session;
        this.sql = sql;
        this.settings = settings;
        this.retryPolicy = new RetryPolicy(settings);
    }

    /**
     * Runs the work that {@code prepare} returns in a transaction that locks {@code tables} exclusively.
     * {@code prepare} runs earlier, under a lock that blocks only schema changes. Waiting for that lock also cancels
     * autovacuum, which a short attempt never does.
     */
    public void runWithExclusiveLock(List<TableName> tables, Supplier<Runnable> prepare) {
        runWithExclusiveLock(tables, List.of(), prepare);
    }

    /** Executes {@code viewLockStatements} before it locks the tables, because a query also locks a view first. */
    public void runWithExclusiveLock(
            List<TableName> tables, List<String> viewLockStatements, Supplier<Runnable> prepare) {
        retryOnLockConflict(
                tables,
                () -> !isHeldByLongTransaction(tables)
                        && tryRunInTransaction(() -> {
                            session.execute("LOCK TABLE " + formatNames(tables) + " IN SHARE UPDATE EXCLUSIVE MODE");
                            Runnable work = prepare.get();
                            lockTables(tables, viewLockStatements);
                            work.run();
                        }));
    }

    /** Runs {@code work}, whose locks on {@code relations} do not block the application, and retries a lock timeout. */
    public void runInTransaction(List<TableName> relations, Runnable work) {
        retryOnLockConflict(relations, () -> tryRunInTransaction(work));
    }

    private void retryOnLockConflict(List<TableName> relations, BooleanSupplier attempt) {
        retryPolicy.retryUntil(
                "a lock on " + formatNames(relations), attempt, () -> findLockHolders(session, sql, relations));
    }

    /** The timeout exceeds the default deadlock_timeout, after which the server cancels an autovacuum that holds the lock. */
    private boolean tryRunInTransaction(Runnable work) {
        return RetryPolicy.tryExecute(
                () -> session.runInTransaction(() -> {
                    session.execute("SET LOCAL lock_timeout = '2s'");
                    work.run();
                }),
                PostgresLocks::isLockConflict);
    }

    private String formatNames(List<TableName> tables) {
        return tables.stream().map(sql::quoteTable).collect(joining(", "));
    }

    /** Lists the other sessions that hold a lock on {@code relations} or on their views, oldest transaction first. */
    public static List<Blocker> findLockHolders(Session session, PostgresSyntax sql, List<TableName> relations) {
        return session.query("""
                SELECT %1$s FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname = current_database() AND pid IN
                    (SELECT pid FROM pg_locks WHERE granted AND (relation = ANY (%2$s) OR relation IN (SELECT ev_class FROM pg_rewrite r
                        JOIN pg_depend ON classid = r.tableoid AND objid = r.oid WHERE refobjid = ANY (%2$s))))
                ORDER BY xact_start
                """.formatted(BLOCKER_COLUMNS, sql.formatOidArray(relations)), Blocker::read);
    }

    private boolean isHeldByLongTransaction(List<TableName> tables) {
        return session.hasRows(
                """
                SELECT 1 FROM pg_locks JOIN pg_stat_activity USING (pid)
                WHERE database = (SELECT oid FROM pg_database WHERE datname = current_database()) AND relation IN %s
                    AND backend_type = 'client backend' AND xact_start < now() - GREATEST(%s, 1000) * interval '1 ms'
                """.formatted(sql.formatOids(tables), settings.lockTimeout().toMillis()));
    }

    /**
     * While this session holds one table, a transaction that holds the next may be waiting for the first. Most attempts
     * therefore use a much shorter timeout for the later tables, and successive attempts reverse the order.
     */
    private void lockTables(List<TableName> tables, List<String> viewLockStatements) {
        long timeoutMillis = settings.lockTimeout().toMillis();
        List<TableName> lockOrder = new ArrayList<>(tables);
        String lockViews = "SET LOCAL lock_timeout = " + Math.max(1, timeoutMillis / 2) + "; "
                + viewLockStatements.stream().map(statement -> statement + "; ").collect(joining());
        session.execute("SAVEPOINT unlocked");
        for (int attempt = 1; ; attempt++) {
            boolean lastAttempt = attempt == ATTEMPTS_PER_TRANSACTION || tables.size() == 1;
            long laterTablesTimeoutMillis =
                    Math.max(1, timeoutMillis / (lastAttempt ? 2 : 10) / Math.max(lockOrder.size() - 1, 1));
            String statements = lockViews + "SET LOCAL lock_timeout = " + timeoutMillis + "; "
                    + sql.buildLockTables(lockOrder.subList(0, 1))
                    + "; SET LOCAL lock_timeout = " + laterTablesTimeoutMillis + "; "
                    + sql.buildLockTables(lockOrder) + "; SET LOCAL lock_timeout = "
                    + timeoutMillis;
            if (lastAttempt) {
                session.execute(statements);
                return;
            }
            if (RetryPolicy.tryExecute(() -> session.execute(statements), PostgresLocks::isLockConflict)) {
                return;
            }
            session.execute("ROLLBACK TO unlocked");
            Collections.reverse(lockOrder);
            RetryPolicy.sleep(Duration.ofMillis(timeoutMillis));
        }
    }

    /** Whether {@code failure} is a lock timeout or a deadlock. */
    public static boolean isLockConflict(UncheckedSqlException failure) {
        return failure.hasSqlState("55P03", "40P01");
    }
}
