package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Looks up the key of a table by the words of the table's name. It includes keys that are not being migrated. */
final class TableIndex {
    private static final Set<String> TABLE_PREFIXES = Set.of("t", "tb", "tbl", "app");
    private static final int MAX_AMBIGUOUS_TABLES = 3;
    private static final int MIN_GLUED_NAME_LENGTH = 3;

    private final Catalog catalog;
    private final Map<TableName, List<String>> wordsByTable = new HashMap<>();
    private final Map<TableName, ColumnName> keysByTable = new HashMap<>();
    private final Map<String, List<ColumnName>> keysByName = new HashMap<>();
    private final Map<String, List<ColumnName>> keysByAlias = new HashMap<>();
    private final Map<String, List<ColumnName>> keysBySuffix = new HashMap<>();

    TableIndex(Catalog catalog, Function<TableName, List<Column>> findGeneratedKeys) {
        this.catalog = catalog;
        Set<String> prefixes = findTablePrefixes(catalog);
        for (TableName table : catalog.getTables()) {
            List<String> words = Words.split(table.name());
            boolean prefixed = words.size() > 1 && prefixes.contains(words.getFirst());
            wordsByTable.put(table, prefixed ? Words.dropFirst(words, 1) : words);
            List<String> primaryKey = catalog.getPrimaryKey(table);
            if (!words.isEmpty() && catalog.getParents(table).isEmpty()) {
                findGeneratedKeys.apply(table).stream()
                        .findFirst()
                        .or(() -> primaryKey.size() == 1
                                ? catalog.findColumn(table.column(primaryKey.getFirst()))
                                : Optional.empty())
                        .ifPresent(key -> addKey(key, words));
            }
        }
    }

    /** Returns the conventional prefixes, and a first word that most tables share and that is no table itself. */
    private static Set<String> findTablePrefixes(Catalog catalog) {
        Map<String, List<List<String>>> namesByFirstWord = catalog.getTables().stream()
                .map(table -> Words.split(table.name()))
                .filter(words -> !words.isEmpty())
                .collect(Collectors.groupingBy(List::getFirst));
        return namesByFirstWord.entrySet().stream()
                .filter(entry -> TABLE_PREFIXES.contains(entry.getKey())
                        || (entry.getValue().size() * 2 > catalog.getTables().size()
                                && entry.getValue().stream().allMatch(words -> words.size() > 1)))
                .map(Map.Entry::getKey)
                .collect(Collectors.toSet());
    }

    private void addKey(Column key, List<String> fullName) {
        List<String> words = getWords(key.table());
        keysByTable.put(key.table(), key.id());
        List.of(fullName, words).stream()
                .distinct()
                .forEach(name -> Catalog.appendValue(keysByName, Words.join(name), key.id()));
        for (int start = 1; start < words.size(); start++) {
            Catalog.appendValue(keysBySuffix, Words.join(Words.dropFirst(words, start)), key.id());
        }
        if (words.size() > 1 && Words.DEFINITION_WORDS.contains(words.getLast())) {
            for (int start = 0; start < words.size() - 1; start++) {
                Catalog.appendValue(
                        start == 0 ? keysByAlias : keysBySuffix,
                        Words.join(words.subList(start, words.size() - 1)),
                        key.id());
            }
        }
        String alias = Words.join(Words.split(key.name()).stream()
                .filter(word -> !Words.ID_MARKERS.contains(word))
                .toList());
        boolean namedLikeKey = key.isGenerated()
                || key.sequence() != null
                || Words.split(key.name()).stream().anyMatch(Words.COMMON_KEY_NAMES::contains);
        if (Words.COMMON_KEY_NAMES.contains(alias)) {
            Catalog.appendValue(keysByAlias, Words.join(words) + alias, key.id());
        } else if (!alias.isEmpty()
                && !Words.GENERIC_ROLES.contains(alias)
                && namedLikeKey
                && !catalog.hasForeignKey(key)) {
            Catalog.appendValue(keysByAlias, alias, key.id());
        }
    }

    /** Returns the words of the name of {@code table}, without a prefix such as {@code tbl}. */
    List<String> getWords(TableName table) {
        return wordsByTable.getOrDefault(table, List.of());
    }

    List<ColumnName> findKeyOf(TableName table) {
        return Optional.ofNullable(keysByTable.get(table)).stream().toList();
    }

    /** Prefers the schema of {@code origin}, as the other lookups do. */
    List<ColumnName> findByName(List<String> words, TableName origin) {
        return lookUp(keysByName, Words.join(words), origin);
    }

    /** Finds a table by the name of its key, such as {@code revision} by {@code rev} if its key is {@code rev_id}. */
    List<ColumnName> findByAlias(List<String> words, TableName origin) {
        return lookUp(keysByAlias, Words.join(words), origin);
    }

    /** Finds {@code order_type} for the words {@code type} in the table {@code order} or {@code order_line}. */
    List<ColumnName> findByContext(List<String> words, TableName origin) {
        List<String> context = getWords(origin);
        for (int end = context.size(); end > 0; end--) {
            List<ColumnName> keys = lookUp(keysByName, Words.join(context.subList(0, end)) + Words.join(words), origin);
            if (keys.stream().anyMatch(key -> !key.table().equals(origin))) {
                return keys;
            }
        }
        return List.of();
    }

    /** Finds the tables whose names end with {@code words}, and keeps those that share most words with the origin. */
    List<ColumnName> findBySuffix(List<String> words, TableName origin, int minSharedWords) {
        Map<Long, List<ColumnName>> keysBySharedWords = lookUp(keysBySuffix, Words.join(words), origin).stream()
                .filter(key -> !key.table().equals(origin))
                .collect(Collectors.groupingBy(key -> getWords(key.table()).stream()
                        .filter(word ->
                                !words.contains(word) && getWords(origin).contains(word))
                        .count()));
        return keysBySharedWords.entrySet().stream()
                .filter(entry -> entry.getKey() >= minSharedWords)
                .max(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .filter(keys -> keys.size() <= MAX_AMBIGUOUS_TABLES)
                .orElse(List.of());
    }

    /** Returns, in order, the keys of the other tables whose names are part of the name of {@code table}. */
    List<ColumnName> findContainedTables(TableName table) {
        List<String> words = getWords(table);
        List<ColumnName> keys = new ArrayList<>();
        for (int end = words.size(), start; end > 0; end = Math.min(start, end - 1)) {
            for (start = end == words.size() ? 1 : 0; start < end; start++) {
                if (keys.addAll(0, findNumericKeys(Words.join(words.subList(start, end)), table))) {
                    break;
                }
            }
        }
        // A name without separators, such as orderlines.
        String name = Words.join(words);
        for (int end = name.length() - 1; keys.isEmpty() && words.size() == 1 && end >= MIN_GLUED_NAME_LENGTH; end--) {
            keys.addAll(findNumericKeys(name.substring(0, end), table));
        }
        return keys;
    }

    private List<ColumnName> findNumericKeys(String tableName, TableName origin) {
        return lookUp(keysByName, tableName, origin).stream()
                .filter(key -> catalog.findColumn(key).filter(Column::isNumeric).isPresent())
                .toList();
    }

    /** Finds the table of a class name such as {@code Shop::OrderLine} or {@code com.example.OrderLine}. */
    List<ColumnName> findByClassName(String className, TableName origin) {
        List<String> words = Words.split(className);
        for (int start = 0; start < words.size(); start++) {
            List<ColumnName> keys = findByName(Words.dropFirst(words, start), origin);
            if (!keys.isEmpty()) {
                return keys;
            }
        }
        return List.of();
    }

    private static List<ColumnName> lookUp(Map<String, List<ColumnName>> index, String name, TableName origin) {
        List<ColumnName> keys = index.getOrDefault(name, List.of());
        List<ColumnName> keysInSchema = keys.stream()
                .filter(key -> key.table().schema().equals(origin.schema()))
                .toList();
        return keysInSchema.isEmpty() ? keys : keysInSchema;
    }
}
