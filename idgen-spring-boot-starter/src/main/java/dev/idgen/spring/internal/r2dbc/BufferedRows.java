package dev.idgen.spring.internal.r2dbc;

import io.r2dbc.spi.ColumnMetadata;
import io.r2dbc.spi.Row;
import io.r2dbc.spi.RowMetadata;
import java.math.BigDecimal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The rows of a query, copied because R2DBC releases each row after its callback. */
final class BufferedRows {
    record BufferedRow(List<String> columnNames, List<@Nullable Object> values) {
        static BufferedRow copyOf(Row row, RowMetadata metadata) {
            BufferedRow copy = new BufferedRow(new ArrayList<>(), new ArrayList<>());
            for (ColumnMetadata column : metadata.getColumnMetadatas()) {
                copy.values().add(row.get(copy.columnNames().size()));
                copy.columnNames().add(column.getName().toLowerCase(Locale.ROOT));
            }
            return copy;
        }
    }

    private final List<BufferedRow> rows;
    private int rowIndex = -1;
    private boolean lastValueWasNull;

    private BufferedRows(List<BufferedRow> rows) {
        this.rows = rows;
    }

    static ResultSet createResultSet(List<BufferedRow> rows) {
        return JdbcProxies.createProxy(ResultSet.class, new BufferedRows(rows)::invokeMethod);
    }

    private @Nullable Object invokeMethod(String name, List<Object> arguments) throws SQLException {
        return switch (name) {
            case "next" -> ++rowIndex < rows.size();
            case "getObject" -> getValue(arguments.getFirst());
            case "getString" -> getText(arguments.getFirst());
            case "getLong" -> getNumber(arguments.getFirst()).longValueExact();
            case "getInt" -> getNumber(arguments.getFirst()).intValueExact();
            case "wasNull" -> lastValueWasNull;
            case "close" -> null;
            default -> throw JdbcProxies.createUnsupportedException(name);
        };
    }

    private BigDecimal getNumber(Object column) {
        String text = getText(column);
        return text == null ? BigDecimal.ZERO : new BigDecimal(text);
    }

    private @Nullable String getText(Object column) {
        return switch (getValue(column)) {
            case null -> null;
            case BigDecimal number -> number.toPlainString();
            case Object value -> value.toString();
        };
    }

    /** @param column a name, or an index that starts at 1 */
    private @Nullable Object getValue(Object column) {
        BufferedRow row = rows.get(rowIndex);
        int index = column instanceof Integer position
                ? position - 1
                : row.columnNames().indexOf(column.toString().toLowerCase(Locale.ROOT));
        Object value = row.values().get(index);
        lastValueWasNull = value == null;
        return value;
    }
}
