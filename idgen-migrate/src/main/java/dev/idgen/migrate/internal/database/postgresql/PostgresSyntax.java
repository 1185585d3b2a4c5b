package dev.idgen.migrate.internal.database.postgresql;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.Collection;
import java.util.List;

/** PostgreSQL's literals, and the SQL fragments that several classes of this package use. */
public final class PostgresSyntax extends SqlSyntax {
    PostgresSyntax(String defaultSchema) {
        super(defaultSchema);
    }

    @Override
    public String quoteTableWithoutChildren(TableName table) {
        return "ONLY " + quoteTable(table);
    }

    @Override
    public String quoteLiteral(String text) {
        return text.contains("\\") ? "E" + super.quoteLiteral(text.replace("\\", "\\\\")) : super.quoteLiteral(text);
    }

    @Override
    public String buildRaiseSequenceLimit(Column column) {
        return super.buildRaiseSequenceLimit(column) + " AS bigint";
    }

    /** Builds a condition that selects {@code column} in pg_attribute. */
    String buildAttributeCondition(Column column) {
        return "attrelid = " + formatOid(column.table()) + " AND attname = " + quoteLiteral(column.name());
    }

    String buildLockTables(List<TableName> tables) {
        return tables.stream().map(this::quoteTable).collect(joining(", ", "LOCK TABLE ", " IN ACCESS EXCLUSIVE MODE"));
    }

    public String formatOid(TableName relation) {
        return quoteLiteral(quoteTable(relation)) + "::regclass";
    }

    public String formatOids(Collection<TableName> relations) {
        return relations.stream().map(this::formatOid).collect(joining(", ", "(", ")"));
    }

    /** Builds an expression that is NULL if {@code relation} does not exist. */
    public String formatOptionalOid(TableName relation) {
        return "to_regclass(" + quoteLiteral(quoteTable(relation)) + ")";
    }

    /** Builds an array of the oids of those {@code relations} that exist. */
    public String formatOidArray(Collection<TableName> relations) {
        return relations.stream().map(this::formatOptionalOid).collect(joining(", ", "ARRAY[", "]::oid[]"));
    }

    /** Includes the default schema, for code that runs under another search path. */
    public String quoteQualified(TableName relation) {
        return quote(relation.schema()) + "." + quote(relation.name());
    }

    /** Renames a table, view, index or sequence within its schema. */
    public String buildRename(TableName relation, TableName newName) {
        return "ALTER TABLE " + quoteTable(relation) + " RENAME TO " + quote(newName.name());
    }

    String buildBigintClauses(List<Column> columns) {
        return columns.stream()
                .map(column -> "ALTER COLUMN " + quote(column.name()) + " TYPE " + column.wideType())
                .collect(joining(", "));
    }
}
