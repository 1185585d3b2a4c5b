package dev.idgen.jdbc;

import dev.idgen.jdbc.Statements.SqlFunction;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL that differs between databases. Each string is one statement, because SQL firewalls reject several. */
enum SqlDialect {
    POSTGRESQL,
    MYSQL,
    MARIADB,
    H2,
    HSQLDB,
    DERBY,
    SQLITE,
    SQL_SERVER,
    ORACLE,
    OTHER;

    static SqlDialect of(Connection connection) throws SQLException {
        DatabaseMetaData metaData = connection.getMetaData();
        return switch (metaData.getDatabaseProductName()) {
            case "PostgreSQL" -> POSTGRESQL;
            // Either driver can connect to either server.
            case "MySQL", "MariaDB" -> metaData.getDatabaseProductVersion().contains("MariaDB") ? MARIADB : MYSQL;
            case "H2" -> H2;
            case "HSQL Database Engine" -> HSQLDB;
            case "Apache Derby" -> DERBY;
            case "SQLite" -> SQLITE;
            case "Microsoft SQL Server" -> SQL_SERVER;
            case "Oracle" -> ORACLE;
            default -> OTHER;
        };
    }

    static boolean isInMemory(Connection connection) throws SQLException {
        String url = String.valueOf(connection.getMetaData().getURL());
        return Stream.of("jdbc:h2:mem:", "jdbc:hsqldb:mem:", "jdbc:derby:memory:", "jdbc:sqlite::memory:")
                .anyMatch(url::startsWith);
    }

    /** Returns Unix milliseconds that the server computes, independently of any time zone. */
    OptionalLong queryTime(Connection connection) throws SQLException {
        String query = switch (this) {
            case POSTGRESQL -> "SELECT FLOOR(EXTRACT(EPOCH FROM clock_timestamp()) * 1000)";
            case MYSQL, MARIADB ->
                "SELECT TIMESTAMPDIFF(MICROSECOND, '1970-01-01 00:00:00', UTC_TIMESTAMP(6)) DIV 1000";
            case H2 -> "SELECT CURRENT_TIMESTAMP"; // Druid's wall filter cannot parse H2's EXTRACT(EPOCH ...).
            default -> null;
        };
        if (query == null) {
            return OptionalLong.empty();
        }
        SqlFunction<ResultSet, Long> rowMapper = this == H2
                ? row -> row.getObject(1, OffsetDateTime.class).toInstant().toEpochMilli()
                : row -> row.getLong(1);
        return OptionalLong.of(
                Statements.queryRows(connection, query, List.of(), rowMapper).getFirst());
    }

    /** The query returns the unquoted schema in which this connection finds the table, or else would create it. */
    @Nullable
    String getSchemaQuery() {
        return switch (this) {
            case POSTGRESQL ->
                "SELECT COALESCE((SELECT n.nspname FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " WHERE c.oid = to_regclass('idgen_lease')), current_schema())";
            case MYSQL, MARIADB -> "SELECT DATABASE()";
            case H2 -> "SELECT CURRENT_SCHEMA";
            case HSQLDB -> "VALUES CURRENT_SCHEMA";
            case DERBY -> "VALUES CURRENT SCHEMA";
            default -> null;
        };
    }

    /** The query has the schema as its parameter, and returns a row for each unique index of the table. */
    @Nullable
    String getUniqueIndexQuery(String qualifiedTableName) {
        return switch (this) {
            // The subquery waits for a table lock under the query timeout, which the following write does not have.
            case POSTGRESQL ->
                "SELECT (SELECT MIN(namespace) FROM " + qualifiedTableName + ") FROM pg_index i"
                        + " JOIN pg_class c ON c.oid = i.indrelid JOIN pg_namespace n ON n.oid = c.relnamespace"
                        + " WHERE n.nspname = ? AND c.relname = 'idgen_lease' AND i.indisunique AND i.indisvalid";
            case MYSQL, MARIADB ->
                "SELECT index_name FROM information_schema.statistics WHERE table_schema = ?"
                        + " AND table_name = 'idgen_lease' AND column_name = 'worker' AND non_unique = 0";
            case H2 ->
                "SELECT INDEX_NAME FROM INFORMATION_SCHEMA.INDEXES WHERE TABLE_SCHEMA = ?"
                        + " AND TABLE_NAME IN ('IDGEN_LEASE', 'idgen_lease') AND INDEX_TYPE_NAME <> 'INDEX'";
            default -> null;
        };
    }

    /** Returns the CREATE TABLE statement of the shipped DDL file. */
    String readDdl() {
        String fileName = switch (this) {
            case SQL_SERVER -> "lease-table-sqlserver.sql";
            case ORACLE -> "lease-table-oracle.sql";
            default -> "lease-table.sql";
        };
        try (InputStream file = Objects.requireNonNull(SqlDialect.class.getResourceAsStream(fileName), fileName)) {
            String text = new String(file.readAllBytes(), StandardCharsets.UTF_8);
            String ddl = text.substring(text.indexOf("CREATE TABLE"), text.lastIndexOf(';'));
            return this == DERBY || this == OTHER ? ddl.replace(" IF NOT EXISTS", "") : ddl;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    boolean isMissingTable(SQLException e) {
        return switch (this) {
            case POSTGRESQL -> hasState(e, "42P01", "3F000");
            case DERBY -> hasState(e, "42X05", "42Y07");
            case HSQLDB -> hasState(e, "42501"); // Also reported for a missing privilege.
            case SQLITE -> String.valueOf(e.getMessage()).contains("no such table");
            case ORACLE -> e.getErrorCode() == 942;
            default -> hasState(e, "42S02", "42S03", "42S04", "S0002", "42P01");
        };
    }

    boolean isAccessDenied(SQLException e) {
        return switch (this) {
            case MYSQL, MARIADB -> e.getErrorCode() == 1142; // Also reported for a missing table.
            case H2 -> hasState(e, "90096");
            case DERBY -> hasState(e, "42500", "42502");
            case HSQLDB -> false;
            default -> hasState(e, "42501");
        };
    }

    /** Whether the write was rolled back because of a duplicate key, a deadlock or a serialization failure. */
    boolean isWriteConflict(SQLException e) {
        // SQLite has no SQL states. Error 19 is SQLITE_CONSTRAINT.
        return this == SQLITE ? e.getErrorCode() == 19 : hasState(e, "23000", "23505", "40001");
    }

    /** Whether the statement failed for a reason that a restore or another transaction causes temporarily. */
    boolean isBusy(SQLException e) {
        return switch (this) {
            case POSTGRESQL -> hasState(e, "42P10", "55P03"); // No key for ON CONFLICT, and lock_timeout.
            case SQLITE -> e.getErrorCode() == 5 || e.getErrorCode() == 6; // SQLITE_BUSY and SQLITE_LOCKED.
            default -> false;
        };
    }

    /** Whether the server or Druid's wall filter refused the statement itself. The filter sets no SQL state. */
    static boolean isUnsupported(SQLException e) {
        return String.valueOf(e.getMessage()).startsWith("sql injection violation")
                || hasState(e, "42", "0A", "55000", "XX000", "90022", "90040")
                || (hasState(e, "HY000") && e.getErrorCode() == 1193); // MySQL's unknown system variable.
    }

    private static boolean hasState(SQLException e, String... prefixes) {
        return Stream.of(prefixes).anyMatch(String.valueOf(e.getSQLState())::startsWith);
    }
}
