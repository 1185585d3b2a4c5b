package dev.idgen.migrate.internal.schema;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * A foreign key. The referential actions are spelled as in SQL, such as {@code SET NULL}. They are read only on MySQL
 * and MariaDB, and are empty elsewhere.
 */
public record ForeignKey(
        String name,
        TableName child,
        List<String> columns,
        TableName parent,
        List<String> parentColumns,
        String onUpdate,
        String onDelete) {

    /** Merges single-column entries, given in column order, into one foreign key for each table and name. */
    public static List<ForeignKey> mergeColumnPairs(List<ForeignKey> columnPairs) {
        Map<List<Object>, ForeignKey> merged = new LinkedHashMap<>();
        for (ForeignKey pair : columnPairs) {
            merged.merge(List.of(pair.child, pair.name), pair, ForeignKey::appendColumns);
        }
        return List.copyOf(merged.values());
    }

    private ForeignKey appendColumns(ForeignKey next) {
        return new ForeignKey(
                name,
                child,
                Stream.concat(columns.stream(), next.columns.stream()).toList(),
                parent,
                Stream.concat(parentColumns.stream(), next.parentColumns.stream())
                        .toList(),
                onUpdate,
                onDelete);
    }

    public ForeignKey withNames(String newName, TableName newChild, TableName newParent) {
        return new ForeignKey(newName, newChild, columns, newParent, parentColumns, onUpdate, onDelete);
    }

    public boolean involvesAny(Set<ColumnName> columnNames) {
        return columns.stream().map(child::column).anyMatch(columnNames::contains)
                || parentColumns.stream().map(parent::column).anyMatch(columnNames::contains);
    }

    /** Whether an update or a delete in the parent changes rows of the child. */
    public boolean isCascading() {
        return Stream.of(onUpdate, onDelete).anyMatch(rule -> rule.equals("CASCADE") || rule.startsWith("SET"));
    }
}
