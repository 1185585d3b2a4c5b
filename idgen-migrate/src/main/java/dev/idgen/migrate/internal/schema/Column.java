package dev.idgen.migrate.internal.schema;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * A column of a type that can hold an id, or that can name the table to which another column refers.
 *
 * @param type the type as the server prints it
 * @param maxValue the highest integer that the column stores and compares exactly, at most {@link Long#MAX_VALUE}
 * @param wideType the SQL type that widen gives the column, or empty if a change of type would lose properties, as
 *     for a domain or a decimal
 * @param sequence the sequence that the column owns or that its default or a trigger uses
 */
public record Column(
        ColumnName id,
        String type,
        long maxValue,
        Kind kind,
        String wideType,
        Generation generation,
        @Nullable TableName sequence) {

    public static final String BIGINT = "bigint";

    /** The number of decimal digits of the highest id. */
    public static final int ID_DIGITS = 19;

    public enum Kind {
        INTEGER,
        OTHER_NUMBER,
        INTEGER_ARRAY,
        TEXT,
        ENUM
    }

    /** The generators that finish can remove and rollback can restore. */
    public enum Generation {
        NONE,
        SEQUENCE,
        IDENTITY_ALWAYS,
        IDENTITY_BY_DEFAULT,
        AUTO_INCREMENT
    }

    public TableName table() {
        return id.table();
    }

    public String name() {
        return id.name();
    }

    /** Whether the column is too small for a Snowflake id. */
    public boolean isNarrow() {
        return maxValue < Long.MAX_VALUE;
    }

    public boolean isNumeric() {
        return kind == Kind.INTEGER || kind == Kind.OTHER_NUMBER;
    }

    public boolean isGenerated() {
        return generation != Generation.NONE;
    }

    public static long maxValueForBits(int bits) {
        return bits >= 63 ? Long.MAX_VALUE : (1L << bits) - 1;
    }

    public static long maxValueForDigits(int digits) {
        return digits >= ID_DIGITS
                ? Long.MAX_VALUE
                : BigInteger.TEN.pow(Math.max(digits, 0)).longValue() - 1;
    }
}
