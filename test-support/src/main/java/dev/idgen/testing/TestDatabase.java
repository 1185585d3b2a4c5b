package dev.idgen.testing;

import com.zaxxer.hikari.util.DriverDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;

/** A database that belongs to one test, and is dropped on close. */
public final class TestDatabase implements AutoCloseable {
    private final Server server;
    private final boolean alternate;
    private final String name;
    private final String url;
    private final Runnable dropAction;

    TestDatabase(Server server, boolean alternate, String name, String url, Runnable dropAction) {
        this.server = server;
        this.alternate = alternate;
        this.name = name;
        this.url = url;
        this.dropAction = dropAction;
    }

    public Server server() {
        return server;
    }

    /** Returns whether the database is on the server's alternate release. */
    public boolean isAlternate() {
        return alternate;
    }

    public String name() {
        return name;
    }

    /** The JDBC URL, with the user and password in it. */
    public String url() {
        return url;
    }

    /** Returns an unpooled data source. */
    public DataSource dataSource() {
        return new DriverDataSource(url, null, new Properties(), null, null);
    }

    public void execute(String... statements) {
        for (String sql : statements) {
            execute(url, sql);
        }
    }

    static void execute(String url, String sql) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql, e);
        }
    }

    /** Returns the first column of every row of {@code query}. */
    public List<String> queryStrings(String query) {
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement();
                ResultSet rows = statement.executeQuery(query)) {
            List<String> values = new ArrayList<>();
            while (rows.next()) {
                values.add(rows.getString(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(query, e);
        }
    }

    /** Returns the first column of the first row of {@code query}. */
    public long queryLong(String query) {
        return Long.parseLong(queryStrings(query).getFirst());
    }

    @Override
    public void close() {
        dropAction.run();
    }
}
