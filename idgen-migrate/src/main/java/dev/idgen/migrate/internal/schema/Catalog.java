package dev.idgen.migrate.internal.schema;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** The tables, columns, keys and routines of a database, indexed so that no lookup scans all tables. */
public final class Catalog {
    private final String defaultSchema;
    private final Map<TableName, List<Column>> columns = new TreeMap<>();
    private final Map<TableName, List<String>> primaryKeys = new HashMap<>();
    private final Map<TableName, List<ForeignKey>> foreignKeysByChild = new HashMap<>();
    private final Map<TableName, List<ForeignKey>> foreignKeysByParent = new HashMap<>();
    private final Map<TableName, List<TableName>> parents = new HashMap<>();
    private final Map<TableName, List<TableName>> children = new HashMap<>();
    private final Map<TableName, List<Routine>> triggers = new HashMap<>();
    private final List<Routine> routines = new ArrayList<>();
    private final Map<ColumnName, List<String>> warnings = new HashMap<>();
    private final Map<ColumnName, SequenceLimit> sequenceLimits = new HashMap<>();
    private final Map<ColumnName, Long> partitionBounds = new HashMap<>();
    private final Map<ColumnName, ValueExpression> valueExpressions = new HashMap<>();
    private final Set<ColumnName> sqlIdDefaults = new HashSet<>();
    private final Map<TableName, List<InsertTrigger>> insertTriggers = new HashMap<>();
    private final Set<ColumnName> indexedColumns = new HashSet<>();
    private final Set<TableName> foreignTables = new HashSet<>();

    public Catalog(String defaultSchema) {
        this.defaultSchema = defaultSchema;
    }

    /** Ignores the tables that idgen-migrate itself creates. */
    public void addTable(TableName table) {
        if (!Identifiers.isIdgenObject(table.name())) {
            columns.putIfAbsent(table, new ArrayList<>());
        }
    }

    /** Ignores a column whose table was not added, such as a view's. */
    public void addColumn(Column column) {
        List<Column> tableColumns = columns.get(column.table());
        if (tableColumns != null) {
            tableColumns.add(column);
        }
    }

    public void addToPrimaryKey(ColumnName column) {
        appendValue(primaryKeys, column.table(), column.name());
    }

    public void addForeignKey(ForeignKey key) {
        if (columns.containsKey(key.child())) {
            appendValue(foreignKeysByChild, key.child(), key);
            appendValue(foreignKeysByParent, key.parent(), key);
        }
    }

    /** Records that {@code child} is a partition of {@code parent} or inherits from it. */
    public void addInheritance(TableName child, TableName parent) {
        appendValue(parents, child, parent);
        appendValue(children, parent, child);
    }

    public void addRoutine(Routine routine) {
        if (routine.table() != null) {
            appendValue(triggers, routine.table(), routine);
        }
        if (!Identifiers.isIdgenObject(routine.name().name())) {
            routines.add(routine);
        }
    }

    /** Records a database-specific reason why {@code column} may reject a large id. */
    public void addWarning(ColumnName column, String warning) {
        appendValue(warnings, column, warning);
    }

    public void addSequenceLimit(ColumnName column, SequenceLimit limit) {
        sequenceLimits.put(column, limit);
    }

    /** Records that {@code column} is the key of range partitions, none of which takes a value above {@code bound}. */
    public void addPartitionBound(ColumnName column, long bound) {
        partitionBounds.put(column, bound);
    }

    public void addValueExpression(ColumnName column, ValueExpression expression) {
        if (expression.sql().matches("(?i)(\\S+\\.)?\"?idgen_next_id\"?\\(\\)")) {
            sqlIdDefaults.add(column); // The default of a finished key is not a generator to remove.
        } else {
            valueExpressions.put(column, expression);
        }
    }

    public boolean hasSqlIdDefault(ColumnName column) {
        return sqlIdDefaults.contains(column);
    }

    /** Ignores the triggers that idgen-migrate itself creates. */
    public void addInsertTrigger(TableName table, InsertTrigger trigger) {
        if (!Identifiers.isIdgenObject(trigger.name())) {
            appendValue(insertTriggers, table, trigger);
        }
    }

    /** Records that {@code column} is the first column of an ordered index on all rows. */
    public void addIndexedColumn(ColumnName column) {
        indexedColumns.add(column);
    }

    /** Records that the rows of {@code table} are on another server. */
    public void addForeignTable(TableName table) {
        foreignTables.add(table);
    }

    public static <K, V> void appendValue(Map<K, List<V>> map, K key, V value) {
        map.computeIfAbsent(key, _ -> new ArrayList<>()).add(value);
    }

    public String getDefaultSchema() {
        return defaultSchema;
    }

    public Set<TableName> getTables() {
        return columns.keySet();
    }

    /** Returns the numeric columns of {@code table}. */
    public List<Column> getColumns(TableName table) {
        return getAllColumns(table).stream().filter(Column::isNumeric).toList();
    }

    /** Returns the columns of every {@link Column.Kind}. */
    public List<Column> getAllColumns(TableName table) {
        return columns.getOrDefault(table, List.of());
    }

    /** Falls back to a case-insensitive match, because MySQL may report a foreign key's columns in another case. */
    public Optional<Column> findColumn(ColumnName name) {
        List<Column> tableColumns = getAllColumns(name.table());
        return tableColumns.stream()
                .filter(column -> column.name().equals(name.name()))
                .findFirst()
                .or(() -> tableColumns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(name.name()))
                        .findFirst());
    }

    public List<String> getPrimaryKey(TableName table) {
        return primaryKeys.getOrDefault(table, List.of());
    }

    public List<ForeignKey> getForeignKeysFrom(TableName child) {
        return foreignKeysByChild.getOrDefault(child, List.of());
    }

    public List<ForeignKey> getForeignKeysTo(TableName parent) {
        return foreignKeysByParent.getOrDefault(parent, List.of());
    }

    public List<TableName> getParents(TableName table) {
        return parents.getOrDefault(table, List.of());
    }

    public List<TableName> getChildren(TableName table) {
        return children.getOrDefault(table, List.of());
    }

    public boolean isInherited(Column column) {
        return getParents(column.table()).stream()
                .anyMatch(parent -> findColumn(parent.column(column.name())).isPresent());
    }

    public boolean hasTrigger(TableName table, String name) {
        return triggers.getOrDefault(table, List.of()).stream()
                .anyMatch(trigger -> trigger.name().name().equals(name));
    }

    public List<Routine> getRoutines() {
        return routines;
    }

    public List<String> getWarnings(ColumnName column) {
        return warnings.getOrDefault(column, List.of());
    }

    /** Whether a column of {@code table} owns a sequence or has one in its default. */
    public boolean usesSequence(TableName table) {
        return getAllColumns(table).stream().anyMatch(column -> column.sequence() != null);
    }

    public Optional<SequenceLimit> findSequenceLimit(ColumnName column) {
        return Optional.ofNullable(sequenceLimits.get(column));
    }

    public Optional<Long> findPartitionBound(ColumnName column) {
        return Optional.ofNullable(partitionBounds.get(column));
    }

    public Optional<ValueExpression> findValueExpression(ColumnName column) {
        return Optional.ofNullable(valueExpressions.get(column));
    }

    public List<InsertTrigger> getInsertTriggers(TableName table) {
        return insertTriggers.getOrDefault(table, List.of());
    }

    /** Whether the server finds a value or the maximum of {@code column} without reading every row. */
    public boolean isIndexed(ColumnName column) {
        return indexedColumns.contains(column);
    }

    public boolean isForeignTable(TableName table) {
        return foreignTables.contains(table);
    }

    /** Formats a name for messages, in a form that {@code --table} accepts. */
    public String formatName(TableName table) {
        return (table.schema().equals(defaultSchema) ? "" : Identifiers.formatName(table.schema()) + ".")
                + Identifiers.formatName(table.name());
    }

    public String formatName(ColumnName column) {
        return formatName(column.table()) + "." + Identifiers.formatName(column.name());
    }

    public String formatNames(Collection<TableName> tables) {
        return tables.stream().map(this::formatName).collect(joining(", "));
    }

    /** Whether {@code column} is on the child side of a foreign key. */
    public boolean hasForeignKey(Column column) {
        return getForeignKeysFrom(column.table()).stream()
                .anyMatch(key -> key.columns().contains(column.name()));
    }
}
