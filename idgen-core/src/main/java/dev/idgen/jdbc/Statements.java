package dev.idgen.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;

/** Runs statements with timeouts on a pooled connection, and restores the connection's settings afterwards. */
final class Statements {
    static final int TIMEOUT_SECONDS = 10;

    /** Longer than the query timeout, so that it expires only if the server does not respond at all. */
    private static final int NETWORK_TIMEOUT_MILLIS = (TIMEOUT_SECONDS + 2) * 1000;

    interface SqlFunction<I, O> {
        O apply(I input) throws SQLException;
    }

    private Statements() {}

    /** Uses auto-commit, because a node that froze between a write and its commit would keep the row locked. */
    static <T> T withAutoCommitConnection(DataSource dataSource, SqlFunction<Connection, T> action)
            throws SQLException {
        try (Connection connection = dataSource.getConnection()) {
            int previousTimeout = replaceNetworkTimeout(connection, NETWORK_TIMEOUT_MILLIS);
            boolean previousAutoCommit = connection.getAutoCommit();
            try {
                connection.setAutoCommit(true);
                return action.apply(connection);
            } finally {
                if (!connection.isClosed()) {
                    connection.setAutoCommit(previousAutoCommit);
                    replaceNetworkTimeout(connection, previousTimeout);
                }
            }
        }
    }

    static <T> List<T> queryRows(
            Connection connection, String sql, List<?> parameters, SqlFunction<ResultSet, T> rowMapper)
            throws SQLException {
        return execute(connection, sql, parameters, statement -> {
            List<T> results = new ArrayList<>();
            try (ResultSet row = statement.executeQuery()) {
                while (row.next()) {
                    results.add(rowMapper.apply(row));
                }
            }
            return results;
        });
    }

    /** Returns the first column of every row, with null as an empty string. */
    static List<String> queryStrings(Connection connection, String sql, Object... parameters) throws SQLException {
        return queryRows(connection, sql, List.of(parameters), row -> Objects.requireNonNullElse(row.getString(1), ""));
    }

    static void execute(Connection connection, String sql) throws SQLException {
        execute(connection, sql, List.of(), PreparedStatement::execute);
    }

    static <T> T execute(
            Connection connection, String sql, List<?> parameters, SqlFunction<PreparedStatement, T> action)
            throws SQLException {
        try (PreparedStatement statement = connection.prepareStatement(sql)) {
            for (int i = 0; i < parameters.size(); i++) {
                statement.setObject(i + 1, parameters.get(i));
            }
            // H2 applies a statement's timeout to the whole connection, so it must be restored.
            int previousTimeout = statement.getQueryTimeout();
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            try {
                return action.apply(statement);
            } finally {
                if (!connection.isClosed()) {
                    statement.setQueryTimeout(previousTimeout);
                }
            }
        }
    }

    static void sleep(Duration duration) throws SQLException {
        try {
            Thread.sleep(duration);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SQLException("The call was interrupted", "HY008", e);
        }
    }

    /** Returns the previous timeout. Without one, an unresponsive server would block the thread and the connection. */
    private static int replaceNetworkTimeout(Connection connection, int millis) throws SQLException {
        SqlDialect dialect = SqlDialect.of(connection);
        if (dialect == SqlDialect.DERBY || dialect == SqlDialect.HSQLDB) {
            return 0; // Their drivers refuse with an SQL state for which HikariCP closes the connection.
        }
        try {
            int previousTimeout = connection.getNetworkTimeout();
            connection.setNetworkTimeout(Runnable::run, millis);
            return previousTimeout;
        } catch (SQLFeatureNotSupportedException _) {
            return 0;
        }
    }
}
