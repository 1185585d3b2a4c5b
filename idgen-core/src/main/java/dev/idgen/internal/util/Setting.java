package dev.idgen.internal.util;

import dev.idgen.InvalidConfigurationException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The declaration of one {@code idgen.*} setting. Parsing, the check for misspelt names, the Spring configuration
 * metadata and the tables of docs/settings.md all derive from it.
 *
 * @param name in lower case, with dashes between words
 * @param defaultValue as a user would write it, or null if there is none or it depends on other settings
 * @param description full sentences for the reference and for IDEs
 * @param <T> the type of the parsed value
 */
public record Setting<T>(
        String name, SettingType<T> type, @Nullable String defaultValue, String description) {
    private static final int MAX_QUOTED_LENGTH = 80;

    /** Declares a setting without a default value. */
    public Setting(String name, SettingType<T> type, String description) {
        this(name, type, null, description);
    }

    /**
     * Parses a value that has no surrounding whitespace.
     *
     * @throws InvalidConfigurationException if it is malformed
     */
    public T parse(String value) {
        return type.parser().apply(value).orElseThrow(() -> invalidValue(value, type.allowedValues()));
    }

    /** Returns the parsed default value, which this setting must declare. */
    public T getDefault() {
        return parse(Objects.requireNonNull(defaultValue, name));
    }

    /** Creates the exception for a value of this setting. It quotes the value, so never pass a secret. */
    public InvalidConfigurationException invalidValue(String value, String expected) {
        String quoted = value.length() > MAX_QUOTED_LENGTH ? value.substring(0, MAX_QUOTED_LENGTH) + "..." : value;
        return new InvalidConfigurationException(name + " is '" + quoted + "'.", "Set it to " + expected + ".");
    }

    /** Returns the name, for use in messages. */
    @Override
    public String toString() {
        return name;
    }
}
