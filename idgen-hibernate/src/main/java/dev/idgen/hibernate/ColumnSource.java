package dev.idgen.hibernate;

import java.util.List;
import java.util.Map;

/**
 * The source of the ids in a column.
 *
 * @param attributeName the attribute for which the ids are generated
 * @param generated true for that attribute's own column, false for a column that gets a copy, such as a foreign key
 */
record ColumnSource(String attributeName, boolean generated) {
    static List<IdColumn> selectGenerated(Map<IdColumn, ColumnSource> columns) {
        return columns.entrySet().stream()
                .filter(entry -> entry.getValue().generated())
                .map(Map.Entry::getKey)
                .toList();
    }
}
