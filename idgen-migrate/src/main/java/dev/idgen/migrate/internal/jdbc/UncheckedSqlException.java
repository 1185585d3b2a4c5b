package dev.idgen.migrate.internal.jdbc;

import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;

/** An unchecked {@link SQLException}, with the statement that caused it. */
public final class UncheckedSqlException extends RuntimeException {
    private static final long serialVersionUID = 1;
    private static final int MAX_SQL_LENGTH = 300;

    private final int errorCode;
    private final String sqlState;

    UncheckedSqlException(String sql, SQLException cause) {
        super(
                cause.getMessage() + "\n  in: "
                        + (sql.length() > MAX_SQL_LENGTH ? sql.substring(0, MAX_SQL_LENGTH) + " ..." : sql),
                cause);
        this.errorCode = cause.getErrorCode();
        this.sqlState = String.valueOf(cause.getSQLState());
    }

    /** Whether the vendor error code is one of {@code errorCodes}. */
    public boolean hasErrorCode(int... errorCodes) {
        return Arrays.stream(errorCodes).anyMatch(candidate -> candidate == errorCode);
    }

    public boolean hasSqlState(String... sqlStates) {
        return List.of(sqlStates).contains(sqlState);
    }
}
