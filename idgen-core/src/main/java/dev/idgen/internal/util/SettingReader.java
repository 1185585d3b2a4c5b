package dev.idgen.internal.util;

import dev.idgen.InvalidConfigurationException;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Reads declared settings from a framework's configuration. It strips surrounding whitespace, which a mounted secret
 * often has. A blank value counts as unset, because Kubernetes passes a missing label as an empty variable.
 */
public final class SettingReader {
    private final Function<String, @Nullable String> lookup;

    /** {@code lookup} returns the raw value for a setting's declared name, or null. */
    public SettingReader(Function<String, @Nullable String> lookup) {
        this.lookup = lookup;
    }

    /**
     * Looks up a raw value for a framework without relaxed binding. An environment variable takes precedence over a
     * property, whose key may have any spelling, such as {@code pod-name} or {@code podName}.
     */
    public static @Nullable String findRawValue(String name, Map<String, String> environment, Map<?, ?> properties) {
        for (String variable : toVariableNames(name)) {
            String value = environment.get(variable);
            if (value != null) {
                return value;
            }
        }
        String normalizedName = normalize(name);
        for (Map.Entry<?, ?> property : properties.entrySet()) {
            if (property.getValue() != null && normalizedName.equals(normalize(String.valueOf(property.getKey())))) {
                return property.getValue().toString();
            }
        }
        return null;
    }

    /** Returns a setting's environment variables. As in Spring Boot, a dash is dropped or becomes an underscore. */
    public static List<String> toVariableNames(String name) {
        String variable = name.toUpperCase(Locale.ROOT).replace('.', '_');
        return List.of(variable.replace("-", ""), variable.replace('-', '_'));
    }

    /** Returns the form in which all spellings of a name are equal: lower case, without dashes and underscores. */
    public static String normalize(String name) {
        return name.toLowerCase(Locale.ROOT).replace("-", "").replace("_", "");
    }

    /**
     * Returns the value that the user has set. It ignores the declared default.
     *
     * @throws InvalidConfigurationException if the value is malformed
     */
    public <T> Optional<T> find(Setting<T> setting) {
        return findText(setting).map(setting::parse);
    }

    /** Like {@link #find}, but falls back to the default, which the setting must declare. */
    public <T> T get(Setting<T> setting) {
        return find(setting).orElseGet(setting::getDefault);
    }

    public boolean isSet(Setting<?> setting) {
        return findText(setting).isPresent();
    }

    /**
     * Returns the file that a setting names.
     *
     * @throws InvalidConfigurationException if it is not a readable file
     */
    public Optional<File> findFile(Setting<String> setting) {
        return find(setting).map(path -> {
            File file = new File(path);
            if (!file.isFile() || !file.canRead()) {
                throw new InvalidConfigurationException(
                        setting + " is '" + path + "', which is not a readable file.",
                        "Set it to " + setting.type().allowedValues() + ".");
            }
            return file;
        });
    }

    /** Rejects any of {@code dependents} that would be ignored because {@code required} is unset. */
    public void requireFor(Setting<?> required, Setting<?>... dependents) {
        for (Setting<?> dependent : dependents) {
            if (isSet(dependent) && !isSet(required)) {
                throw new InvalidConfigurationException(
                        dependent + " is set, but " + required + " is not.", "Set both, or neither.");
            }
        }
    }

    private Optional<String> findText(Setting<?> setting) {
        return Optional.ofNullable(lookup.apply(setting.name()))
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }
}
