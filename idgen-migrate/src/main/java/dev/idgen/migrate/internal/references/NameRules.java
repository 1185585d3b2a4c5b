package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Derives from the names of a column and its table which key the column refers to. */
final class NameRules {
    private static final long MAX_ENUM_VALUE = 65_535;

    private record Rule(String evidence, BiFunction<Column, ParsedName, List<ColumnName>> findTargets) {}

    /** The first rule that finds a target applies. */
    private final List<Rule> rules = List.of(
            new Rule("its name", this::findNamedTable),
            new Rule("a foreign key on a column of the same name", (column, _) -> findDeclaredTarget(column)),
            new Rule("its name, which is that of a table and a word for a key", this::findTableBeforeKeySuffix),
            new Rule("a column of the same name in the table that it archives", this::findArchivedHierarchyTable),
            new Rule("its name, which is a position in a hierarchy", this::findHierarchyTable),
            new Rule("its name, which is the role of a person", this::findPersonTable),
            new Rule("its name, which ends the name of the table", this::findAbbreviatedTable),
            new Rule("the name of its table", this::findTableInTableName),
            new Rule("other columns of the same name", this::findTargetOfNamesakes));

    private final Catalog catalog;
    private final TableIndex tables;
    private final Map<ColumnName, ParsedName> parsedNames = new HashMap<>();
    private final Map<String, List<ColumnName>> declaredTargetsByName = new HashMap<>();
    private final Map<List<String>, List<Column>> genericColumnsByStem = new HashMap<>();

    NameRules(Catalog catalog, TableIndex tables) {
        this.catalog = catalog;
        this.tables = tables;
        for (TableName table : catalog.getTables()) {
            if (catalog.getParents(table).isEmpty()) {
                catalog.getColumns(table).stream()
                        .filter(column -> isGenericRole(parseName(column)))
                        .forEach(column -> Catalog.appendValue(
                                genericColumnsByStem, parseName(column).stem(), column));
            }
            for (ForeignKey key : catalog.getForeignKeysFrom(table)) {
                for (int i = 0; i < key.columns().size(); i++) {
                    Catalog.appendValue(
                            declaredTargetsByName,
                            key.columns().get(i),
                            key.parent().column(key.parentColumns().get(i)));
                }
            }
        }
    }

    List<Link> findLinks(Column column) {
        List<Link> copyLinks = findCopyLinks(column);
        ParsedName name = parseName(column);
        if (!copyLinks.isEmpty() || name.stem().isEmpty() || name.isFlagOrCount()) {
            return copyLinks;
        }
        // Text and decimal columns named like a table usually hold its name or an amount, and plurals hold a count.
        boolean mayBeUnmarked = column.kind() == Column.Kind.INTEGER_ARRAY
                || (column.kind() == Column.Kind.INTEGER && !column.type().equals("tinyint(1)"));
        if ((Words.isPlural(column.name()) && column.kind() != Column.Kind.INTEGER_ARRAY)
                || !(name.marked() || mayBeUnmarked || column.name().matches("(?i).*id"))) {
            return List.of();
        }
        Link.Strength strength = name.marked() ? Link.Strength.ID_NAME : Link.Strength.NAME;
        for (Rule rule : name.marked() || mayBeUnmarked ? rules : rules.subList(0, 1)) {
            List<Link> links = rule.findTargets().apply(column, name).stream()
                    .distinct()
                    .filter(target -> !target.equals(column.id()))
                    .map(target -> new Link(target, strength, rule.evidence()))
                    .toList();
            if (!links.isEmpty()) {
                return links;
            }
        }
        return List.of();
    }

    ParsedName parseName(Column column) {
        if (!parsedNames.containsKey(column.id())) {
            parseNames(column.table());
        }
        return parsedNames.getOrDefault(column.id(), ParsedName.parse(List.of()));
    }

    /** Removes a first word that all columns of the table share, unless it is the name of another table. */
    private void parseNames(TableName table) {
        List<Column> columns = catalog.getAllColumns(table);
        List<List<String>> names =
                columns.stream().map(column -> Words.split(column.name())).toList();
        String prefix = names.isEmpty() || names.getFirst().isEmpty()
                ? ""
                : names.getFirst().getFirst();
        String initials = tables.getWords(table).stream()
                .map(word -> word.substring(0, 1))
                .collect(Collectors.joining());
        boolean prefixed = (names.size() > 1 || prefix.equals(initials))
                && names.stream()
                        .allMatch(words -> words.size() > 1 && words.getFirst().equals(prefix))
                && !Words.ID_MARKERS.contains(prefix)
                && tables.findByName(List.of(prefix), table).stream()
                        .allMatch(key -> key.table().equals(table));
        for (int i = 0; i < columns.size(); i++) {
            ParsedName withoutPrefix = ParsedName.parse(Words.dropFirst(names.get(i), prefixed ? 1 : 0));
            parsedNames.put(
                    columns.get(i).id(),
                    withoutPrefix.stem().isEmpty() ? ParsedName.parse(names.get(i)) : withoutPrefix);
        }
    }

    /** Returns the column that names the table to which {@code column} refers, as item_type does for item_id. */
    Optional<Column> findTypeColumn(Column column) {
        ParsedName name = parseName(column);
        if (!name.marked() || name.stem().isEmpty()) {
            return Optional.empty();
        }
        return catalog.getAllColumns(column.table()).stream()
                .filter(sibling -> {
                    List<String> stem = parseName(sibling).stem().stream()
                            .filter(word -> !word.equals(Words.stem("name")))
                            .toList();
                    if (sibling.equals(column) || stem.isEmpty() || !Words.TYPE_WORDS.contains(stem.getLast())) {
                        return false;
                    }
                    return stem.subList(0, stem.size() - 1).equals(name.stem())
                            || (isGenericRole(name)
                                    && (stem.size() == 1 || parseName(sibling).marked()));
                })
                .findFirst();
    }

    /** Also accepts a marker without a separator in a name of several words, such as {@code last_docid}. */
    boolean isNamedLikeId(Column column) {
        ParsedName name = parseName(column);
        if (name.stem().size() == 1 && name.endsWithAny(Words.ROW_SELECTORS)) {
            return true;
        }
        return !name.stem().isEmpty() && (name.marked() || column.name().matches("(?i).*_.*...(?<!val|pa|gr|andro)id"));
    }

    /** Whether the name of {@code column} contains the full name of a table. */
    boolean namesTable(Column column) {
        return !findNamedTable(column, parseName(column)).isEmpty();
    }

    /** Links a column of an audit table, such as {@code product_aud.id}, to the same column of the audited table. */
    private List<Link> findCopyLinks(Column column) {
        TableName table = column.table();
        List<String> words = tables.getWords(table);
        boolean envers = Stream.of("rev", "revtype")
                .allMatch(name -> catalog.findColumn(table.column(name)).isPresent());
        List<ColumnName> originalKeys = new ArrayList<>();
        if (words.size() > 1 && (envers || Words.COPY_WORDS.contains(words.getLast()))) {
            originalKeys.addAll(tables.findByName(words.subList(0, words.size() - 1), table));
        }
        if (words.size() > 1 && (envers || Words.COPY_WORDS.contains(words.getFirst()))) {
            originalKeys.addAll(tables.findByName(Words.dropFirst(words, 1), table));
        }
        if (envers || Words.split(table.schema()).stream().anyMatch(Words.COPY_WORDS::contains)) {
            // An audit table can also keep the name of the table, in a schema of its own.
            catalog.getTables().stream()
                    .filter(other -> other.name().equals(table.name()) && !other.equals(table))
                    .forEach(other -> originalKeys.addAll(tables.findKeyOf(other)));
        }
        return originalKeys.stream()
                .flatMap(key -> catalog.findColumn(key.table().column(column.name())).stream())
                .filter(original -> originalKeys.contains(original.id()) || catalog.hasForeignKey(original))
                .map(original -> new Link(
                        original.id(),
                        envers ? Link.Strength.USAGE : Link.Strength.ID_NAME,
                        (envers ? "the Envers audit table of " : "a copy or an extension of ")
                                + catalog.formatName(original.table())))
                .toList();
    }

    private List<ColumnName> findNamedTable(Column column, ParsedName name) {
        List<String> stem = name.stem();
        if (stem.isEmpty()) {
            return List.of();
        }
        List<ColumnName> keys = findByLastWords(column.table(), stem, name.marked());
        if (keys.isEmpty() && stem.getLast().matches("..+id")) {
            // A marker without a separator, as in userid.
            List<String> words = new ArrayList<>(stem);
            words.add(Words.stem(words.removeLast().replaceFirst("id$", "")));
            keys = findByLastWords(column.table(), words, true);
        }
        // A role after the table, as in id_address_billing or user_from.
        for (int end = stem.size() - 1;
                keys.isEmpty() && end > 0 && (name.markerFirst() || Words.GENERIC_ROLES.contains(stem.get(end)));
                end--) {
            keys = findByLastWords(column.table(), stem.subList(0, end), name.marked());
        }
        return keys;
    }

    /** Treats ever more leading words as a role, as in {@code billing_address}. */
    private List<ColumnName> findByLastWords(TableName table, List<String> stem, boolean marked) {
        boolean allowsRole = marked || !Words.QUANTITIES.contains(stem.getLast());
        for (int start = 0; start < (allowsRole ? stem.size() : 1); start++) {
            List<String> words = Words.dropFirst(stem, start);
            List<ColumnName> keys = new ArrayList<>(tables.findByName(words, table));
            if (keys.isEmpty() && (marked || start == 0 || stem.size() - start > 1)) {
                keys.addAll(tables.findByAlias(words, table));
            }
            if (marked || (start == 0 && keys.isEmpty())) {
                keys.addAll(tables.findByContext(words, table));
            }
            if (keys.isEmpty() && words.size() > 1 && allowsRole) {
                keys.addAll(tables.findBySuffix(words, table, 0));
            }
            if (!keys.isEmpty()) {
                return keys;
            }
        }
        return List.of();
    }

    /** Finds {@code patient} for {@code patient_no}. The column may be a counter, so the data can refute the link. */
    private List<ColumnName> findTableBeforeKeySuffix(Column column, ParsedName name) {
        List<String> stem = name.stem();
        if (stem.size() < 2 || !name.endsWithAny(Words.KEY_SUFFIXES)) {
            return List.of();
        }
        List<String> words = stem.subList(0, stem.size() - 1);
        return IntStream.range(0, words.size())
                .mapToObj(start -> tables.findByName(Words.dropFirst(words, start), column.table()))
                .flatMap(List::stream)
                .filter(key -> !key.table().equals(column.table()))
                .limit(1)
                .toList();
    }

    /** In a table named only {@code archive} or {@code history}, a parent is a row of the table that the rows came from. */
    private List<ColumnName> findArchivedHierarchyTable(Column column, ParsedName name) {
        if (!name.endsWithAny(Words.HIERARCHY_ROLES)
                || !Words.ARCHIVE_WORDS.containsAll(tables.getWords(column.table()))) {
            return List.of();
        }
        return catalog.getColumns(column.table()).stream()
                .flatMap(sibling -> findNamedTable(sibling, parseName(sibling)).stream())
                .filter(key -> !key.table().equals(column.table())
                        && catalog.getColumns(key.table()).stream()
                                .anyMatch(original -> parseName(original).equals(name)))
                .toList();
    }

    private List<ColumnName> findDeclaredTarget(Column column) {
        ParsedName name = parseName(column);
        return isGenericRole(name) || name.endsWithAny(Words.HIERARCHY_ROLES)
                ? List.of()
                : findMajority(declaredTargetsByName.getOrDefault(column.name(), List.of()));
    }

    private List<ColumnName> findHierarchyTable(Column column, ParsedName name) {
        boolean inHierarchy = name.endsWithAny(Words.HIERARCHY_ROLES)
                || (name.marked() && Words.HIERARCHY_ROLES.contains(name.stem().getFirst()));
        if (!inHierarchy) {
            return List.of();
        }
        List<ColumnName> ownKey = tables.findKeyOf(column.table());
        return ownKey.isEmpty() || ownKey.contains(column.id()) ? tables.findContainedTables(column.table()) : ownKey;
    }

    private List<ColumnName> findPersonTable(Column column, ParsedName name) {
        if (!name.endsWithAny(Words.PERSON_ROLES)) {
            return List.of();
        }
        return Stream.concat(
                        Words.PERSON_TABLES.stream().map(word -> tables.findByName(List.of(word), column.table())),
                        Words.PERSON_TABLES.stream().map(word -> tables.findBySuffix(List.of(word), column.table(), 0)))
                .filter(keys -> !keys.isEmpty())
                .findFirst()
                .orElse(List.of());
    }

    /**
     * Finds {@code shop_orders} for {@code order_id}. A name without a marker must be one word in a related table, and
     * must not have a type as small as those of enumerations.
     */
    private List<ColumnName> findAbbreviatedTable(Column column, ParsedName name) {
        boolean plausible = name.marked()
                || (name.stem().size() == 1
                        && !name.endsWithAny(Words.QUANTITIES)
                        && column.maxValue() > MAX_ENUM_VALUE);
        return plausible && !isGenericRole(name)
                ? tables.findBySuffix(List.of(name.stem().getLast()), column.table(), name.marked() ? 0 : 1)
                : List.of();
    }

    /** Finds {@code user} for {@code user_merge.new_id}, and one table for each numbered column of a junction table. */
    private List<ColumnName> findTableInTableName(Column column, ParsedName name) {
        if (!isGenericRole(name)) {
            return List.of();
        }
        List<ColumnName> keys = tables.findContainedTables(column.table());
        List<Column> numberedColumns = catalog.getColumns(column.table()).stream()
                .filter(sibling -> name.numbered() && parseName(sibling).equals(name))
                .toList();
        return numberedColumns.size() == keys.size() && numberedColumns.contains(column)
                ? List.of(keys.get(numberedColumns.indexOf(column)))
                : keys;
    }

    private List<ColumnName> findTargetOfNamesakes(Column column, ParsedName name) {
        return findMajority(genericColumnsByStem.getOrDefault(name.stem(), List.of()).stream()
                .filter(other -> !other.equals(column))
                .flatMap(other -> findTableInTableName(other, parseName(other)).stream())
                .toList());
    }

    private static boolean isGenericRole(ParsedName name) {
        return name.stem().size() == 1 && name.endsWithAny(Words.GENERIC_ROLES);
    }

    private static List<ColumnName> findMajority(List<ColumnName> targets) {
        return targets.stream()
                .collect(Collectors.groupingBy(target -> target, Collectors.counting()))
                .entrySet()
                .stream()
                .filter(entry -> entry.getValue() * 2 > targets.size())
                .map(Map.Entry::getKey)
                .toList();
    }
}
