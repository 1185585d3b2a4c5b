package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.internal.analysis.KeyAssignments;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Resolves the values of {@code --table}, {@code --all}, {@code --exclude} and {@code --also} to columns of the catalog. */
final class KeySelector {
    private final Catalog catalog;
    private final KeyAssignments assignments;
    private final Predicate<TableName> isInScope;
    private final Set<ColumnName> finishedKeys;
    private final List<String> tableNames;
    private final Set<TableName> excludedTables = new HashSet<>();
    private final List<Column> excludedColumns = new ArrayList<>();
    private final Map<TableName, List<Column>> generatedKeys = new HashMap<>();

    /** {@code finishedKeys} are still selected as keys although the database no longer generates their values. */
    KeySelector(
            Catalog catalog,
            KeyAssignments assignments,
            Predicate<TableName> isInScope,
            Set<ColumnName> finishedKeys,
            MigrationSettings settings) {
        this.catalog = catalog;
        this.assignments = assignments;
        this.isInScope = isInScope;
        this.finishedKeys = finishedKeys;
        this.tableNames = settings.tables();
        settings.references().excluded().forEach(this::addExclusion);
    }

    /** A name of two parts is a table if the first part is a schema, and otherwise a column. */
    private void addExclusion(String text) {
        List<String> parts = Identifiers.splitQualifiedName(text);
        boolean namesTable = parts.size() < 2
                || (parts.size() == 2
                        && catalog.getTables().stream()
                                .anyMatch(table -> table.schema().equalsIgnoreCase(parts.getFirst())
                                        && table.name().equalsIgnoreCase(parts.getLast())));
        if (namesTable) {
            excludedTables.add(resolveTable(text, parts));
        } else {
            excludedColumns.add(resolveColumn("--exclude", text));
        }
    }

    List<Column> getExcludedColumns() {
        return excludedColumns;
    }

    /** Returns the keys of the named tables, or of all tables in scope if none is named, without the excluded ones. */
    List<Column> selectKeyColumns() {
        Stream<Column> keyColumns = tableNames.isEmpty()
                ? catalog.getTables().stream().filter(isInScope).flatMap(table -> findGeneratedKeys(table).stream())
                : tableNames.stream()
                        .map(name -> resolveTable(name, Identifiers.splitQualifiedName(name)))
                        .flatMap(table -> findKeysOfNamedTable(table).stream());
        return keyColumns
                .filter(column -> !excludedTables.contains(column.table()) && !excludedColumns.contains(column))
                .distinct()
                .toList();
    }

    List<Column> findGeneratedKeys(TableName table) {
        return generatedKeys.computeIfAbsent(
                table,
                _ -> catalog.getColumns(table).stream()
                        .filter(column -> finishedKeys.contains(column.id()) || isGeneratedKey(column))
                        .toList());
    }

    /** Excludes a generated column outside the primary key, such as an invoice number, which finish must not change. */
    private boolean isGeneratedKey(Column column) {
        List<String> primaryKey = catalog.getPrimaryKey(column.table());
        boolean wholePrimaryKey = primaryKey.equals(List.of(column.name()));
        if (catalog.isInherited(column)
                || !(primaryKey.isEmpty()
                        || wholePrimaryKey
                        || (primaryKey.contains(column.name()) && !catalog.hasForeignKey(column)))) {
            return false;
        }
        // A trigger or a default may also compute one part of a composite key, such as the number of a partition.
        return column.isGenerated()
                || column.sequence() != null
                || assignments.getAssignments(column).stream()
                        .anyMatch(assignment -> wholePrimaryKey ? !catalog.hasForeignKey(column) : assignment.counts());
    }

    private List<Column> findKeysOfNamedTable(TableName table) {
        List<String> primaryKey = catalog.getPrimaryKey(table);
        List<Column> keyColumns = findGeneratedKeys(table);
        if (keyColumns.isEmpty() && !catalog.getParents(table).isEmpty()) {
            throw new InvalidConfigurationException(
                    catalog.formatName(table) + " is a partition or a child table of "
                            + catalog.formatNames(catalog.getParents(table)) + ".",
                    "Give --table the parent table.");
        }
        if (keyColumns.isEmpty()) {
            keyColumns = catalog.getColumns(table).stream()
                    .filter(column -> primaryKey.equals(List.of(column.name())) && column.kind() == Column.Kind.INTEGER)
                    .toList();
        }
        if (keyColumns.isEmpty()) {
            throw new InvalidConfigurationException(
                    catalog.formatName(table)
                            + " has no auto-increment, serial, identity or single integer primary key.",
                    "Give --table the table whose key it refers to; check --all lists every key.");
        }
        return keyColumns;
    }

    /** {@code source} is the option or the line of a file that gave {@code text}, for messages. */
    Column resolveColumn(String source, String text) {
        List<String> parts = Identifiers.splitQualifiedName(text);
        if (parts.size() < 2) {
            throw new InvalidConfigurationException(
                    source + " " + text + " does not name a column.", "Write it as table.column.");
        }
        TableName table;
        try {
            table = resolveTable(text, parts.subList(0, parts.size() - 1));
        } catch (InvalidConfigurationException e) {
            throw new InvalidConfigurationException(source + " " + text + ": " + e.problem(), e.remedy());
        }
        return catalog.findColumn(table.column(parts.getLast()))
                .orElseThrow(() -> new InvalidConfigurationException(
                        source + " " + text + " names no numeric column of " + catalog.formatName(table)
                                + ", and no text or integer array column.",
                        "Its columns of these types are: "
                                + catalog.getAllColumns(table).stream()
                                        .map(Column::name)
                                        .collect(joining(", ")) + "."));
    }

    /** Prefers an exact match to a case-insensitive one, and the default schema to other schemas. */
    private TableName resolveTable(String text, List<String> parts) {
        if (parts.isEmpty() || parts.size() > 2) {
            throw new InvalidConfigurationException(
                    "'" + text + "' does not name a table.",
                    "Write table or schema.table, with double quotes around a name that contains a dot or a quote.");
        }
        String name = parts.getLast();
        String schema = parts.size() == 2 ? parts.getFirst() : catalog.getDefaultSchema();
        List<Predicate<TableName>> matchers = List.of(
                new TableName(schema, name)::equals,
                table -> table.schema().equalsIgnoreCase(schema) && table.name().equalsIgnoreCase(name),
                table -> parts.size() == 1
                        && isInScope.test(table)
                        && table.name().equalsIgnoreCase(name));
        for (Predicate<TableName> matcher : matchers) {
            List<TableName> matches =
                    catalog.getTables().stream().filter(matcher).toList();
            if (matches.size() == 1) {
                return matches.getFirst();
            } else if (!matches.isEmpty()) {
                throw new InvalidConfigurationException(
                        "'" + text + "' could mean " + catalog.formatNames(matches) + ".",
                        "Give its schema and exact spelling.");
            }
        }
        throw new InvalidConfigurationException(
                "There is no table " + Identifiers.formatName(name) + " in " + Identifiers.formatName(schema)
                        + " that is visible to this user.",
                "Check the name and the URL's database; check --all lists every key.");
    }
}
