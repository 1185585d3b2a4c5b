package dev.idgen.jdbc;

import dev.idgen.jdbc.Statements.SqlFunction;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Reads the values that identify one copy of the lease table. A restore or a failover changes at least one of them. */
final class IncarnationReader {
    private static final System.Logger LOG = System.getLogger(JdbcLeaseStore.class.getName());
    private static final String POSTGRESQL_SOURCE = " FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
            + " WHERE n.nspname = ? AND c.relname = 'idgen_lease'";

    /** The name is stored in headers, so it must keep its meaning. */
    private record Component(String name, String expression) {}

    private sealed interface ReadResult {}

    private record Values(Map<String, String> values) implements ReadResult {}

    private record Refusal(String reason) implements ReadResult {}

    interface ConnectionRunner {
        /** Runs {@code action} on a borrowed connection. */
        <T> T run(SqlFunction<Connection, T> action);
    }

    private final LeaseTable table;
    /** A FROM clause with the schema as its parameter. It yields one row if the table exists. */
    private final String source;

    private volatile List<Component> components;

    IncarnationReader(LeaseTable table) {
        this.table = table;
        this.source = switch (table.dialect) {
            case POSTGRESQL -> POSTGRESQL_SOURCE;
            case H2 ->
                " FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = ? AND TABLE_NAME IN ('IDGEN_LEASE', 'idgen_lease')";
            default -> " FROM information_schema.tables WHERE table_schema = ? AND table_name = 'idgen_lease'";
        };
        Component creationTime = new Component("created", "FLOOR(UNIX_TIMESTAMP(create_time))");
        this.components = switch (table.dialect) {
            case POSTGRESQL ->
                List.of(
                        new Component("system", "(SELECT system_identifier FROM pg_control_system())"),
                        // pg_control_checkpoint() reports the old timeline for a while after a promotion.
                        new Component(
                                "timeline",
                                "CASE WHEN pg_is_in_recovery() THEN NULL"
                                        + " ELSE substr(pg_walfile_name(pg_current_wal_lsn()), 1, 8) END"),
                        new Component("database", "(SELECT oid FROM pg_database WHERE datname = current_database())"),
                        new Component("file", "c.relfilenode"));
            case MYSQL -> List.of(new Component("uuid", "@@server_uuid"), creationTime);
            case MARIADB -> List.of(new Component("server", "@@server_id"), creationTime);
            case H2 -> List.of(new Component("path", "ORA_HASH(DATABASE_PATH())"));
            default -> List.of();
        };
    }

    /** Managed servers omit or restrict some functions. Those components are left out after the first failure. */
    Map<String, String> readIncarnation(ConnectionRunner runner) {
        List<Component> candidates = components;
        if (runner.run(connection -> tryRead(connection, candidates)) instanceof Values(Map<String, String> values)) {
            return values;
        }
        List<Component> offered = new ArrayList<>();
        for (Component component : candidates) {
            // Each attempt borrows a connection, because a pool may close one on which a feature was unsupported.
            if (runner.run(connection -> tryRead(connection, List.of(component))) instanceof Refusal(String reason)) {
                LOG.log(
                        Level.WARNING,
                        "The database does not report the value '" + component.name() + "', so a starting generator"
                                + " may not detect a restore or a failover until a running one has. " + reason);
            } else {
                offered.add(component);
            }
        }
        components = List.copyOf(offered);
        return runner.run(connection -> readComponents(connection, offered));
    }

    /** On PostgreSQL, a table's file has the table's oid until TRUNCATE or a rewrite replaces it. */
    boolean wasEmptied(Connection connection) throws SQLException {
        return table.dialect == SqlDialect.POSTGRESQL
                && !Statements.queryStrings(
                                connection,
                                "SELECT c.oid" + source + " AND c.relfilenode NOT IN (0, c.oid)",
                                Objects.requireNonNull(table.schema))
                        .isEmpty();
    }

    private ReadResult tryRead(Connection connection, List<Component> selected) throws SQLException {
        try {
            return new Values(readComponents(connection, selected));
        } catch (SQLException e) {
            if (!SqlDialect.isUnsupported(e)) {
                throw e;
            }
            return new Refusal(String.valueOf(e.getMessage()));
        }
    }

    private Map<String, String> readComponents(Connection connection, List<Component> selected) throws SQLException {
        List<Map<String, String>> rows = queryComponents(connection, selected);
        if (rows.isEmpty()) {
            // Creates a missing table, so that the first header has the table's values.
            table.runCreatingIfMissing(
                    connection,
                    _ -> Statements.queryStrings(connection, "SELECT MIN(namespace) FROM " + table.qualifiedName));
            rows = queryComponents(connection, selected);
        }
        return rows.isEmpty() ? Map.of() : rows.getFirst();
    }

    private List<Map<String, String>> queryComponents(Connection connection, List<Component> selected)
            throws SQLException {
        if (selected.isEmpty()) {
            return List.of(Map.of());
        }
        String query =
                selected.stream().map(Component::expression).collect(Collectors.joining(", ", "SELECT ", source));
        return Statements.queryRows(connection, query, List.of(Objects.requireNonNull(table.schema)), row -> {
            Map<String, String> values = new TreeMap<>();
            for (int i = 0; i < selected.size(); i++) {
                String value = row.getString(i + 1);
                if (value != null) {
                    values.put(selected.get(i).name(), value);
                }
            }
            return values;
        });
    }
}
