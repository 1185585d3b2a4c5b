package dev.idgen.internal.util;

import dev.idgen.StoreFailureException;
import java.sql.SQLException;

/** Translates a JDBC exception without exposing the database password. */
public final class SqlFailures {
    private SqlFailures() {}

    /** Appends the driver's message and the SQL state to {@code problem}. Drops a cause that may contain a password. */
    public static StoreFailureException translate(String problem, String remedy, SQLException failure) {
        return new StoreFailureException(
                problem + ": " + Passwords.redactDriverMessage(failure) + " (SQL state " + failure.getSQLState() + ").",
                remedy,
                Passwords.mayContainPassword(failure) ? null : failure);
    }
}
