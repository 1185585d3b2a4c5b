package dev.idgen.spring.internal;

import java.math.BigInteger;
import java.util.regex.Pattern;

/** Parses an id from a request path. */
public final class IdParser {
    /** Stricter than {@link Long#parseLong}, which also accepts a sign and non-ASCII digits. */
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,64}");

    private IdParser() {}

    /**
     * Returns the id that {@code text} contains in decimal digits.
     *
     * @throws IllegalArgumentException if it contains none; the message is safe to send to the client
     */
    public static long parseId(String text) {
        String digits = text.strip();
        if (!DIGITS.matcher(digits).matches() || new BigInteger(digits).bitLength() >= Long.SIZE) {
            throw new IllegalArgumentException("'" + DisplayText.truncateInput(text)
                    + "' is not an id. Expected a decimal integer from 0 to " + Long.MAX_VALUE + ".");
        }
        return Long.parseLong(digits);
    }
}
