package dev.idgen.fleet;

import dev.idgen.testing.LocalServer;
import java.io.IOException;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;

/** A private SQL server, with the backup and replication tools of its vendor. */
abstract class DatabaseServer extends LocalServer {
    /** The port is a parameter, because clients may connect through a proxy. */
    abstract String buildUrl(int port, String database);

    abstract String getAdminDatabase();

    /** Takes a SQL dump, and returns the action that restores it. */
    abstract Runnable dumpDatabase(String database);

    /** Starts an asynchronous standby of this server. */
    abstract DatabaseServer startStandby() throws SQLException;

    /** Disconnects this standby from its primary. */
    abstract void stopReplication() throws SQLException;

    /** Makes this standby writable. */
    abstract void promote() throws SQLException;

    void execute(String sql) throws SQLException {
        try (Connection connection = DriverManager.getConnection(buildUrl(port, getAdminDatabase()));
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        }
    }

    @Override
    protected void checkReady() throws IOException {
        try {
            execute("SELECT 1");
        } catch (SQLException e) {
            throw new IOException(e);
        }
    }
}
