package dev.idgen.segment;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.internal.util.SqlFailures;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.function.LongSupplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.sql.DataSource;

/** Queries the maximum of a numeric column. */
final class ColumnMaximum implements LongSupplier {
    // Allows only identifiers, unquoted or quoted, to prevent SQL injection.
    private static final String IDENTIFIER = "(?:[\\p{L}_][\\p{L}\\p{N}_$]*|\"[^\"\\\\\\x00]+\"|`[^`\"\\x00;()]+`)";
    private static final Pattern QUALIFIED_COLUMN =
            Pattern.compile("((?:" + IDENTIFIER + "\\.)?" + IDENTIFIER + ")\\.(" + IDENTIFIER + ")");
    private static final int TIMEOUT_SECONDS = 60;

    private final DataSource dataSource;
    private final String column;
    private final String query;

    ColumnMaximum(DataSource dataSource, String column) {
        Matcher parts = QUALIFIED_COLUMN.matcher(column.strip());
        if (!parts.matches()) {
            throw new InvalidConfigurationException(
                    "'" + column + "' is not a valid column name.",
                    "In idgen.segment.start-above, write table.column or schema.table.column, with SQL quotes where needed.");
        }
        this.dataSource = dataSource;
        this.column = column;
        // Qualified, because MySQL would read an unqualified "name" as a string, and its maximum as 0.
        this.query = "SELECT MAX(t." + parts.group(2) + ") FROM " + parts.group(1) + " t";
    }

    @Override
    public long getAsLong() {
        try (Connection connection = dataSource.getConnection();
                Statement statement = connection.createStatement()) {
            int previousTimeout = statement.getQueryTimeout();
            statement.setQueryTimeout(TIMEOUT_SECONDS);
            try (ResultSet row = statement.executeQuery(query)) {
                // Strings are compared alphabetically, so their maximum may not be the highest number.
                Object maximum = row.next() ? row.getObject(1) : null;
                if (maximum != null && !(maximum instanceof Number)) {
                    throw new InvalidConfigurationException(
                            column + " is not a numeric column.",
                            "Set idgen.segment.start-above to its highest id instead.");
                }
                return maximum == null ? 0 : row.getLong(1);
            } finally {
                statement.setQueryTimeout(previousTimeout);
                if (!connection.getAutoCommit()) {
                    connection.rollback();
                }
            }
        } catch (SQLException e) {
            StoreFailureException failure = SqlFailures.translate(
                    "Reading the maximum of " + column + " failed", "Check idgen.segment.start-above.", e);
            // SQL state class 42 covers an unknown table or column and a missing privilege.
            throw String.valueOf(e.getSQLState()).startsWith("42")
                    ? new InvalidConfigurationException(failure.problem(), failure.remedy(), failure.getCause())
                    : failure;
        }
    }
}
