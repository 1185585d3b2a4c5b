package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.SequenceLimit;
import dev.idgen.migrate.internal.schema.TableName;
import dev.idgen.migrate.internal.schema.ValueExpression;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads the columns of MySQL or MariaDB, with the sequences and expressions that supply their values. */
final class MySqlColumnReader {
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);
    private static final int DOUBLE_BITS = 53;

    /** The default MAXVALUE of a MariaDB sequence. */
    private static final long UNLIMITED_SEQUENCE = Long.MAX_VALUE - 1;

    private final Session session;
    private final MySqlSyntax sql;
    private final Catalog catalog;

    MySqlColumnReader(Session session, MySqlSyntax sql, Catalog catalog) {
        this.session = session;
        this.sql = sql;
        this.catalog = catalog;
    }

    /** Adds the columns of the database {@code schemaLiteral} to the catalog. */
    void read(String schemaLiteral) {
        List<Column> columns = new ArrayList<>();
        session.forEachRow("""
                SELECT table_schema, table_name, column_name, column_type, data_type, numeric_precision, numeric_scale,
                    extra, generation_expression, column_default, character_maximum_length
                FROM information_schema.columns WHERE table_schema = %s AND (numeric_precision IS NOT NULL
                    OR data_type IN ('char', 'varchar', 'varbinary', 'tinytext', 'text', 'enum'))
                ORDER BY ordinal_position
                """.formatted(schemaLiteral), row -> {
            if (!isGeneratedInvisibleKey(row)) {
                Column column = readColumn(row);
                columns.add(column);
                if (column.isNumeric()) {
                    readExpression(column, row);
                }
            }
        });
        columns.forEach(catalog::addColumn);
        columns.forEach(this::readSequenceLimit);
    }

    /** MySQL adds this column to a table without a primary key. No application supplies or reads it. */
    private static boolean isGeneratedInvisibleKey(ResultSet row) throws SQLException {
        return row.getString("column_name").equals("my_row_id")
                && row.getString("extra").matches("auto_increment.*INVISIBLE");
    }

    private static Column readColumn(ResultSet row) throws SQLException {
        ColumnName name = Session.readColumnName(row, 1);
        String type = row.getString("column_type");
        String dataType = row.getString("data_type");
        if (row.getString("numeric_precision") == null) {
            // The server compares text with a BIGINT as DOUBLE, so text of any length is too narrow.
            long maxValue = Math.min(
                    Column.maxValueForDigits(row.getInt("character_maximum_length")),
                    Column.maxValueForBits(DOUBLE_BITS));
            return dataType.equals("enum")
                    ? new Column(name, type, maxValue, Column.Kind.ENUM, "", Column.Generation.NONE, null)
                    : new Column(name, type, maxValue, Column.Kind.TEXT, Column.BIGINT, Column.Generation.NONE, null);
        }
        Integer bits = INTEGER_BITS.get(dataType);
        int precision = row.getInt("numeric_precision");
        long maxValue = switch (dataType) {
            case "float" -> Column.maxValueForBits(24);
            case "double" -> Column.maxValueForBits(DOUBLE_BITS);
            case "bit" -> Column.maxValueForBits(precision);
            default ->
                bits == null
                        ? Column.maxValueForDigits(precision - row.getInt("numeric_scale"))
                        : Column.maxValueForBits(type.contains("unsigned") ? bits : bits - 1);
        };
        return new Column(
                name,
                type,
                maxValue,
                bits == null ? Column.Kind.OTHER_NUMBER : Column.Kind.INTEGER,
                bits == null || type.contains("zerofill") ? "" : Column.BIGINT,
                row.getString("extra").contains("auto_increment")
                        ? Column.Generation.AUTO_INCREMENT
                        : Column.Generation.NONE,
                parseSequence(Objects.toString(row.getString("column_default"), "")));
    }

    /** MariaDB prints the default as {@code nextval(`shop`.`ids`)}. */
    private static @Nullable TableName parseSequence(String defaultExpression) {
        List<String> names = MySqlTable.parseQuotedNames(defaultExpression);
        return defaultExpression.contains("nextval(") && names.size() == 2
                ? new TableName(names.getFirst(), names.getLast())
                : null;
    }

    private void readExpression(Column column, ResultSet row) throws SQLException {
        String generation = Objects.toString(row.getString("generation_expression"), "");
        String defaultExpression = Objects.toString(row.getString("column_default"), "");
        if (!generation.isEmpty()) {
            catalog.addValueExpression(column.id(), new ValueExpression(generation, true));
        } else if (defaultExpression.contains("(")) {
            catalog.addValueExpression(column.id(), new ValueExpression(defaultExpression, false));
        }
        if (column.isNarrow()) {
            addColumnWarnings(
                    catalog,
                    generation,
                    column.table(),
                    "feeds the generated column " + column.name() + ", which is " + column.type() + ".");
        }
    }

    private void readSequenceLimit(Column column) {
        TableName sequence = column.sequence();
        if (sequence != null) {
            session.forEachRow(
                    "SELECT maximum_value FROM " + sql.quoteTable(sequence)
                            + " WHERE increment >= 0 AND maximum_value < " + UNLIMITED_SEQUENCE,
                    row -> catalog.addSequenceLimit(column.id(), new SequenceLimit(row.getLong(1), false)));
        }
    }

    /** Adds {@code warning} to each column of {@code table} that {@code expression} uses. */
    static void addColumnWarnings(Catalog catalog, @Nullable String expression, TableName table, String warning) {
        if (expression != null) {
            MySqlTable.parseQuotedNames(expression).forEach(name -> catalog.addWarning(table.column(name), warning));
        }
    }
}
