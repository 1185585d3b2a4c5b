package dev.idgen.jdbc;

import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.lease.LeaseRecord;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Writes a record with compare-and-set, and returns only when the write would survive a crash of the database. */
final class RecordWriter {
    /** In the order of the statements' parameters. The key columns follow. */
    static final String VALUE_COLUMNS =
            "token, owner, floor_millis, ceiling_millis, fixed_worker, layout, host, address,"
                    + " acquired_millis, heartbeat_millis";

    /**
     * Wraps a write in one statement with the settings for its transaction, because a driver may send separate
     * statements in separate transactions. The last column is the number of changed rows.
     */
    private static final String POSTGRESQL_WRITE_TEMPLATE = "WITH changed AS (%s RETURNING 1)"
            + " SELECT set_config('lock_timeout', '" + Statements.TIMEOUT_SECONDS + "s', true),"
            + " CASE WHEN current_setting('synchronous_commit') IN ('off', 'local')"
            + " THEN set_config('synchronous_commit', 'on', true) END, (SELECT COUNT(*) FROM changed)";

    /** Twice the default delay after which H2 and HSQLDB write a commit to their file. */
    private static final Duration BACKGROUND_FLUSH_TIME = Duration.ofSeconds(1);

    private final LeaseTable table;
    private final SqlDialect dialect;
    private final String insertSql;
    private final String updateSql;

    RecordWriter(LeaseTable table) {
        this.table = table;
        this.dialect = table.dialect;
        String insert = "INSERT INTO " + table.qualifiedName + " (" + VALUE_COLUMNS + ", namespace, worker) VALUES ("
                + "?, ".repeat(11) + "?)";
        String update = "UPDATE " + table.qualifiedName + " SET " + VALUE_COLUMNS.replace(",", " = ?,")
                + " = ? WHERE namespace = ? AND worker = ? AND token = ?";
        if (dialect == SqlDialect.POSTGRESQL) {
            // This clause fails without the primary key or the UPDATE grant. It changes no row, since no token is
            // empty.
            insert = POSTGRESQL_WRITE_TEMPLATE.formatted(insert
                    + " ON CONFLICT (namespace, worker) DO UPDATE SET token = EXCLUDED.token"
                    + " WHERE idgen_lease.token = ''");
            update = POSTGRESQL_WRITE_TEMPLATE.formatted(update);
        }
        this.insertSql = insert;
        this.updateSql = update;
    }

    boolean compareAndSet(Connection connection, @Nullable String expectedToken, LeaseRecord record)
            throws SQLException {
        List<Object> values = List.of(
                record.token(),
                record.owner(),
                record.floor(),
                record.ceiling(),
                record.fixed() ? 1 : 0,
                record.layout(),
                record.host(),
                record.address(),
                record.acquiredAt(),
                record.heartbeatAt(),
                record.namespace(),
                record.worker());
        List<Object> updateValues = new ArrayList<>(values);
        updateValues.add(Objects.requireNonNullElse(expectedToken, ""));
        boolean isPostgresqlInsert = dialect == SqlDialect.POSTGRESQL && expectedToken == null;
        int changedRows = 0;
        try {
            if (!isPostgresqlInsert) {
                table.requirePrimaryKey(connection);
                // Before an insert, this update matches no row, because no token is empty. It reveals a missing UPDATE
                // grant at start-up instead of at the first renewal.
                changedRows = executeUpdate(connection, updateSql, updateValues);
            }
            if (expectedToken == null) {
                changedRows = executeUpdate(connection, insertSql, values);
            }
        } catch (SQLException e) {
            if (dialect.isWriteConflict(e)) {
                return false;
            }
            if (isPostgresqlInsert && dialect.isBusy(e)) {
                table.requirePrimaryKey(connection); // Its error contains the repair SQL.
            }
            throw e;
        }
        if (changedRows == 1) {
            flushCommit(connection);
        }
        return changedRows == 1;
    }

    private int executeUpdate(Connection connection, String sql, List<Object> parameters) throws SQLException {
        return Statements.execute(connection, sql, parameters, statement -> {
            if (dialect != SqlDialect.POSTGRESQL) {
                return statement.executeUpdate();
            }
            // The driver's timeout would cancel a commit's wait for a synchronous standby, and the server would then
            // report success for a write that a failover loses.
            statement.setQueryTimeout(0);
            try (ResultSet row = statement.executeQuery()) {
                return row.next() ? row.getInt(3) : 0;
            }
        });
    }

    /** H2 and HSQLDB acknowledge a commit before they write it. HSQLDB's checkpoint would wait for every transaction. */
    private void flushCommit(Connection connection) throws SQLException {
        if ((dialect != SqlDialect.H2 && dialect != SqlDialect.HSQLDB) || SqlDialect.isInMemory(connection)) {
            return;
        }
        if (dialect == SqlDialect.HSQLDB || !tryH2Checkpoint(connection)) {
            Statements.sleep(BACKGROUND_FLUSH_TIME);
        }
    }

    /** Uses a thread that nobody interrupts, because an interrupt during file I/O closes an H2 database. */
    private static boolean tryH2Checkpoint(Connection connection) throws SQLException {
        CompletableFuture<@Nullable SQLException> result = CompletableFuture.supplyAsync(
                () -> {
                    try {
                        Statements.execute(connection, "CHECKPOINT SYNC");
                        return null;
                    } catch (SQLException e) {
                        return e;
                    }
                },
                task -> DaemonThreads.newFactory("idgen-checkpoint")
                        .newThread(task)
                        .start());
        SQLException failure = result.join();
        // Only an administrator may run CHECKPOINT.
        if (failure != null && !SqlDialect.isUnsupported(failure)) {
            throw failure;
        }
        return failure == null;
    }
}
