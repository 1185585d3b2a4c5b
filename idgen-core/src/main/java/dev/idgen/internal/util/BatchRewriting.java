package dev.idgen.internal.util;

import java.util.Collection;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Knows the JDBC driver properties that rewrite a batch of inserts into one statement with several rows. */
public final class BatchRewriting {
    /** The warning for a data source on which idgen cannot set the property. */
    public static final String MANUAL_CONFIGURATION_ADVICE = "Unless it is set already, add reWriteBatchedInserts=true"
            + " (PostgreSQL) or rewriteBatchedStatements=true (MySQL) to its JDBC URL.";

    private BatchRewriting() {}

    /**
     * Returns the property to set to true, or null if the user has set it or the driver has none. MariaDB's driver needs
     * none, because it sends a batch of inserts as one command by default.
     *
     * @param propertyNames the names of the driver's other properties, which may have a prefix
     */
    public static @Nullable String findUnsetProperty(String url, Collection<?> propertyNames) {
        String scheme = url.split("//", 2)[0];
        String property = scheme.contains(":postgresql:")
                ? "reWriteBatchedInserts"
                : scheme.contains(":mysql") ? "rewriteBatchedStatements" : null;
        if (property == null) {
            return null;
        }
        String lowerCaseProperty = property.toLowerCase(Locale.ROOT);
        boolean isSet = url.toLowerCase(Locale.ROOT).contains(lowerCaseProperty + "=")
                || propertyNames.stream()
                        .anyMatch(
                                name -> name.toString().toLowerCase(Locale.ROOT).endsWith(lowerCaseProperty));
        return isSet ? null : property;
    }
}
