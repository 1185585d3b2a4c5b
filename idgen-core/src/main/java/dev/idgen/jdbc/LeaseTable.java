package dev.idgen.jdbc;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.jdbc.Statements.SqlFunction;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** The table {@code idgen_lease} in one schema: its name, its creation and its primary key. */
final class LeaseTable {
    static final String NAME = "idgen_lease";

    /** Longer than the interval between two statements of a tool that empties or restores a schema. */
    private static final Duration RECREATION_DELAY = Duration.ofMillis(500);

    private static final Duration SCHEMA_CHECK_INTERVAL = Duration.ofSeconds(1);

    final SqlDialect dialect;
    /** Unquoted. Null if the dialect has no schema query. */
    final @Nullable String schema;

    final String qualifiedName;

    private final boolean secondTableAllowed;
    private volatile boolean tableExisted;
    private volatile boolean schemaHadOtherTables;
    private volatile long nextSchemaCheckNanos = System.nanoTime();

    /** Fixes the schema, because a table in a connection's later schema would be a second store with the same workers. */
    LeaseTable(Connection connection, boolean secondTableAllowed) throws SQLException {
        this.dialect = SqlDialect.of(connection);
        String query = dialect.getSchemaQuery();
        this.schema = query == null
                ? null
                : Statements.queryStrings(connection, query).getFirst();
        if ("".equals(schema)) {
            throw new InvalidConfigurationException(
                    "The connection has no current schema for the table idgen_lease.",
                    "Name a database in the JDBC URL. On PostgreSQL, put an existing schema in the search_path, and"
                            + " grant USAGE on it.");
        }
        String quote = connection.getMetaData().getIdentifierQuoteString();
        this.qualifiedName = schema == null ? NAME : quote + schema.replace(quote, quote + quote) + quote + "." + NAME;
        this.secondTableAllowed = secondTableAllowed
                || (dialect == SqlDialect.POSTGRESQL
                        && PostgresqlTables.warnOfExistingSecondTable(connection, Objects.requireNonNull(schema)));
    }

    /** Runs DDL only if the table is missing, so an account without that privilege works once the table exists. */
    <T> T runCreatingIfMissing(Connection connection, SqlFunction<Connection, T> action) throws SQLException {
        SQLException creationFailure = null;
        while (true) {
            try {
                return action.apply(connection);
            } catch (SQLException e) {
                if (dialect.isAccessDenied(e) || (dialect.isMissingTable(e) && creationFailure != null)) {
                    throw newPrivilegeException(Objects.requireNonNullElse(creationFailure, e));
                }
                if (dialect.isBusy(e)) {
                    throw newBusyException(
                            "The table idgen_lease is locked or is being restored: " + e.getMessage(),
                            "End the transaction or the restore that uses the table.");
                }
                if (!dialect.isMissingTable(e)) {
                    throw e;
                }
                creationFailure = e;
            }
            delayRecreation(connection);
            try {
                if (dialect == SqlDialect.POSTGRESQL) {
                    PostgresqlTables.createTable(
                            connection, Objects.requireNonNull(schema), getDdl(), secondTableAllowed);
                } else {
                    Statements.execute(connection, getDdl());
                }
            } catch (SQLException e) {
                creationFailure = e; // Harmless if another node created the table, as the second attempt shows.
            }
        }
    }

    /** Notes that the table exists, and whether the schema has others. Both decide when a dropped table is recreated. */
    void observeSchema(Connection connection) throws SQLException {
        tableExisted = true;
        if (!schemaHadOtherTables && System.nanoTime() - nextSchemaCheckNanos >= 0) {
            nextSchemaCheckNanos = System.nanoTime() + SCHEMA_CHECK_INTERVAL.toNanos();
            if (!listOtherTables(connection).isEmpty()) {
                schemaHadOtherTables = true;
            }
        }
    }

    /** A restore fails if it cannot create the table, and Flyway refuses to migrate a cleaned schema that has one. */
    private void delayRecreation(Connection connection) throws SQLException {
        if (!tableExisted) {
            return;
        }
        Set<String> tables = listOtherTables(connection);
        boolean isCleaned = schemaHadOtherTables && tables.isEmpty();
        if (!isCleaned) {
            Statements.sleep(RECREATION_DELAY);
        }
        if (isCleaned || !listOtherTables(connection).containsAll(tables)) {
            throw newBusyException(
                    "The table idgen_lease was dropped together with the other tables of its schema.",
                    "Migrate or restore the schema. The table is recreated as soon as the schema contains another.");
        }
    }

    /** Without the key, two generators could both insert a worker. {@code pg_restore} adds it after the data. */
    void requirePrimaryKey(Connection connection) throws SQLException {
        if (hasUniqueIndex(connection)) {
            return;
        }
        requireOneRowPerWorker(connection);
        // A view has no index of its own, and another generator may have created the table since the first check.
        if (listTables(connection).contains(NAME) && !hasUniqueIndex(connection)) {
            throw newBusyException(
                    "The table idgen_lease has no primary key.",
                    "If a restore is running, wait for it to finish. Otherwise run:\n\n" + getAddKeySql());
        }
    }

    private boolean hasUniqueIndex(Connection connection) throws SQLException {
        String query = dialect.getUniqueIndexQuery(qualifiedName);
        return query == null
                || !Statements.queryStrings(connection, query, Objects.requireNonNull(schema))
                        .isEmpty();
    }

    void requireOneRowPerWorker(Connection connection) throws SQLException {
        List<String> workers = Statements.queryRows(
                connection,
                "SELECT namespace, worker FROM " + qualifiedName + " GROUP BY namespace, worker HAVING COUNT(*) > 1",
                List.of(),
                row -> "worker " + row.getInt(2) + " of namespace '" + row.getString(1) + "'");
        if (!workers.isEmpty()) {
            throw new StoreFailureException(
                    "The table idgen_lease has no primary key, and has several rows for " + workers.getFirst()
                            + ". Their holders may have issued the same ids.",
                    "Merge the rows, keeping the highest ceiling, and add the key. Run:\n\n" + getRepairSql());
        }
    }

    /** Portable SQL that also merges identical rows. The new owner makes a row's holders acquire anew. */
    private String getRepairSql() {
        return """
                CREATE TABLE %1$s_merged AS SELECT namespace, worker, MAX(ceiling_millis) AS ceiling_millis, \
                MAX(layout) AS layout, MAX(address) AS address, MAX(heartbeat_millis) AS heartbeat_millis \
                FROM %1$s GROUP BY namespace, worker HAVING COUNT(*) > 1;
                DELETE FROM %1$s WHERE (namespace, worker) IN (SELECT namespace, worker FROM %1$s_merged);
                INSERT INTO %1$s (namespace, worker, token, owner, floor_millis, ceiling_millis, fixed_worker, layout, \
                host, address, acquired_millis, heartbeat_millis) SELECT namespace, worker, 'merged', 'restored', \
                ceiling_millis, ceiling_millis, 0, layout, '', address, heartbeat_millis, heartbeat_millis \
                FROM %1$s_merged;
                DROP TABLE %1$s_merged;
                """.formatted(qualifiedName) + getAddKeySql();
    }

    private String getAddKeySql() {
        return "ALTER TABLE " + qualifiedName + " ADD PRIMARY KEY (namespace, worker);\n";
    }

    private Set<String> listOtherTables(Connection connection) throws SQLException {
        Set<String> tables = listTables(connection);
        tables.remove(NAME);
        return tables;
    }

    /** Returns lower-case names. */
    private Set<String> listTables(Connection connection) throws SQLException {
        String catalog = dialect == SqlDialect.MYSQL || dialect == SqlDialect.MARIADB ? schema : null;
        Set<String> names = new HashSet<>();
        if (schema == null && dialect != SqlDialect.SQLITE) {
            return names; // The result would contain the tables of every schema.
        }
        try (ResultSet row =
                connection.getMetaData().getTables(catalog, schema, "%", new String[] {"TABLE", "PARTITIONED TABLE"})) {
            while (row.next()) {
                // The schema argument is a LIKE pattern.
                String rowSchema = row.getString("TABLE_SCHEM");
                if (rowSchema == null || rowSchema.equals(schema)) {
                    names.add(row.getString("TABLE_NAME").toLowerCase(Locale.ROOT));
                }
            }
        }
        return names;
    }

    private String getDdl() {
        return dialect.readDdl().replace(NAME, qualifiedName);
    }

    private StoreFailureException newPrivilegeException(SQLException cause) {
        return new StoreFailureException(
                "The table idgen_lease is missing and cannot be created, or access to it is denied: "
                        + cause.getMessage(),
                "Have an administrator run:\n\n" + getDdl() + ";\nGRANT SELECT, INSERT, UPDATE ON " + qualifiedName
                        + " TO <the application's user>;\n",
                cause);
    }

    /** The cause makes a starting generator retry. */
    private static StoreFailureException newBusyException(String problem, String remedy) {
        return new StoreFailureException(problem, remedy, new TimeoutException("The lease table is busy."));
    }
}
