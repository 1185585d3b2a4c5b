package dev.idgen.jdbc;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Settings;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

/** Creates the lease table on PostgreSQL, unless that would start a second store or stop logical replication. */
final class PostgresqlTables {
    private static final System.Logger LOG = System.getLogger(JdbcLeaseStore.class.getName());
    /** "idgen_ls" in ASCII. Every release must use the same key. */
    private static final long ADVISORY_LOCK_KEY = 0x696467656e5f6c73L;

    private PostgresqlTables() {}

    static void createTable(Connection connection, String schema, String ddl, boolean secondTableAllowed)
            throws SQLException {
        connection.setAutoCommit(false);
        try {
            // At a higher level, the search would use a snapshot from before the wait for the lock.
            Statements.execute(connection, "SET TRANSACTION ISOLATION LEVEL READ COMMITTED");
            // The timeout releases the lock if this process freezes.
            Statements.execute(
                    connection,
                    "SELECT set_config('idle_in_transaction_session_timeout', '" + Statements.TIMEOUT_SECONDS
                            + "s', true), pg_advisory_xact_lock(" + ADVISORY_LOCK_KEY + ")");
            List<String> schemas = findSchemasWithTable(connection);
            if (schemas.contains(schema)) {
                return;
            }
            if (!schemas.isEmpty() && !secondTableAllowed) {
                throw new InvalidConfigurationException(
                        "The table idgen_lease already exists in schema " + String.join(", ", schemas)
                                + ". A second table in schema " + schema + " would lease the same workers again.",
                        describeSecondTableRemedy(schemas.getFirst()));
            }
            Statements.execute(connection, ddl);
            requireUnpublished(connection, schema, ddl);
            connection.commit();
        } finally {
            if (!connection.isClosed()) {
                connection.rollback();
                connection.setAutoCommit(true);
            }
        }
    }

    /** Returns whether the table exists both in {@code schema} and in another schema, and logs a warning if so. */
    static boolean warnOfExistingSecondTable(Connection connection, String schema) throws SQLException {
        List<String> schemas = findSchemasWithTable(connection);
        if (!schemas.remove(schema) || schemas.isEmpty()) {
            return false;
        }
        LOG.log(
                Level.WARNING,
                "This application uses the table idgen_lease in schema " + schema + ", and schema " + schemas.getFirst()
                        + " has another. Applications that use different tables can issue the same ids. If that is"
                        + " intended, set " + Settings.LEASE_JDBC_ALLOW_SECOND_TABLE + "=true.");
        return true;
    }

    private static String describeSecondTableRemedy(String otherSchema) {
        return "To share the table, append " + otherSchema + " to the search_path (currentSchema in the JDBC URL), and"
                + " grant USAGE on that schema and SELECT, INSERT, UPDATE on the table. If the ids of the two are never"
                + " stored together, as with a schema for each test, set " + Settings.LEASE_JDBC_ALLOW_SECOND_TABLE
                + "=true, or use JdbcLeaseStore.allowingSecondTable(dataSource).";
    }

    private static List<String> findSchemasWithTable(Connection connection) throws SQLException {
        return Statements.queryStrings(
                connection,
                "SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " WHERE c.relname = 'idgen_lease' AND c.relkind IN ('r', 'p') AND c.relpersistence <> 't'"
                        + " ORDER BY n.nspname");
    }

    /** A subscriber stops at the first change of a table that it lacks. An unlogged table would be lost in a crash. */
    private static void requireUnpublished(Connection connection, String schema, String ddl) throws SQLException {
        List<String> publications = Statements.queryStrings(
                connection,
                "SELECT pubname FROM pg_publication_tables WHERE schemaname = ? AND tablename = 'idgen_lease'",
                schema);
        if (!publications.isEmpty()) {
            throw new InvalidConfigurationException(
                    "The table idgen_lease was not created, because the publication " + String.join(", ", publications)
                            + " would include it, and a subscriber without the table would stop replicating.",
                    "Run this statement on every subscriber first, and then in this database:\n\n" + ddl + ";\n");
        }
    }
}
