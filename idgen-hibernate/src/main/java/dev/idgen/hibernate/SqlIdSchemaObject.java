package dev.idgen.hibernate;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.sql.MissingIdSql;
import dev.idgen.internal.sql.SqlIdInstaller;
import dev.idgen.internal.sql.SqlProduct;
import dev.idgen.internal.util.Settings;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.hibernate.boot.model.relational.AuxiliaryDatabaseObject;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.dialect.Dialect;
import org.hibernate.dialect.H2Dialect;
import org.hibernate.dialect.MySQLDialect;
import org.hibernate.dialect.PostgreSQLDialect;

/**
 * Adds {@code idgen_next_id()} to a schema that Hibernate generates, and makes it the default of each Snowflake column.
 * Hibernate runs these statements after it has created the tables, and before {@code import.sql}.
 */
final class SqlIdSchemaObject implements AuxiliaryDatabaseObject {
    private static final long serialVersionUID = 1;

    private final transient SqlIdInstaller installer;
    /** The mapping can be scanned only once the session factory exists. */
    private final transient Supplier<List<IdColumn>> generatedColumns;

    SqlIdSchemaObject(SqlIdInstaller installer, Supplier<List<IdColumn>> generatedColumns) {
        this.installer = installer;
        this.generatedColumns = generatedColumns;
    }

    @Override
    public String[] sqlCreateStrings(SqlStringGenerationContext context) {
        List<IdColumn> columns = generatedColumns.get();
        if (columns.isEmpty()) {
            return new String[0];
        }
        SqlProduct product = toProduct(context.getDialect());
        List<String> statements = new ArrayList<>(installer.buildStatements(product, false, List.of()));
        for (IdColumn column : columns) {
            if (product == SqlProduct.MYSQL) {
                // A table can have several Snowflake columns, and so several triggers.
                String trigger = MissingIdSql.TRIGGER_PREFIX
                        + Integer.toHexString(column.toString().hashCode());
                statements.add(
                        MissingIdSql.buildFillingTrigger(trigger, column.table(), column.name(), MissingIdSql.NEXT_ID));
                statements.add(MissingIdSql.buildSetPlaceholderDefault(column.table(), column.name()));
            } else {
                statements.add(MissingIdSql.buildSetDefault(column.table(), column.name()));
            }
        }
        return statements.toArray(String[]::new);
    }

    private static SqlProduct toProduct(Dialect dialect) {
        return switch (dialect) {
            case PostgreSQLDialect _ -> SqlProduct.POSTGRESQL;
            case MySQLDialect _ -> SqlProduct.MYSQL;
            case H2Dialect _ -> SqlProduct.H2;
            default ->
                throw new InvalidConfigurationException(
                        Settings.HIBERNATE_SQL_IDS + " is true, but "
                                + dialect.getClass().getSimpleName() + " has no id functions.",
                        "Use PostgreSQL, MySQL, MariaDB or H2, or remove the setting.");
        };
    }

    /** The counter must outlive the tables, like the leases, so that no id is issued twice. */
    @Override
    public String[] sqlDropStrings(SqlStringGenerationContext context) {
        return new String[0];
    }

    @Override
    public boolean appliesToDialect(Dialect dialect) {
        return true;
    }

    @Override
    public boolean beforeTablesOnCreation() {
        return false;
    }

    @Override
    public String getExportIdentifier() {
        return "idgen_sql_ids";
    }
}
