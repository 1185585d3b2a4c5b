package dev.idgen.migrate.internal.execution;

import dev.idgen.migrate.internal.jdbc.Session;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/**
 * Another database session that a command is waiting for.
 *
 * @param transactionSeconds the age of its transaction
 * @param statement its current or latest statement, or empty if the server does not report one
 */
public record Blocker(long sessionId, String user, long transactionSeconds, String statement) {
    private static final int MAX_LISTED_BLOCKERS = 3;
    private static final int MAX_STATEMENT_LENGTH = 200;

    /** Reads the components from the first four columns, any of which may be NULL. */
    public static Blocker read(ResultSet row) throws SQLException {
        return new Blocker(
                Session.readLong(row, 1),
                Objects.requireNonNullElse(row.getString(2), "unknown"),
                Session.readLong(row, 3),
                Objects.requireNonNullElse(row.getString(4), ""));
    }

    /** Appends the first few {@code blockers} to the description of a wait. */
    public static String describeWait(String description, List<Blocker> blockers) {
        if (blockers.isEmpty()) {
            return description;
        }
        int omittedCount = blockers.size() - MAX_LISTED_BLOCKERS;
        return blockers.stream()
                .limit(MAX_LISTED_BLOCKERS)
                .map(Blocker::describe)
                .collect(Collectors.joining(
                        "; ",
                        description + ", blocked by ",
                        omittedCount > 0 ? "; and " + omittedCount + " more" : ""));
    }

    /** Omits the string literals of a statement that mentions a password. */
    private String describe() {
        String text = statement.replaceAll("[\\s\\p{Cntrl}]+", " ").strip();
        text = text.replaceFirst("(?i)(password|identified)([^'\"$]*)['\"$].*", "$1$2...");
        if (text.length() > MAX_STATEMENT_LENGTH) {
            text = text.substring(0, MAX_STATEMENT_LENGTH) + "...";
        }
        return "session %s of user %s (transaction open for %s s, %s)"
                .formatted(sessionId, user, transactionSeconds, text.isEmpty() ? "idle" : "statement: " + text);
    }
}
