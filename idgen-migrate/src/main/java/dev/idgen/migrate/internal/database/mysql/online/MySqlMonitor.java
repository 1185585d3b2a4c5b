package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.ServerMonitor;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Reads the server's load, and the lag and filters of each server given with --replica, which the source does not know. */
final class MySqlMonitor implements ServerMonitor {
    private static final String STATUS_QUERY = "SHOW REPLICA STATUS";

    private final Session session;
    private final Set<Long> ownSessionIds;
    private final List<Session> replicas = new ArrayList<>();

    /** {@code ownSessionIds} are the connections of the run, which do not count as load. */
    MySqlMonitor(Session session, MigrationSettings settings, Set<Long> ownSessionIds) {
        this.ownSessionIds = ownSessionIds;
        this.session = session;
        try {
            settings.online().replicas().forEach(connector -> replicas.add(new Session(connector)));
        } catch (IdGenException e) {
            close();
            throw new IdGenException("--replica: " + e.problem(), e.remedy(), e);
        }
    }

    /** Throws unless each replica replicates either all or none of {@code tables}, which one RENAME names. */
    void validate(List<TableName> tables) {
        if (replicas.stream().anyMatch(replica -> !replica.hasRows(STATUS_QUERY))) {
            throw new IdGenException(
                    "A server given with --replica is not a replica. Nothing was changed.", "Check its URL.");
        }
        for (Session replica : replicas) {
            for (ReplicationFilter filter : replica.query(STATUS_QUERY, ReplicationFilter::read)) {
                List<TableName> excluded = tables.stream()
                        .filter(table -> !filter.isReplicated(table))
                        .toList();
                if (!excluded.isEmpty() && excluded.size() < tables.size()) {
                    throw new IdGenException(
                            "The replica " + replica.queryString("SELECT CONCAT(@@hostname, ':', @@port)")
                                    + " would stop at the swap, because its table filters include some of the run's tables, but not "
                                    + excluded.stream().map(TableName::name).collect(joining(", "))
                                    + ". Nothing was changed.",
                            "Make it replicate them all, for example with replicate-wild-do-table=%1$s.idgen%% and %1$s.!idgen%%, or pass --blocking."
                                    .formatted(excluded.getFirst().schema()));
                }
            }
        }
    }

    /** Counts the replicas and other clients that are reading this server's binary log. */
    static long countBinaryLogReaders(Session session) {
        return session.queryLong(
                "SELECT COUNT(*) FROM information_schema.processlist WHERE command LIKE 'Binlog Dump%'");
    }

    /** Whether another server repeats this one's statements, and so would lag or stall during an index build. */
    static boolean isReplicated(Session session, MigrationSettings settings) {
        return !settings.online().replicas().isEmpty()
                || countBinaryLogReaders(session) > 0
                || session.hasRows(
                        "SHOW GLOBAL VARIABLES WHERE variable_name IN ('wsrep_on', 'group_replication_group_name') AND value NOT IN ('OFF', '')");
    }

    /** Returns whether the server is replicating, or false if the user lacks the privilege to find out. */
    static boolean isReplica(Session session) {
        List<Optional<Duration>> lags = new ArrayList<>();
        RetryPolicy.tryExecute(
                () -> lags.addAll(readLags(session)),
                failure -> failure.hasErrorCode(MySqlErrorCodes.PRIVILEGE_REQUIRED));
        return lags.stream().anyMatch(Optional::isPresent);
    }

    @Override
    public List<Blocker> listActiveSessions() {
        return session
                .query(
                        "SELECT id, user, time, info FROM information_schema.processlist WHERE command IN ('Query', 'Execute') AND id <> CONNECTION_ID()",
                        Blocker::read)
                .stream()
                .filter(active -> !ownSessionIds.contains(active.sessionId()))
                .toList();
    }

    @Override
    public Optional<Duration> readMaxLag() {
        return replicas.stream()
                .flatMap(replica -> readLags(replica).stream())
                .reduce(
                        Optional.of(Duration.ZERO),
                        (one, other) -> one.flatMap(a -> other.map(b -> a.compareTo(b) > 0 ? a : b)));
    }

    private static List<Optional<Duration>> readLags(Session replica) {
        String column = replica.queryString("SELECT VERSION()").contains("MariaDB")
                ? "Seconds_Behind_Master"
                : "Seconds_Behind_Source";
        return replica.query(
                STATUS_QUERY,
                row -> Optional.ofNullable(row.getString(column))
                        .map(Long::parseLong)
                        .map(Duration::ofSeconds));
    }

    @Override
    public void close() {
        replicas.forEach(Session::close);
    }
}
