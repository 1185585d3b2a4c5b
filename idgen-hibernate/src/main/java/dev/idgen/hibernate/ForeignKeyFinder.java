package dev.idgen.hibernate;

import dev.idgen.hibernate.ColumnMetadata.QualifiedName;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the database's foreign keys that reference id columns, including those that are absent from the mapping. */
final class ForeignKeyFinder {
    // One query covers all tables, whereas the driver's getExportedKeys takes milliseconds per table. It omits a
    // foreign key that has the type of the column that it references.
    private static final String POSTGRESQL_FOREIGN_KEYS_QUERY = """
            SELECT input.ordinal, c.conrelid::regclass::text, quote_ident(child.attname)
            FROM unnest(?::text[], ?::text[]) WITH ORDINALITY AS input(table_name, column_name, ordinal)
            JOIN pg_constraint c ON c.contype = 'f' AND c.confrelid = to_regclass(input.table_name)
            JOIN pg_attribute parent ON parent.attrelid = c.confrelid AND parent.attname = (parse_ident(input.column_name))[1]
            JOIN pg_attribute child ON child.attrelid = c.conrelid
                AND child.attnum = c.conkey[array_position(c.confkey, parent.attnum)]
            WHERE child.atttypid <> parent.atttypid OR child.atttypmod <> parent.atttypmod""";

    private final Connection connection;
    private final DatabaseProduct product;
    private final List<IdColumn> postgresqlColumns = new ArrayList<>();
    private final Map<IdColumn, QualifiedName> otherColumns = new LinkedHashMap<>();

    ForeignKeyFinder(Connection connection, DatabaseProduct product) {
        this.connection = connection;
        this.product = product;
    }

    void addReferencedColumn(ColumnMetadata metadata) throws SQLException {
        switch (product) {
            case POSTGRESQL -> postgresqlColumns.add(metadata.column());
            case MYSQL -> {} // MySQL and MariaDB reject a foreign key between integer types of different widths.
            case H2, SQLITE, OTHER -> otherColumns.put(metadata.column(), metadata.getQualifiedName());
        }
    }

    /** Returns a map from each foreign key column to the added column that it references. */
    Map<IdColumn, IdColumn> findForeignKeys() throws SQLException {
        return postgresqlColumns.isEmpty() ? readExportedKeys() : queryPostgresqlCatalog();
    }

    private Map<IdColumn, IdColumn> queryPostgresqlCatalog() throws SQLException {
        Map<IdColumn, IdColumn> foreignKeys = new LinkedHashMap<>();
        try (PreparedStatement query = connection.prepareStatement(POSTGRESQL_FOREIGN_KEYS_QUERY)) {
            IdColumn.bindAsArrays(postgresqlColumns, query);
            try (ResultSet row = query.executeQuery()) {
                while (row.next()) {
                    foreignKeys.put(
                            new IdColumn(row.getString(2), row.getString(3)), postgresqlColumns.get(row.getInt(1) - 1));
                }
            }
        }
        return foreignKeys;
    }

    private Map<IdColumn, IdColumn> readExportedKeys() throws SQLException {
        Map<IdColumn, IdColumn> foreignKeys = new LinkedHashMap<>();
        DatabaseMetaData databaseMetadata = connection.getMetaData();
        for (Map.Entry<IdColumn, QualifiedName> referencedColumn : otherColumns.entrySet()) {
            QualifiedName name = referencedColumn.getValue();
            try (ResultSet row = databaseMetadata.getExportedKeys(name.catalog(), name.schema(), name.table())) {
                while (row.next()) {
                    if (row.getString("PKCOLUMN_NAME").equals(name.column())) {
                        String table = quoteName(row.getString("FKTABLE_SCHEM"), row.getString("FKTABLE_NAME"));
                        foreignKeys.put(
                                new IdColumn(table, quoteName(row.getString("FKCOLUMN_NAME"))),
                                referencedColumn.getKey());
                    }
                }
            }
        }
        return foreignKeys;
    }

    private String quoteName(String... identifiers) throws SQLException {
        String quote = connection.getMetaData().getIdentifierQuoteString();
        return Stream.of(identifiers)
                .filter(Objects::nonNull)
                .map(identifier -> quote + identifier.replace(quote, quote + quote) + quote)
                .collect(Collectors.joining("."));
    }
}
