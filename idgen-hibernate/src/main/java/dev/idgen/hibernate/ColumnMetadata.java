package dev.idgen.hibernate;

import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.Locale;

/**
 * The driver's metadata of one id column, valid while its result set is open. Values are read on demand, because some cost
 * a catalog query on PostgreSQL.
 *
 * @param index the column's index in the result set, starting at 1
 */
record ColumnMetadata(IdColumn column, ResultSetMetaData resultSetMetadata, int index) {
    /** The number of decimal digits of {@link Long#MAX_VALUE}. */
    static final int MAX_ID_DIGITS = 19;

    boolean isTooNarrow() throws SQLException {
        int precision = resultSetMetadata.getPrecision(index);
        return switch (resultSetMetadata.getColumnType(index)) {
            case Types.TINYINT, Types.SMALLINT, Types.INTEGER, Types.REAL, Types.FLOAT, Types.DOUBLE -> true;
            // MariaDB's driver reports INT UNSIGNED as Types.BIGINT, and a precision of 11 for BIGINT(11).
            case Types.BIGINT ->
                precision < MAX_ID_DIGITS
                        && !getTypeName().toUpperCase(Locale.ROOT).contains("BIG");
            case Types.NUMERIC, Types.DECIMAL ->
                precision > 0 && precision - resultSetMetadata.getScale(index) < MAX_ID_DIGITS;
            case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR -> precision > 0 && precision < MAX_ID_DIGITS;
            default -> false;
        };
    }

    /** Returns the type as in DDL, such as {@code DECIMAL(20, 2)}. */
    String formatType() throws SQLException {
        int precision = resultSetMetadata.getPrecision(index);
        return getTypeName()
                + switch (resultSetMetadata.getColumnType(index)) {
                    case Types.NUMERIC, Types.DECIMAL ->
                        "(" + precision + ", " + resultSetMetadata.getScale(index) + ")";
                    case Types.CHAR, Types.VARCHAR, Types.NCHAR, Types.NVARCHAR -> "(" + precision + ")";
                    default -> "";
                };
    }

    private String getTypeName() throws SQLException {
        return resultSetMetadata.getColumnTypeName(index);
    }

    boolean isAutoIncrement() throws SQLException {
        return resultSetMetadata.isAutoIncrement(index);
    }

    QualifiedName getQualifiedName() throws SQLException {
        return new QualifiedName(
                resultSetMetadata.getCatalogName(index),
                resultSetMetadata.getSchemaName(index),
                resultSetMetadata.getTableName(index),
                resultSetMetadata.getColumnName(index));
    }

    /** A column's name as the database catalog stores it: unquoted, and in the stored case. */
    record QualifiedName(String catalog, String schema, String table, String column) {}
}
