package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Finds the pairs of columns that SQL compares for equality. It matches patterns, because routines are procedural code
 * and the statistics hold truncated statements, neither of which a SQL parser accepts.
 */
final class JoinScanner {
    private static final String NAME = "[\\p{L}_][\\p{L}\\p{N}_$]*+";
    private static final String QUALIFIED_NAME =
            "(?:" + NAME + "\\.(?=" + NAME + "\\.))?(?:(" + NAME + ")\\.)?(" + NAME + ")";

    /** Parentheses, casts and the keywords between a column and the values with which it is compared. */
    private static final Pattern WRAPPER = Pattern.compile("::" + NAME
            + "(?: varying)?(?:\\[])?|\\b(?:cast|any) ?(?=\\()| as (?:text|\\w*char|\\w*signed|\\w*int\\w*)\\b"
            + "(?: charset \\w+)?|[()]");

    private static final Pattern TABLE = Pattern.compile(
            "(?:\\b(?:from|join|update|using)|,) ++" + QUALIFIED_NAME + "(?![.])(?=(?: ++as)?(?: ++(" + NAME + "))?)");
    private static final Pattern EQUALITY = Pattern.compile("(?<![\\p{L}\\p{N}_$.])(?<![-+*/%] )" + QUALIFIED_NAME
            + "(?: *+:?= *+| ++in(?= ++select))( *+select ++(?:distinct )?)?" + QUALIFIED_NAME + "(?! *+[-+*/%])");

    /** A name by which a statement refers to a table, and where the statement declares it. */
    private record Alias(String name, TableName table, int offset) {}

    private final Catalog catalog;
    private final Map<String, List<TableName>> tablesByName = new HashMap<>();
    private final Map<ColumnName, Map<ColumnName, Link>> links = new HashMap<>();

    JoinScanner(Catalog catalog, List<SqlText> queries) {
        this.catalog = catalog;
        catalog.getTables()
                .forEach(table -> Catalog.appendValue(tablesByName, table.name().toLowerCase(Locale.ROOT), table));
        queries.forEach(query -> scanText(query, null));
        catalog.getRoutines()
                .forEach(routine -> scanText(
                        new SqlText(routine.kind() + " " + catalog.formatName(routine.name()), routine.body()),
                        routine.table()));
    }

    List<Link> getLinks(ColumnName column) {
        return List.copyOf(links.getOrDefault(column, Map.of()).values());
    }

    private void scanText(SqlText text, @Nullable TableName triggerTable) {
        String sql =
                WRAPPER.matcher(SqlText.normalize(text.sql())).replaceAll(" ").replace(",", " , ");
        for (String statement : sql.split(";", -1)) {
            List<Alias> aliases = findAliases(statement);
            if (triggerTable != null) {
                aliases.addAll(List.of(new Alias("new", triggerTable, 0), new Alias("old", triggerTable, 0)));
            }
            Matcher equality = EQUALITY.matcher(statement);
            while (!aliases.isEmpty() && equality.find()) {
                // The table of a subquery's column follows it, and that of the outer column precedes it.
                boolean subquery = equality.group(3) != null;
                int offset = equality.start();
                Optional<Column> left = resolveColumn(
                        aliases.stream()
                                .filter(alias -> !subquery || alias.offset() < offset)
                                .toList(),
                        equality,
                        1);
                Optional<Column> right = resolveColumn(
                        aliases.stream()
                                .filter(alias -> !subquery || alias.offset() > offset)
                                .toList(),
                        equality,
                        4);
                if (left.isPresent() && right.isPresent() && !left.equals(right)) {
                    addLink(left.get().id(), right.get().id(), text.origin());
                    addLink(right.get().id(), left.get().id(), text.origin());
                }
            }
        }
    }

    private List<Alias> findAliases(String statement) {
        List<Alias> aliases = new ArrayList<>();
        Matcher table = TABLE.matcher(statement.replace(" only ", "      "));
        while (table.find()) {
            List<TableName> candidates = tablesByName.getOrDefault(table.group(2), List.of());
            String schema = table.group(1) != null ? table.group(1) : catalog.getDefaultSchema();
            for (TableName candidate : candidates) {
                if (candidates.size() == 1 || candidate.schema().equalsIgnoreCase(schema)) {
                    aliases.add(new Alias(table.group(2), candidate, table.start()));
                    if (table.group(3) != null) {
                        aliases.add(new Alias(table.group(3), candidate, table.start()));
                    }
                }
            }
        }
        return aliases;
    }

    /** Takes the nearest declaration of a qualifier. An unqualified name must belong to exactly one table. */
    private Optional<Column> resolveColumn(List<Alias> aliases, Matcher equality, int group) {
        String qualifier = equality.group(group);
        List<Column> columns = aliases.stream()
                .filter(alias -> qualifier == null
                        ? !alias.name().matches("new|old")
                        : alias.name().equals(qualifier))
                .sorted(Comparator.comparingInt(alias -> Math.abs(alias.offset() - equality.start())))
                .limit(qualifier == null ? aliases.size() : 1)
                .flatMap(alias -> catalog.findColumn(alias.table().column(equality.group(group + 1))).stream())
                .distinct()
                .toList();
        return columns.size() == 1 ? Optional.of(columns.getFirst()) : Optional.empty();
    }

    private void addLink(ColumnName column, ColumnName target, String origin) {
        links.computeIfAbsent(column, _ -> new LinkedHashMap<>())
                .putIfAbsent(
                        target,
                        new Link(
                                target,
                                Link.Strength.USAGE,
                                "matched with " + catalog.formatName(target) + " in " + origin));
    }
}
