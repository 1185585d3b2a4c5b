package dev.idgen.spring.forms;

import dev.idgen.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/** A {@code JsonInclude} filter that throws. Jackson 2 and 3 call {@link #equals} before they write each value. */
final class RejectingValueFilter {
    public RejectingValueFilter() {}

    /** Creates the exception for a mapper without {@link OpaqueIdModule}. The property's name is null if it is unknown. */
    static InvalidConfigurationException newUnsupportedMapperException(@Nullable String propertyName) {
        return new InvalidConfigurationException(
                "This Jackson mapper cannot write or read "
                        + (propertyName == null ? "an @OpaqueId value" : "the @OpaqueId property " + propertyName)
                        + ": only a Jackson 3 JsonMapper bean can encrypt ids, and Jackson 2 is not supported.",
                "Use the application's tools.jackson.databind.json.JsonMapper bean, or a type without @OpaqueId.");
    }

    @Override
    public boolean equals(@Nullable Object value) {
        if (value == null) {
            return true;
        }
        throw newUnsupportedMapperException(null);
    }

    @Override
    public int hashCode() {
        return 0;
    }
}
