package dev.idgen.migrate.internal.database;

import static java.util.stream.Collectors.joining;

import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.Collection;

/** Quotes and qualifies names as standard SQL does. A database overrides what differs. It runs no SQL. */
public class SqlSyntax {
    private final String defaultSchema;

    public SqlSyntax(String defaultSchema) {
        this.defaultSchema = defaultSchema;
    }

    public String getDefaultSchema() {
        return defaultSchema;
    }

    public boolean isInDefaultSchema(TableName table) {
        return table.schema().equals(defaultSchema);
    }

    public String quote(String identifier) {
        return '"' + identifier.replace("\"", "\"\"") + '"';
    }

    public String quote(Collection<String> identifiers) {
        return identifiers.stream().map(this::quote).collect(joining(", "));
    }

    public String quoteLiteral(String text) {
        return "'" + text.replace("'", "''") + "'";
    }

    /** Omits the default schema, so that a migration file also runs where that schema has another name. */
    public String quoteTable(TableName table) {
        return (isInDefaultSchema(table) ? "" : quote(table.schema()) + ".") + quote(table.name());
    }

    /** Names {@code table} for a FROM clause that excludes the rows of its partitions and inheriting tables. */
    public String quoteTableWithoutChildren(TableName table) {
        return quoteTable(table);
    }

    public String alterColumn(Column column) {
        return "ALTER TABLE " + quoteTable(column.table()) + " ALTER COLUMN " + quote(column.name());
    }

    /** Builds the statement that lets the sequence or identity of {@code column} count to the maximum of BIGINT. */
    public String buildRaiseSequenceLimit(Column column) {
        TableName sequence = column.sequence();
        return sequence == null
                ? alterColumn(column) + " SET MAXVALUE " + Long.MAX_VALUE
                : "ALTER SEQUENCE " + quoteTable(sequence) + " NO MAXVALUE";
    }

    /** Builds a query for the highest id below {@code bound}, or 0. */
    public String selectMaxIdBelow(Column column, long bound) {
        return "SELECT COALESCE(MAX(%1$s), 0) FROM %2$s WHERE %1$s < %3$s"
                .formatted(quote(column.name()), quoteTable(column.table()), bound);
    }

    /** Builds a query for the highest id below the range of Snowflake ids, or 0. */
    public String selectMaxLowId(Column column) {
        return selectMaxIdBelow(column, GuardConstants.LOW_IDS_END);
    }
}
