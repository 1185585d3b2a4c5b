package dev.idgen.hibernate;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Passwords;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.hibernate.engine.jdbc.connections.spi.JdbcConnectionAccess;
import org.hibernate.engine.spi.SessionFactoryImplementor;

/**
 * Fails the start-up if an id column is too narrow, and then runs the {@link AutoIncrementCheck}. Without this check the
 * first insert would fail, or MySQL outside strict mode would silently store 2147483647.
 */
final class SchemaCheck {
    private static final System.Logger LOG = System.getLogger(SchemaCheck.class.getName());

    private static final String SCHEMA_SCRIPT =
            "the script that creates the schema (schema.sql, or a Flyway or Liquibase migration)";
    private static final String SEEDED_DATABASE_ADVICE =
            " If the rows are only seed data, change " + SCHEMA_SCRIPT + " instead.";

    private interface ColumnVisitor {
        void visitColumn(ColumnMetadata metadata) throws SQLException;
    }

    private final Connection connection;
    private final Map<IdColumn, ColumnSource> mappedColumns;
    private final List<String> narrowColumnDescriptions = new ArrayList<>();
    private final Set<String> readableTables = new HashSet<>();

    private SchemaCheck(Connection connection, Map<IdColumn, ColumnSource> mappedColumns) {
        this.connection = connection;
        this.mappedColumns = mappedColumns;
    }

    /** Returns the checks that need the generator. */
    static List<SqlIdCheck> validateSchema(
            SessionFactoryImplementor factory, Map<IdColumn, ColumnSource> mappedColumns) {
        JdbcConnectionAccess connectionAccess = factory.getJdbcServices().getBootstrapJdbcConnectionAccess();
        try {
            Connection connection = connectionAccess.obtainConnection();
            try {
                DatabaseProduct product = DatabaseProduct.detectProduct(connection);
                new SchemaCheck(connection, mappedColumns).validateColumns(product);
                return SqlIdCheck.findChecks(connection, product, ColumnSource.selectGenerated(mappedColumns));
            } finally {
                try {
                    rollBackTransaction(connection);
                } finally {
                    connectionAccess.releaseConnection(connection);
                }
            }
        } catch (SQLException e) {
            // Hibernate can start while its database is down, and so can an application that leases on first use.
            LOG.log(
                    Level.WARNING,
                    "Skipped the check of the Snowflake id columns after a database error (SQL state " + e.getSQLState()
                            + ").");
        } catch (InvalidConfigurationException e) {
            throw e;
        } catch (RuntimeException e) {
            // A routing data source without a default target has no connection outside a tenant's request.
            LOG.log(
                    Level.WARNING,
                    "Skipped the check of the Snowflake id columns, because no connection is available at start-up: "
                            + Passwords.redact(e.toString()));
        }
        return List.of();
    }

    private void validateColumns(DatabaseProduct product) throws SQLException {
        if (product == DatabaseProduct.SQLITE) {
            return; // Its integer columns all have 64 bits, and its keys all accept an explicit value.
        }
        ForeignKeyFinder foreignKeyFinder = new ForeignKeyFinder(connection, product);
        AutoIncrementCheck autoIncrementCheck = new AutoIncrementCheck(connection, product);
        visitColumns(mappedColumns.keySet(), metadata -> {
            ColumnSource source = getSource(metadata.column());
            foreignKeyFinder.addReferencedColumn(metadata);
            checkWidth(metadata, source);
            if (source.generated()) {
                autoIncrementCheck.addColumn(metadata);
            }
        });
        if (narrowColumnDescriptions.isEmpty()) {
            Map<IdColumn, IdColumn> foreignKeys = foreignKeyFinder.findForeignKeys();
            visitColumns(
                    foreignKeys.keySet(),
                    metadata -> checkWidth(
                            metadata, getSource(Objects.requireNonNull(foreignKeys.get(metadata.column())))));
        }
        if (!narrowColumnDescriptions.isEmpty()) {
            throw new InvalidConfigurationException(
                    "Snowflake ids have up to " + ColumnMetadata.MAX_ID_DIGITS
                            + " digits, which do not fit in these columns:\n"
                            + String.join("\n", narrowColumnDescriptions) + "\n",
                    isFreshDatabase()
                            ? "Declare each of these columns as BIGINT in " + SCHEMA_SCRIPT + "."
                            : "Change each of these columns to BIGINT. `idgen-migrate widen` does that for a primary key"
                                    + " and all columns that reference it." + SEEDED_DATABASE_ADVICE);
        }
        if (autoIncrementCheck.hasUnsafeColumns()) {
            throw new InvalidConfigurationException(
                    autoIncrementCheck.describeProblem(),
                    isFreshDatabase()
                            ? "In " + SCHEMA_SCRIPT + ", " + autoIncrementCheck.describeScriptChange()
                            : autoIncrementCheck.describeGuardCommand() + SEEDED_DATABASE_ADVICE);
        }
    }

    /** Returns whether the database is in memory or the checked tables are empty, so that there are no rows to migrate. */
    private boolean isFreshDatabase() throws SQLException {
        if (String.valueOf(connection.getMetaData().getURL()).matches("jdbc:\\w+:mem(ory)?:.*")) {
            return true;
        }
        for (String table : readableTables) {
            try (Statement statement = connection.createStatement()) {
                statement.setMaxRows(1);
                try (ResultSet row = statement.executeQuery("SELECT 1 FROM " + table)) {
                    if (row.next()) {
                        return false;
                    }
                }
            }
        }
        return true;
    }

    private ColumnSource getSource(IdColumn mappedColumn) {
        return Objects.requireNonNull(mappedColumns.get(mappedColumn));
    }

    private void checkWidth(ColumnMetadata metadata, ColumnSource source) throws SQLException {
        if (metadata.isTooNarrow()) {
            narrowColumnDescriptions.add("  " + metadata.column() + ", " + metadata.formatType() + ", which holds "
                    + source.attributeName());
        }
    }

    /**
     * Reads the metadata of {@code columns} with one query per table that selects no rows. Unlike a catalog lookup, a
     * query resolves names exactly as Hibernate's own statements will.
     */
    private void visitColumns(Collection<IdColumn> columns, ColumnVisitor visitor) throws SQLException {
        Map<String, List<IdColumn>> columnsByTable = columns.stream()
                .collect(Collectors.groupingBy(IdColumn::table, LinkedHashMap::new, Collectors.toList()));
        for (Map.Entry<String, List<IdColumn>> entry : columnsByTable.entrySet()) {
            String table = entry.getKey();
            List<IdColumn> tableColumns = entry.getValue();
            String selectList = tableColumns.stream().map(IdColumn::name).collect(Collectors.joining(", "));
            try (Statement statement = connection.createStatement();
                    ResultSet emptyResult =
                            statement.executeQuery("SELECT " + selectList + " FROM " + table + " WHERE 1 = 0")) {
                readableTables.add(table);
                ResultSetMetaData resultSetMetadata = emptyResult.getMetaData();
                for (int i = 0; i < tableColumns.size(); i++) {
                    visitor.visitColumn(new ColumnMetadata(tableColumns.get(i), resultSetMetadata, i + 1));
                }
            } catch (SQLException e) {
                // The table may be created later, or this database user may lack the privilege to read it.
                LOG.log(Level.DEBUG, "Skipped the check of table " + table + ": " + e.getMessage());
                rollBackTransaction(connection);
            }
        }
    }

    private static void rollBackTransaction(Connection connection) throws SQLException {
        if (!connection.isClosed() && !connection.getAutoCommit()) {
            connection.rollback();
        }
    }
}
