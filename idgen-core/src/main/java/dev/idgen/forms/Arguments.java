package dev.idgen.forms;

/** Validates the arguments of the id encoders, and quotes them in error messages. */
final class Arguments {
    private Arguments() {}

    static void requireNonNegativeId(long id) {
        if (id < 0) {
            throw new IllegalArgumentException(id + " is not an id: ids range from 0 to " + Long.MAX_VALUE + ".");
        }
    }

    /** Truncates untrusted text and replaces its control characters, because the message may be logged. */
    static String quote(String text) {
        String truncated = text.length() > 40 ? text.substring(0, 40) + "..." : text;
        return "'" + truncated.replaceAll("\\p{Cntrl}", "?") + "'";
    }
}
