package dev.idgen.jdbc;

import dev.idgen.internal.util.SqlFailures;
import dev.idgen.jdbc.Statements.SqlFunction;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicReference;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Stores leases in the table {@code idgen_lease}, and creates it when it is missing. The table's schema is that of the
 * first connection, even if the application later switches a pooled connection to another schema. Tested on
 * PostgreSQL, MySQL, MariaDB, H2, HSQLDB, Derby and SQLite. The DDL for SQL Server and Oracle is untested.
 *
 * <p>Each operation borrows a connection, commits its own work and returns it. The data source must connect to the
 * primary, and must give the generator's thread a connection that no other thread is using.
 */
public final class JdbcLeaseStore implements LeaseStore {
    /** What depends on the database and the schema of the first connection. */
    private record Target(LeaseTable table, RecordWriter writer, IncarnationReader incarnationReader) {}

    private interface TargetOperation<T> {
        T apply(Connection connection, Target target) throws SQLException;
    }

    private final DataSource dataSource;
    private final boolean secondTableAllowed;
    private final AtomicReference<@Nullable Target> resolvedTarget = new AtomicReference<>();

    /** Does no I/O. On PostgreSQL, the store refuses to create its table if another schema already has one. */
    public JdbcLeaseStore(DataSource dataSource) {
        this(dataSource, false);
    }

    private JdbcLeaseStore(DataSource dataSource, boolean secondTableAllowed) {
        this.dataSource = Objects.requireNonNull(dataSource);
        this.secondTableAllowed = secondTableAllowed;
    }

    /**
     * Returns a store that creates its table even if another PostgreSQL schema has one, as with a schema for each test.
     * Generators that use different tables can issue the same ids.
     */
    public static JdbcLeaseStore allowingSecondTable(DataSource dataSource) {
        return new JdbcLeaseStore(dataSource, true);
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        return queryRecords("namespace = ?", namespace);
    }

    @Override
    public @Nullable LeaseRecord read(String namespace, int worker) {
        List<LeaseRecord> records = queryRecords("namespace = ? AND worker = ?", namespace, worker);
        return records.isEmpty() ? null : records.getFirst();
    }

    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return queryRecords("namespace <> ? AND worker = ?", namespace, worker);
    }

    @Override
    public boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record) {
        return withTable((connection, target) -> {
            boolean stored = target.writer().compareAndSet(connection, expectedToken, record);
            target.table().observeSchema(connection);
            return stored;
        });
    }

    @Override
    public Map<String, String> readIncarnation() {
        Target target = Objects.requireNonNullElseGet(resolvedTarget.get(), () -> withTable((_, resolved) -> resolved));
        return target.incarnationReader().readIncarnation(this::withConnection);
    }

    @Override
    public boolean wasEmptied() {
        return withTable((connection, target) -> target.incarnationReader().wasEmptied(connection));
    }

    @Override
    public OptionalLong currentTimeMillis() {
        return withConnection(connection -> SqlDialect.of(connection).queryTime(connection));
    }

    @Override
    public boolean isInProcess() {
        return withConnection(SqlDialect::isInMemory);
    }

    private List<LeaseRecord> queryRecords(String condition, Object... parameters) {
        return withTable((connection, target) -> {
            List<LeaseRecord> records = Statements.queryRows(
                    connection,
                    "SELECT " + RecordWriter.VALUE_COLUMNS + ", namespace, worker FROM " + target.table().qualifiedName
                            + " WHERE " + condition,
                    List.of(parameters),
                    JdbcLeaseStore::mapRecord);
            long keyCount = records.stream()
                    .map(record -> Map.entry(record.namespace(), record.worker()))
                    .distinct()
                    .count();
            if (keyCount < records.size()) {
                target.table().requireOneRowPerWorker(connection);
            }
            return records;
        });
    }

    private static LeaseRecord mapRecord(ResultSet row) throws SQLException {
        return new LeaseRecord(
                row.getString("namespace"),
                row.getInt("worker"),
                row.getString("token"),
                getStringOrEmpty(row, "owner"),
                row.getLong("floor_millis"),
                row.getLong("ceiling_millis"),
                row.getInt("fixed_worker") != 0,
                getStringOrEmpty(row, "layout"),
                getStringOrEmpty(row, "host"),
                getStringOrEmpty(row, "address"),
                row.getLong("acquired_millis"),
                row.getLong("heartbeat_millis"));
    }

    /** Oracle stores an empty string as null. */
    private static String getStringOrEmpty(ResultSet row, String column) throws SQLException {
        return Objects.requireNonNullElse(row.getString(column), "");
    }

    private <T> T withTable(TargetOperation<T> operation) {
        return withConnection(connection -> {
            Target target = Objects.requireNonNull(resolvedTarget.get());
            return target.table().runCreatingIfMissing(connection, _ -> operation.apply(connection, target));
        });
    }

    private <T> T withConnection(SqlFunction<Connection, T> action) {
        try {
            return Statements.withAutoCommitConnection(dataSource, connection -> {
                if (resolvedTarget.get() == null) {
                    LeaseTable table = new LeaseTable(connection, secondTableAllowed);
                    resolvedTarget.compareAndSet(
                            null, new Target(table, new RecordWriter(table), new IncarnationReader(table)));
                }
                return action.apply(connection);
            });
        } catch (SQLException e) {
            throw SqlFailures.translate(
                    "The lease database failed",
                    "Check that it is running, writable and reachable from this machine.",
                    e);
        }
    }
}
