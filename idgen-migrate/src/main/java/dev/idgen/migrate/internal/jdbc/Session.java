package dev.idgen.migrate.internal.jdbc;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.internal.util.Passwords;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.TableName;
import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One connection in auto-commit mode. Closing it restores the connection's settings, because it may be pooled. */
public final class Session implements AutoCloseable {
    /** How long the server lets a connection idle after {@link #startKeepAlive}, before it releases its locks. */
    public static final int IDLE_TIMEOUT_SECONDS = 5;

    public interface Connector {
        Connection open() throws SQLException;
    }

    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    public interface RowHandler {
        void handle(ResultSet row) throws SQLException;
    }

    private final Connector connector;
    private final Connection connection;
    private final boolean originalAutoCommit;
    private final String productName;
    private final String url;
    private final Deque<String> closeStatements = new ArrayDeque<>();
    private final ReentrantLock connectionLock = new ReentrantLock();
    private final CountDownLatch closed = new CountDownLatch(1);
    private volatile @Nullable Statement currentStatement;

    public Session(Connector connector) {
        this.connector = connector;
        try {
            connection = connector.open();
            originalAutoCommit = connection.getAutoCommit();
            connection.setAutoCommit(true);
            productName = connection.getMetaData().getDatabaseProductName();
            url = String.valueOf(connection.getMetaData().getURL());
        } catch (SQLException e) {
            // The driver's message may quote the URL with its password, so it is redacted and is not kept as a cause.
            String reason = Passwords.redactDriverMessage(e);
            throw new IdGenException(
                    "Cannot connect to the database: " + reason + "\n", "Check the URL, the user and the password.");
        }
    }

    /** Opens another connection to the same database. */
    public Session openConnection() {
        return new Session(connector);
    }

    /** Whether the URL names a loopback address. A tunnel to a remote server also does. */
    public boolean isLoopback() {
        return url.matches("[^/]*//(localhost|127\\.0\\.0\\.1|\\[::1])[:/].*");
    }

    /** Returns the driver's own interface to the connection. */
    public <T> T unwrapConnection(Class<T> driverInterface) {
        try {
            return connection.unwrap(driverInterface);
        } catch (SQLException e) {
            throw new UncheckedSqlException("unwrap " + driverInterface.getName(), e);
        }
    }

    public String getProductName() {
        return productName;
    }

    /** Returns the number of rows changed. */
    public long execute(String sql) {
        return runStatement(sql, statement -> {
            statement.execute(sql);
            return (long) statement.getUpdateCount();
        });
    }

    public void execute(List<String> statements) {
        statements.forEach(this::execute);
    }

    public <T> List<T> query(String sql, RowReader<T> reader) {
        return runStatement(sql, statement -> {
            try (ResultSet rows = statement.executeQuery(sql)) {
                List<T> result = new ArrayList<>();
                while (rows.next()) {
                    result.add(reader.read(rows));
                }
                return result;
            }
        });
    }

    public void forEachRow(String sql, RowHandler handler) {
        query(sql, row -> {
            handler.handle(row);
            return true;
        });
    }

    private interface StatementTask<T> {
        T run(Statement statement) throws SQLException;
    }

    private <T> T runStatement(String sql, StatementTask<T> task) {
        connectionLock.lock();
        try (Statement statement = connection.createStatement()) {
            statement.setEscapeProcessing(false);
            currentStatement = statement;
            return task.run(statement);
        } catch (SQLException e) {
            throw new UncheckedSqlException(sql, e);
        } finally {
            currentStatement = null;
            connectionLock.unlock();
        }
    }

    /** Cancels the statement that another thread is executing, if there is one. */
    public void cancelStatement() {
        Statement statement = currentStatement;
        try {
            if (statement != null) {
                statement.cancel();
            }
        } catch (SQLException e) {
            System.getLogger(Session.class.getName()).log(System.Logger.Level.DEBUG, "Could not cancel", e);
        }
    }

    /**
     * Pings the idle connection every second until it is closed. The caller can then set the server's idle timeout to
     * {@link #IDLE_TIMEOUT_SECONDS}, which ends the connection only if this process is suspended or unreachable.
     */
    public void startKeepAlive() {
        Thread.ofPlatform().name("idgen-migrate-keep-alive").daemon().start(() -> {
            try {
                while (!closed.await(1, TimeUnit.SECONDS)) {
                    pingIfIdle();
                }
            } catch (InterruptedException | SQLException e) {
                System.getLogger(Session.class.getName()).log(System.Logger.Level.DEBUG, "Could not ping", e);
            }
        });
    }

    private void pingIfIdle() throws SQLException {
        if (connectionLock.tryLock()) {
            try {
                // The next statement reports a lost connection.
                if (closed.getCount() > 0 && !connection.isValid(0)) {
                    closed.countDown();
                }
            } finally {
                connectionLock.unlock();
            }
        }
    }

    /** Returns the non-null values of the first column. */
    public List<String> queryStrings(String sql) {
        return query(sql, row -> Optional.ofNullable(row.getString(1))).stream()
                .flatMap(Optional::stream)
                .toList();
    }

    /** Returns the first non-null value of the first column, or the empty string. */
    public String queryString(String sql) {
        return queryStrings(sql).stream().findFirst().orElse("");
    }

    /** Returns the first column of the first row, or 0. */
    public long queryLong(String sql) {
        return query(sql, row -> readLong(row, 1)).stream().findFirst().orElse(0L);
    }

    /** Returns 0 for NULL, and {@link Long#MAX_VALUE} for an unsigned value above it. */
    public static long readLong(ResultSet row, int index) throws SQLException {
        BigDecimal value = row.getBigDecimal(index);
        return value == null ? 0 : value.min(BigDecimal.valueOf(Long.MAX_VALUE)).longValue();
    }

    public boolean hasRows(String sql) {
        return !query(sql, _ -> true).isEmpty();
    }

    /** Evaluates many scalar subqueries in few round trips. */
    public List<Long> queryLongs(List<String> subqueries) {
        int batchSize = 50;
        List<Long> values = new ArrayList<>();
        for (int start = 0; start < subqueries.size(); start += batchSize) {
            List<String> batch = subqueries.subList(start, Math.min(start + batchSize, subqueries.size()));
            forEachRow(batch.stream().collect(joining("), (", "SELECT (", ")")), row -> {
                for (int i = 1; i <= batch.size(); i++) {
                    values.add(readLong(row, i));
                }
            });
        }
        return values;
    }

    /** Reads the schema from the column at {@code index}, and the table from the next column. */
    public static TableName readTableName(ResultSet row, int index) throws SQLException {
        return new TableName(row.getString(index), row.getString(index + 1));
    }

    public static ColumnName readColumnName(ResultSet row, int index) throws SQLException {
        return readTableName(row, index).column(row.getString(index + 2));
    }

    public void runInTransaction(Runnable work) {
        execute("BEGIN");
        try {
            work.run();
        } catch (RuntimeException e) {
            executeIfConnected("ROLLBACK");
            throw e;
        }
        execute("COMMIT");
    }

    /** Runs {@code work} in a transaction that is always rolled back. */
    public <T> T runAndRollBack(Supplier<T> work) {
        execute("BEGIN");
        try {
            return work.get();
        } finally {
            executeIfConnected("ROLLBACK");
        }
    }

    /** Ignores a failure. Use it only for cleanup that the server also performs when the connection is lost. */
    public void executeIfConnected(String sql) {
        try {
            execute(sql);
        } catch (UncheckedSqlException e) {
            System.getLogger(Session.class.getName()).log(System.Logger.Level.DEBUG, "Could not clean up", e);
        }
    }

    /** Registers a cleanup statement. They run in reverse order of registration. */
    public void executeOnClose(String sql) {
        closeStatements.push(sql);
    }

    @Override
    public void close() {
        closed.countDown();
        closeStatements.forEach(this::executeIfConnected);
        try (connection) {
            connection.setAutoCommit(originalAutoCommit);
        } catch (SQLException e) {
            System.getLogger(Session.class.getName()).log(System.Logger.Level.DEBUG, "Could not close", e);
        }
    }
}
