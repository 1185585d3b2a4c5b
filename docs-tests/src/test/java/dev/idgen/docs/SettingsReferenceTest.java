package dev.idgen.docs;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingProvider;
import dev.idgen.internal.util.Settings;
import dev.idgen.lease.LeaseStoreProvider;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Generates the settings reference and the Spring configuration metadata from the declared settings, and compares them
 * with the committed files. {@code scripts/update-settings} runs it in a mode that rewrites those files.
 */
class SettingsReferenceTest {
    private static final Path ROOT = Path.of("..");
    private static final String METADATA_FILE = "src/main/resources/META-INF/spring-configuration-metadata.json";
    private static final Map<String, List<Setting<?>>> SETTINGS_BY_MODULE = loadSettingsByModule();
    private static final List<Setting<?>> ALL_SETTINGS =
            SETTINGS_BY_MODULE.values().stream().flatMap(List::stream).toList();

    /** A comment that lists sections such as {@code idgen.worker}, followed by the table of their settings. */
    private static final Pattern TABLE = Pattern.compile("(<!-- scripts/update-settings: (.*) -->\n)(?:\n?\\|.*\n)*");

    /** Setting names and URLs in a description. */
    private static final Pattern CODE = Pattern.compile("idgen\\.[a-z.-]*[a-z]|[a-z-]+://(?:[^ ]*\\d)?");

    private static Map<String, List<Setting<?>>> loadSettingsByModule() {
        Map<String, List<Setting<?>>> result = new TreeMap<>(Map.of("idgen-spring-boot-starter", Settings.getAll()));
        for (LeaseStoreProvider provider : ServiceLoader.load(LeaseStoreProvider.class)) {
            result.put("idgen-stores/" + provider.name(), ((SettingProvider) provider).getSettings());
        }
        return result;
    }

    static Set<String> listModules() {
        return SETTINGS_BY_MODULE.keySet();
    }

    @Test
    void referenceMatchesDeclarations() throws IOException {
        Path page = ROOT.resolve("docs/settings.md");
        String expected = TABLE.matcher(Files.readString(page))
                .replaceAll(table -> Matcher.quoteReplacement(
                        table.group(1) + renderTable(Set.of(table.group(2).split(" ")))));

        assertThat(ALL_SETTINGS)
                .allSatisfy(setting -> assertThat(expected).containsOnlyOnce("\n| `" + setting.name() + "` |"));
        assertUpToDate(page, expected);
    }

    @ParameterizedTest
    @MethodSource("listModules")
    void configurationMetadataMatchesDeclarations(String module) throws IOException {
        Path file = ROOT.resolve(module).resolve(METADATA_FILE);
        ObjectNode metadata = JsonMapper.shared().createObjectNode();
        ArrayNode properties = metadata.putArray("properties");
        ArrayNode hints = metadata.putArray("hints");
        for (Setting<?> setting : SETTINGS_BY_MODULE.get(module)) {
            properties.add(renderProperty(setting));
            if (!setting.type().suggestedValues().isEmpty()) {
                ArrayNode values = hints.addObject().put("name", setting.name()).putArray("values");
                setting.type()
                        .suggestedValues()
                        .forEach(value -> values.addObject().put("value", value));
            }
        }
        // Spring Boot reads the management.* properties itself, so they are maintained in the file.
        for (JsonNode property : JsonMapper.shared().readTree(file).path("properties")) {
            if (property.path("name").asString().startsWith("management.")) {
                properties.add(property);
            }
        }

        assertUpToDate(file, formatJson(metadata));
    }

    private static String renderTable(Set<String> sections) {
        return ALL_SETTINGS.stream()
                .filter(setting -> sections.contains(setting.name().replaceFirst("\\.[^.]*$", "")))
                .map(setting -> "| `%s` | %s | %s | %s |\n"
                        .formatted(
                                setting.name(),
                                setting.defaultValue() == null ? "" : "`" + setting.defaultValue() + "`",
                                CODE.matcher(setting.type().allowedValues()).replaceAll("`$0`"),
                                CODE.matcher(setting.description()).replaceAll("`$0`")))
                .collect(Collectors.joining(
                        "", "\n| Setting | Default | Allowed values | Description |\n|---|---|---|---|\n", ""));
    }

    private static ObjectNode renderProperty(Setting<?> setting) {
        ObjectNode property = JsonMapper.shared()
                .createObjectNode()
                .put("name", setting.name())
                .put("type", setting.type().javaType())
                .put(
                        "description",
                        setting.description() + " Allowed values: "
                                + setting.type().allowedValues() + ".");
        if (setting.defaultValue() != null) {
            switch (setting.getDefault()) {
                case Boolean value -> property.put("defaultValue", value);
                case Integer value -> property.put("defaultValue", value);
                default -> property.put("defaultValue", setting.defaultValue());
            }
        }
        return property;
    }

    private static String formatJson(JsonNode json) {
        DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
        DefaultPrettyPrinter printer = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                        .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                        .withArrayEmptySeparator(""))
                .withObjectIndenter(indenter)
                .withArrayIndenter(indenter);
        return JsonMapper.shared().writer().with(printer).writeValueAsString(json) + "\n";
    }

    private static void assertUpToDate(Path file, String expected) throws IOException {
        if (Boolean.getBoolean("settings.update")) {
            Files.writeString(file, expected);
        }
        assertThat(file)
                .as("Run scripts/update-settings to regenerate %s", file)
                .hasContent(expected);
    }
}
