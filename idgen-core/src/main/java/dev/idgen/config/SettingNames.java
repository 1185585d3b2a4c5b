package dev.idgen.config;

import static dev.idgen.internal.util.SettingReader.normalize;
import static dev.idgen.internal.util.SettingReader.toVariableNames;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingProvider;
import dev.idgen.internal.util.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Detects misspelt setting names, which would otherwise be ignored silently.
 *
 * <p>Names are compared by their <i>key</i>: the name in lower case, without dots, dashes and underscores.
 */
public final class SettingNames {
    private static final String PREFIX = "idgen";

    /** The variables that Kubernetes injects for every Service, including one named idgen or idgen-worker. */
    private static final Pattern KUBERNETES_VARIABLE =
            Pattern.compile(".*_(SERVICE_HOST|SERVICE_PORT(_.+)?|PORT(_\\d+_(TCP|UDP|SCTP)(_(PROTO|PORT|ADDR))?)?)");

    /** The index of a list element, in a property or in a variable. */
    private static final Pattern LIST_INDEX = Pattern.compile("(\\[\\d+]|_\\d+_?)$");

    /** The keys of prefixes that other Spring Boot and Hibernate settings have. */
    private static final List<String> FOREIGN_PREFIXES = List.of("springjpaproperties", "spring", "hibernate");

    /** Abbreviations and synonyms, by their key after the prefix, of the settings that select the id space. */
    private static final Map<String, Setting<?>> SETTINGS_BY_ALIAS = Map.of(
            "datacenter", Settings.DATACENTER_ID,
            "dcid", Settings.DATACENTER_ID,
            "worker", Settings.WORKER_ID,
            "machineid", Settings.WORKER_ID,
            "podname", Settings.WORKER_POD_NAME,
            "namespace", Settings.LEASE_NAMESPACE,
            "store", Settings.LEASE_STORE,
            "layout", Settings.LAYOUT_PRESET,
            "epoch", Settings.LAYOUT_EPOCH,
            "startabove", Settings.SEGMENT_START_ABOVE);

    private SettingNames() {}

    /**
     * Checks property keys and environment variable names against the declared settings. It rejects a name that is close
     * to a setting's, and an unknown property in a section that has settings.
     *
     * @param names may contain any other keys and variables, which are ignored
     * @param additionalNames the keys of the caller's properties whose values are objects, and so are not settings
     * @throws InvalidConfigurationException if a name is misspelt
     */
    public static void rejectUnknown(Collection<String> names, String... additionalNames) {
        for (String name : names) {
            String key = toKey(name);
            if (key.startsWith(PREFIX)) {
                checkPrefixedName(name, additionalNames);
            } else if (key.contains(PREFIX) || startsWithMisspeltPrefix(key)) {
                checkPrefix(name, key);
            }
        }
    }

    /** An inserted or omitted letter changes the length of the prefix by one. */
    private static boolean startsWithMisspeltPrefix(String key) {
        for (int length = PREFIX.length() - 1; length <= Math.min(PREFIX.length() + 1, key.length()); length++) {
            if (EditDistance.isAtMost(key.substring(0, length), PREFIX, 1)) {
                return true;
            }
        }
        return false;
    }

    private static void checkPrefixedName(String name, String... additionalNames) {
        String baseName = LIST_INDEX.matcher(name).replaceFirst("");
        List<String> knownNames = new ArrayList<>(List.of(additionalNames));
        Settings.getAll().forEach(setting -> knownNames.add(setting.name()));
        if (isSpellingOfAny(baseName, knownNames)
                || KUBERNETES_VARIABLE.matcher(name).matches()) {
            return;
        }
        for (var provider : IdGenSettings.loadStoreProviders()) {
            if (provider instanceof SettingProvider store) {
                store.getSettings().forEach(setting -> knownNames.add(setting.name()));
            }
        }
        if (isSpellingOfAny(baseName, knownNames)) {
            return;
        }
        String similarName = findSimilarName(toKey(baseName), knownNames);
        if (similarName != null) {
            throw createRenameException(name, similarName);
        }
        if (isProperty(name)) {
            rejectInDeclaredSection(name, knownNames);
        }
    }

    /** Rejects a setting's name whose prefix has a typo, or follows another framework's prefix. */
    private static void checkPrefix(String name, String key) {
        for (Setting<?> setting : Settings.getAll()) {
            String settingKey = toKey(setting.name());
            // Many libraries have the setting "enabled", and one of them may have a name like ours.
            boolean misspelt = !setting.equals(Settings.ENABLED) && EditDistance.isAtMost(key, settingKey, 1);
            if (misspelt || hasForeignPrefix(key, setting)) {
                throw createRenameException(name, setting.name());
            }
        }
    }

    private static boolean hasForeignPrefix(String key, Setting<?> setting) {
        // The Hibernate module does read its own settings from spring.jpa.properties.
        int firstIndex = setting.name().startsWith("idgen.hibernate.") ? 1 : 0;
        String settingKey = toKey(setting.name());
        return key.endsWith(settingKey)
                && FOREIGN_PREFIXES.indexOf(key.substring(0, key.length() - settingKey.length())) >= firstIndex;
    }

    private static boolean isSpellingOfAny(String name, List<String> knownNames) {
        String spelling = isProperty(name)
                ? normalize(name)
                : name.toUpperCase(Locale.ROOT).replace('-', '_');
        return knownNames.stream()
                .anyMatch(knownName -> isProperty(name)
                        ? normalize(knownName).equals(spelling)
                        : toVariableNames(knownName).contains(spelling));
    }

    /** Returns the known name with the lowest edit distance from {@code key}, or null if none is close. */
    private static @Nullable String findSimilarName(String key, List<String> knownNames) {
        Map<String, String> namesByKey = new TreeMap<>();
        knownNames.forEach(knownName -> namesByKey.put(toKey(knownName), knownName));
        SETTINGS_BY_ALIAS.forEach((alias, setting) -> namesByKey.put(PREFIX + alias, setting.name()));
        for (int distance = 0; distance <= 2; distance++) {
            for (Map.Entry<String, String> candidate : namesByKey.entrySet()) {
                if (distance <= getMaxDistance(candidate.getKey())
                        && EditDistance.isAtMost(key, candidate.getKey(), distance)) {
                    return candidate.getValue();
                }
            }
        }
        return null;
    }

    /** A short name tolerates fewer edits, because those would turn it into another word. */
    private static int getMaxDistance(String key) {
        int length = key.length() - PREFIX.length();
        return length < 6 ? 0 : length < 9 ? 1 : 2;
    }

    /** Ignores a section without declared settings, which may belong to the application or a third-party store. */
    private static void rejectInDeclaredSection(String name, List<String> knownNames) {
        String section = getSection(normalize(name));
        List<String> candidates = knownNames.stream()
                .filter(knownName -> section.equals(PREFIX) || section.equals(getSection(knownName)))
                .toList();
        if (!candidates.isEmpty()) {
            throw new InvalidConfigurationException(
                    name + " is not a setting.", "Use one of " + String.join(", ", candidates) + ".");
        }
    }

    private static InvalidConfigurationException createRenameException(String name, String settingName) {
        return new InvalidConfigurationException(
                name + " is not a setting.",
                "Rename it to "
                        + (isProperty(name)
                                ? settingName
                                : toVariableNames(settingName).getFirst())
                        + ". If it is the application's own, give it another prefix.");
    }

    private static boolean isProperty(String name) {
        return name.contains(".");
    }

    private static String toKey(String name) {
        return normalize(name).replace(".", "");
    }

    private static String getSection(String name) {
        return name.substring(0, name.lastIndexOf('.'));
    }
}
