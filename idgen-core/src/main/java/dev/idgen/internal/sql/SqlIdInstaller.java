package dev.idgen.internal.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.store.Namespaces;
import dev.idgen.internal.util.LayoutMath;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the statements that install {@code idgen_next_id()} and the decoding functions. They depend on no state of a
 * database and can be repeated, so they serve commands, migration files and Hibernate's schema generation alike.
 *
 * @param worker the database's worker, or null to select a free one in the database's own lease table
 */
public record SqlIdInstaller(
        IdLayout layout, String namespace, @Nullable Integer worker) {
    /** PostgreSQL's limit for max_connections. See postgresql.sql for why the gap between ticks must exceed it. */
    private static final long MAX_SESSION_COUNT = 262_143;

    private static final Pattern PLACEHOLDER = Pattern.compile("\\{\\{(\\w+)}}");

    /** A key whose existing ids show whether the application leases in this database. Both names are SQL text. */
    public record KeyColumn(String quotedTable, String quotedName) {}

    public SqlIdInstaller {
        namespace = Namespaces.normalize(namespace);
        if (worker != null && (worker < 0 || worker >= layout.workers())) {
            throw new InvalidConfigurationException(
                    "The database's worker " + worker + " is out of range: the layout has workers 0 to "
                            + (layout.workers() - 1) + ".",
                    "Give a worker in that range that no application uses.");
        }
    }

    /** Unless {@code mayReplace} is set, the statements fail if the functions have another layout or namespace. */
    public List<String> buildStatements(SqlProduct product, boolean mayReplace, List<KeyColumn> keys) {
        // The names of the user's keys may contain anything, so they are inserted after all other placeholders.
        List<String> names = keys.stream()
                .flatMap(key -> Stream.of(key.quotedTable(), key.quotedName()))
                .toList();
        List<KeyColumn> markers = IntStream.range(0, keys.size())
                .mapToObj(i -> new KeyColumn("{{" + 2 * i + "}}", "{{" + (2 * i + 1) + "}}"))
                .toList();
        Map<String, String> values = WorkerClaimSql.buildFragments(product, layout, mayReplace, markers);
        addLayoutValues(values);
        List<String> templates = new ArrayList<>();
        switch (product) {
            case POSTGRESQL ->
                templates.add(readTemplate("postgresql.sql").replace("$install$", chooseQuoteTag(names)));
            case MYSQL -> templates.addAll(List.of(readTemplate("mysql.sql"), readTemplate("settings-table.sql")));
            case H2 -> templates.addAll(List.of(readTemplate("h2.sql"), readTemplate("settings-table.sql")));
        }
        return templates.stream()
                .flatMap(template -> Stream.of(template.split("\n/\n", -1)))
                .map(statement -> expandPlaceholders(statement.strip(), values, names))
                .toList();
    }

    /** Returns a dollar quote that none of {@code names} can close. */
    public static String chooseQuoteTag(List<String> names) {
        StringBuilder tag = new StringBuilder("$idgen");
        while (String.join(" ", names).contains(tag)) {
            tag.append('_');
        }
        return tag + "$";
    }

    private void addLayoutValues(Map<String, String> values) {
        SqlIdLayout sqlLayout = SqlIdLayout.of(layout);
        LayoutMath math = sqlLayout.math();
        Map<String, String> columns = new LinkedHashMap<>();
        columns.put("namespace", "'" + namespace + "'");
        columns.put("layout", "'" + layout + "'");
        sqlLayout.toNumericColumns().forEach((name, value) -> {
            columns.put(name, "CAST(" + value + " AS {{integer_type}})");
            values.put(name, value.toString());
        });
        values.put(
                "settings_select_list",
                columns.entrySet().stream()
                        .map(column -> column.getValue() + " AS " + column.getKey())
                        .collect(joining(",\n    ")));
        values.put(
                "settings_assignments",
                columns.entrySet().stream()
                        .map(column -> column.getKey() + " = " + column.getValue())
                        .collect(joining(",\n    ")));
        long gapBetweenTicks = (1L << (math.timeShift() - math.sequenceShift())) - sqlLayout.getSlotCount();
        Map.<String, Object>ofEntries(
                        Map.entry("namespace", namespace),
                        Map.entry("layout", layout),
                        Map.entry("named_worker", Objects.toString(worker, "NULL")),
                        Map.entry("layout_epoch", layout.epoch()),
                        Map.entry("layout_end", layout.end()),
                        Map.entry("end_millis", layout.end().toEpochMilli()),
                        Map.entry("max_id", layout.lastIdAt(layout.end())),
                        Map.entry("slot_count", sqlLayout.getSlotCount()),
                        Map.entry("start_slot_count", Math.max(1, sqlLayout.getSlotCount() / 4)),
                        Map.entry("sequence_step", 1L << math.sequenceShift()),
                        Map.entry("sequence_mask", sqlLayout.getSequenceMask()),
                        Map.entry("fixed_mask", "(" + sqlLayout.getFixedMask() + ")"),
                        Map.entry("lacks_gap", gapBetweenTicks <= MAX_SESSION_COUNT),
                        Map.entry(
                                "clock_tick",
                                "((date_part('epoch', clock_timestamp()) * 1000000)::bigint - %d) / %d"
                                        .formatted(math.epochMillis() * 1000, math.tickMillis() * 1000)),
                        Map.entry(
                                "create_lease_table",
                                readTemplate("/dev/idgen/jdbc/lease-table.sql")
                                        .replace(";", "")
                                        .strip()))
                .forEach((name, value) -> values.put(name, value.toString()));
    }

    /** Expands named placeholders recursively. A numeric placeholder is an index into {@code names}, and is final. */
    private static String expandPlaceholders(String template, Map<String, String> values, List<String> names) {
        return PLACEHOLDER
                .matcher(template)
                .replaceAll(placeholder -> Matcher.quoteReplacement(
                        Character.isDigit(placeholder.group(1).charAt(0))
                                ? names.get(Integer.parseInt(placeholder.group(1)))
                                : expandPlaceholders(
                                        Objects.requireNonNull(values.get(placeholder.group(1)), placeholder.group()),
                                        values,
                                        names)));
    }

    /** Reads a resource without its comment lines. */
    private static String readTemplate(String name) {
        try (InputStream resource = Objects.requireNonNull(SqlIdInstaller.class.getResourceAsStream(name), name)) {
            return new String(resource.readAllBytes(), UTF_8)
                    .lines()
                    .filter(line -> !line.strip().startsWith("--"))
                    .collect(joining("\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
