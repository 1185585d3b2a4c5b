package dev.idgen.internal.store;

import dev.idgen.InvalidConfigurationException;
import java.util.Locale;

/** Restricts namespace names to the characters that every lease store accepts in a key. */
public final class Namespaces {
    private Namespaces() {}

    /** Strips whitespace, converts to lower case and validates the result. */
    public static String normalize(String namespace) {
        String name = namespace.strip().toLowerCase(Locale.ROOT);
        if (!name.matches("[a-z0-9][a-z0-9._-]{0,62}")) {
            throw new InvalidConfigurationException(
                    "'" + namespace + "' is not a valid namespace.",
                    "Set idgen.lease.namespace to 1 to 63 letters, digits, dots, dashes or underscores, beginning with"
                            + " a letter or digit.");
        }
        return name;
    }
}
