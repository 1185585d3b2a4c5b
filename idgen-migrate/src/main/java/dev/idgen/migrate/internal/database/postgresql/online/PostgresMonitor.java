package dev.idgen.migrate.internal.database.postgresql.online;

import dev.idgen.migrate.internal.database.postgresql.PostgresLocks;
import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.ServerMonitor;
import dev.idgen.migrate.internal.jdbc.Session;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads replica lag and server load. Both are visible only to a user with the role pg_monitor. */
final class PostgresMonitor implements ServerMonitor {
    private final Session session;
    private final long runProcessId;

    PostgresMonitor(Session session, long runProcessId) {
        this.session = session;
        this.runProcessId = runProcessId;
    }

    /** Ignores clients such as pg_receivewal, which replay nothing, and whose lag therefore grows without limit. */
    @Override
    public Optional<Duration> readMaxLag() {
        return Optional.of(
                Duration.ofMillis(
                        session.queryLong(
                                "SELECT extract(epoch FROM max(replay_lag)) * 1000 FROM pg_stat_replication WHERE replay_lsn IS NOT NULL")));
    }

    /** The statements of the run's other connections name a shadow or the state table. */
    @Override
    public List<Blocker> listActiveSessions() {
        return session.query(
                "SELECT " + PostgresLocks.BLOCKER_COLUMNS
                        + " FROM pg_stat_activity WHERE state = 'active' AND backend_type = 'client backend'"
                        + " AND pid NOT IN (pg_backend_pid(), " + runProcessId
                        + ") AND query !~ 'idgen_(new_|migration)'",
                Blocker::read);
    }
}
