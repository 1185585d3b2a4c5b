package dev.idgen.migrate.internal.database.h2;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.SequenceLimit;
import dev.idgen.migrate.internal.schema.TableName;
import dev.idgen.migrate.internal.schema.ValueExpression;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads H2's columns, with the sequences and expressions that supply their values. */
final class H2ColumnReader {
    private static final String NEXT_VALUE = "NEXT VALUE FOR ";

    private final Session session;
    private final Catalog catalog;
    private final Map<TableName, Long> sequenceLimits = new HashMap<>();

    /** The bits of the elements of each integer array, by table and type identifier. */
    private final Map<ColumnName, Integer> elementBits = new HashMap<>();

    H2ColumnReader(Session session, Catalog catalog) {
        this.session = session;
        this.catalog = catalog;
    }

    void read() {
        // H2 cannot change the type of a sequence, so only a limit below that of the type can be raised.
        session.forEachRow("""
                SELECT SEQUENCE_SCHEMA, SEQUENCE_NAME, MAXIMUM_VALUE FROM INFORMATION_SCHEMA.SEQUENCES
                WHERE INCREMENT > 0 AND MAXIMUM_VALUE < 9223372036854775807 AND NUMERIC_PRECISION = 64
                """, row -> sequenceLimits.put(Session.readTableName(row, 1), row.getLong(3)));
        session.forEachRow("""
                SELECT OBJECT_SCHEMA, OBJECT_NAME, COLLECTION_TYPE_IDENTIFIER, NUMERIC_PRECISION
                FROM INFORMATION_SCHEMA.ELEMENT_TYPES WHERE OBJECT_TYPE = 'TABLE' AND UPPER(DATA_TYPE) LIKE '%INT%'
                    AND NUMERIC_PRECISION_RADIX = 2
                """, row -> elementBits.put(Session.readColumnName(row, 1), row.getInt(4)));
        session.forEachRow("""
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, DATA_TYPE, NUMERIC_PRECISION, NUMERIC_PRECISION_RADIX,
                    NUMERIC_SCALE, DOMAIN_NAME, IDENTITY_GENERATION, IDENTITY_INCREMENT, IDENTITY_MAXIMUM, COLUMN_DEFAULT,
                    GENERATION_EXPRESSION, CHARACTER_MAXIMUM_LENGTH, DTD_IDENTIFIER, MAXIMUM_CARDINALITY
                FROM INFORMATION_SCHEMA.COLUMNS ORDER BY ORDINAL_POSITION
                """, this::readColumn);
    }

    private void readColumn(ResultSet row) throws SQLException {
        String dataType = row.getString("DATA_TYPE").toUpperCase(Locale.ROOT);
        Integer arrayBits = elementBits.get(Session.readTableName(row, 1).column(row.getString("DTD_IDENTIFIER")));
        if (row.getString("NUMERIC_PRECISION") != null) {
            int precision = row.getInt("NUMERIC_PRECISION");
            long maxValue = row.getInt("NUMERIC_PRECISION_RADIX") == 2
                    ? Column.maxValueForBits(precision - 1)
                    : Column.maxValueForDigits(precision - row.getInt("NUMERIC_SCALE"));
            boolean integer = dataType.contains("INT");
            addColumn(row, integer ? Column.Kind.INTEGER : Column.Kind.OTHER_NUMBER, maxValue, integer ? "BIGINT" : "");
        } else if (arrayBits != null) {
            String wideType = "BIGINT ARRAY[" + row.getInt("MAXIMUM_CARDINALITY") + "]";
            addColumn(row, Column.Kind.INTEGER_ARRAY, Column.maxValueForBits(arrayBits - 1), wideType);
        } else if (dataType.contains("CHAR")) {
            long maxValue =
                    Column.maxValueForDigits(Math.clamp(row.getLong("CHARACTER_MAXIMUM_LENGTH"), 0, Column.ID_DIGITS));
            addColumn(row, Column.Kind.TEXT, maxValue, dataType + "(" + Column.ID_DIGITS + ")");
        } else if (dataType.equals("ENUM")) {
            addColumn(row, Column.Kind.ENUM, 0, "");
        }
    }

    private void addColumn(ResultSet row, Column.Kind kind, long maxValue, String wideType) throws SQLException {
        String domain = row.getString("DOMAIN_NAME");
        String defaultExpression = Objects.toString(row.getString("COLUMN_DEFAULT"), "");
        TableName sequence = parseSequence(defaultExpression);
        Column column = new Column(
                Session.readColumnName(row, 1),
                domain != null ? domain : row.getString("DATA_TYPE"),
                maxValue,
                kind,
                domain != null ? "" : wideType,
                switch (Objects.toString(row.getString("IDENTITY_GENERATION"), "")) {
                    case "ALWAYS" -> Column.Generation.IDENTITY_ALWAYS;
                    case "BY DEFAULT" -> Column.Generation.IDENTITY_BY_DEFAULT;
                    default -> Column.Generation.NONE;
                },
                sequence);
        catalog.addColumn(column);
        String generation = row.getString("GENERATION_EXPRESSION");
        if (generation != null) {
            catalog.addValueExpression(column.id(), new ValueExpression(generation, true));
        } else if (defaultExpression.contains(NEXT_VALUE) || defaultExpression.contains("(")) {
            catalog.addValueExpression(column.id(), new ValueExpression(defaultExpression, false));
        }
        long limit = row.getLong("IDENTITY_INCREMENT") > 0
                ? row.getLong("IDENTITY_MAXIMUM")
                : sequenceLimits.getOrDefault(sequence, Long.MAX_VALUE);
        if (limit < Long.MAX_VALUE) {
            catalog.addSequenceLimit(column.id(), new SequenceLimit(limit, column.isGenerated() && column.isNarrow()));
        }
    }

    private static @Nullable TableName parseSequence(String defaultExpression) {
        List<String> names = defaultExpression.startsWith(NEXT_VALUE)
                ? Identifiers.splitQualifiedName(defaultExpression.substring(NEXT_VALUE.length()))
                : List.of();
        return names.size() == 2 ? new TableName(names.getFirst(), names.getLast()) : null;
    }
}
