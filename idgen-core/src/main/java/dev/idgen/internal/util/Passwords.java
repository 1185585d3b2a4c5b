package dev.idgen.internal.util;

import java.util.regex.Pattern;

/** Removes passwords from text that is about to be logged or printed. */
public final class Passwords {
    /** Matches {@code password=secret}, {@code 'password', 'secret'} and {@code //user:secret@}. */
    private static final Pattern PASSWORD =
            Pattern.compile("(?i)((?:password|pwd)\\w*(?:=|', '))[^&;'\\s]*|(//[^/:@\\s]*:)[^@\\s]*(?=@)");

    /**
     * Matches to the end of the message, because a password may contain any character. The MariaDB driver reports the
     * password of {@code //user:password@host} as a port.
     */
    private static final Pattern QUOTED_URL = Pattern.compile("(?s)(jdbc:(?:\\w+:)?|Incorrect port value).*");

    private Passwords() {}

    /** Replaces each password parameter, and each password in a URL, with {@code ***}. Suits any text. */
    public static String redact(String text) {
        return PASSWORD.matcher(text).replaceAll("$1$2***");
    }

    /**
     * Returns the message of a JDBC driver's exception, redacted and truncated where it starts to quote the URL. Do not
     * keep the exception as a cause if {@link #mayContainPassword} is true.
     */
    public static String redactDriverMessage(Throwable failure) {
        return redact(QUOTED_URL.matcher(String.valueOf(failure.getMessage())).replaceFirst("$1..."));
    }

    /** Whether the message of the exception, or of any of its causes, needs redaction. */
    public static boolean mayContainPassword(Throwable failure) {
        Throwable cause = failure.getCause();
        return !redactDriverMessage(failure).equals(String.valueOf(failure.getMessage()))
                || (cause != null && mayContainPassword(cause));
    }

    /** Removes {@code user:password@} from a single URL, whichever characters the password contains. */
    public static String removeUserInfo(String url) {
        return url.replaceFirst("(?s)//.*@", "//");
    }
}
