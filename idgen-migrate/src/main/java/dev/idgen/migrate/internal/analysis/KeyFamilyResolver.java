package dev.idgen.migrate.internal.analysis;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** Finds the family of a key: every column that holds the key's values. */
public final class KeyFamilyResolver {
    private final Catalog catalog;
    private final RoutineScanner routineScanner;

    public KeyFamilyResolver(Catalog catalog, RoutineScanner routineScanner) {
        this.catalog = catalog;
        this.routineScanner = routineScanner;
    }

    /** Returns {@code seeds} and every column that is transitively connected to them, each with the reason. */
    public Map<Column, String> resolveFamily(Map<Column, String> seeds) {
        Map<Column, String> family = new LinkedHashMap<>(seeds);
        Deque<Column> pending = new ArrayDeque<>(seeds.keySet());
        while (!pending.isEmpty()) {
            findConnectedColumns(pending.remove())
                    .forEach((name, reason) -> catalog.findColumn(name)
                            .filter(column -> family.putIfAbsent(column, reason) == null)
                            .ifPresent(pending::add));
        }
        return family;
    }

    /** Follows foreign keys in both directions, because a column that references two tables connects their keys. */
    private Map<ColumnName, String> findConnectedColumns(Column column) {
        Map<ColumnName, String> reasons = new LinkedHashMap<>();
        TableName table = column.table();
        for (ForeignKey key : catalog.getForeignKeysTo(table)) {
            for (int i : findIndexes(key.parentColumns(), column)) {
                reasons.putIfAbsent(key.child().column(key.columns().get(i)), "foreign key " + key.name());
            }
        }
        for (ForeignKey key : catalog.getForeignKeysFrom(table)) {
            for (int i : findIndexes(key.columns(), column)) {
                reasons.putIfAbsent(
                        key.parent().column(key.parentColumns().get(i)), "target of foreign key " + key.name());
            }
        }
        for (TableName child : catalog.getChildren(table)) {
            reasons.putIfAbsent(child.column(column.name()), "part of " + catalog.formatName(table));
        }
        for (TableName parent : catalog.getParents(table)) {
            reasons.putIfAbsent(parent.column(column.name()), "parent of " + catalog.formatName(table));
        }
        routineScanner.getCopies(column.id()).stream()
                // A text column, as in an audit log, may hold other values too, so it is only a likely reference.
                .filter(copy -> copy.target().isNumeric())
                .forEach(copy -> reasons.putIfAbsent(copy.target().id(), "filled by " + copy.trigger()));
        return reasons;
    }

    private int[] findIndexes(List<String> names, Column column) {
        return IntStream.range(0, names.size())
                .filter(i ->
                        catalog.findColumn(column.table().column(names.get(i))).equals(Optional.of(column)))
                .toArray();
    }

    /** Splits {@code columns} into groups that must change together: by foreign key, table or inheritance. */
    public List<List<Column>> groupConnectedColumns(Collection<Column> columns) {
        Map<TableName, List<Column>> ungrouped = new TreeMap<>();
        columns.stream().distinct().forEach(column -> Catalog.appendValue(ungrouped, column.table(), column));
        List<List<Column>> groups = new ArrayList<>();
        while (!ungrouped.isEmpty()) {
            List<Column> group = new ArrayList<>(
                    ungrouped.remove(ungrouped.keySet().iterator().next()));
            for (int i = 0; i < group.size(); i++) {
                for (ColumnName connected : findConnectedColumns(group.get(i)).keySet()) {
                    group.addAll(Objects.requireNonNullElse(ungrouped.remove(connected.table()), List.of()));
                }
            }
            groups.add(group);
        }
        return groups;
    }
}
