package dev.idgen.migrate.internal.database.h2;

import static java.util.Objects.requireNonNull;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Reads H2's information schema. Routines are not read, because they are Java code. */
final class H2CatalogReader {
    private final Session session;

    H2CatalogReader(Session session) {
        this.session = session;
    }

    Catalog read(String defaultSchema) {
        Catalog catalog = new Catalog(defaultSchema);
        session.forEachRow(
                "SELECT TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_TYPE = 'BASE TABLE'"
                        + " AND UPPER(TABLE_SCHEMA) NOT IN ('INFORMATION_SCHEMA', 'PG_CATALOG')",
                row -> catalog.addTable(Session.readTableName(row, 1)));
        new H2ColumnReader(session, catalog).read();
        session.forEachRow(
                "SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME FROM INFORMATION_SCHEMA.INDEX_COLUMNS WHERE ORDINAL_POSITION = 1",
                row -> catalog.addIndexedColumn(Session.readColumnName(row, 1)));
        readConstraints(catalog);
        return catalog;
    }

    List<SqlText> readQueries() {
        return session.query(
                """
                SELECT 'view ' || TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE VIEW_DEFINITION IS NOT NULL
                UNION ALL SELECT NULL, SQL_STATEMENT FROM INFORMATION_SCHEMA.QUERY_STATISTICS
                """,
                row -> new SqlText(Objects.toString(row.getString(1), SqlText.STATISTICS_ORIGIN), row.getString(2)));
    }

    /** Joins in Java, because H2 rebuilds an information schema table for each row of a SQL join. */
    private void readConstraints(Catalog catalog) {
        Map<TableName, List<ColumnName>> columns = new HashMap<>();
        Map<TableName, List<Integer>> positions = new HashMap<>();
        session.forEachRow("""
                SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, POSITION_IN_UNIQUE_CONSTRAINT
                FROM INFORMATION_SCHEMA.KEY_COLUMN_USAGE ORDER BY ORDINAL_POSITION
                """, row -> {
            Catalog.appendValue(columns, Session.readTableName(row, 1), Session.readColumnName(row, 3));
            Catalog.appendValue(positions, Session.readTableName(row, 1), row.getInt(6));
        });
        session.forEachRow(
                "SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS WHERE CONSTRAINT_TYPE = 'PRIMARY KEY'",
                row -> columns.getOrDefault(Session.readTableName(row, 1), List.of())
                        .forEach(catalog::addToPrimaryKey));
        session.forEachRow("""
                SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, UNIQUE_CONSTRAINT_SCHEMA, UNIQUE_CONSTRAINT_NAME
                FROM INFORMATION_SCHEMA.REFERENTIAL_CONSTRAINTS ORDER BY 1, 2
                """, row -> {
            List<ColumnName> childColumns = requireNonNull(columns.get(Session.readTableName(row, 1)));
            List<ColumnName> parentColumns = requireNonNull(columns.get(Session.readTableName(row, 3)));
            catalog.addForeignKey(new ForeignKey(
                    row.getString(2),
                    childColumns.getFirst().table(),
                    childColumns.stream().map(ColumnName::name).toList(),
                    parentColumns.getFirst().table(),
                    requireNonNull(positions.get(Session.readTableName(row, 1))).stream()
                            .map(i -> parentColumns.get(i - 1).name())
                            .toList(),
                    "",
                    ""));
        });
    }
}
