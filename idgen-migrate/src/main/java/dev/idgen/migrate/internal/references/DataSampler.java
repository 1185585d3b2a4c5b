package dev.idgen.migrate.internal.references;

import static java.util.stream.Collectors.joining;

import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Reads a bounded number of rows and looks up values in indexes, so that its cost is independent of the row count. */
public final class DataSampler {
    private static final int MAX_ROWS = 500;
    private static final int MAX_IDS = 40;
    private static final Pattern INTEGER = Pattern.compile("-?\\d{1,18}(\\.0*)?");

    /**
     * The sampled values of a column.
     *
     * @param values the distinct non-blank values, or the elements of arrays
     * @param complete whether the sample includes every row of the table
     */
    record Sample(List<String> values, boolean complete) {
        /** Returns positive integers in ascending order, evenly spaced if there are many. Others mean "none". */
        List<Long> listIds() {
            List<Long> ids = values.stream()
                    .filter(value -> INTEGER.matcher(value).matches())
                    .map(value -> Long.parseLong(value.replaceFirst("\\..*", "")))
                    .filter(id -> id > 0)
                    .distinct()
                    .sorted()
                    .toList();
            return ids.size() <= MAX_IDS
                    ? ids
                    : IntStream.range(0, MAX_IDS)
                            .mapToObj(i -> ids.get(i * (ids.size() - 1) / (MAX_IDS - 1)))
                            .toList();
        }

        boolean hasOnlyNonIntegers() {
            return !values.isEmpty() && values.stream().noneMatch(INTEGER.asMatchPredicate());
        }
    }

    private final Session session;
    private final SqlSyntax sql;
    private final Catalog catalog;
    private final Map<ColumnName, Long> counters;
    private final Map<Column, Sample> samples = new HashMap<>();
    private final Map<Column, Long> highestIds = new HashMap<>();

    public DataSampler(Session session, SqlSyntax sql, Catalog catalog, Map<ColumnName, Long> counters) {
        this.session = session;
        this.sql = sql;
        this.catalog = catalog;
        this.counters = counters;
    }

    /** Samples {@code columns} with one query for each table. */
    void readSamples(Collection<Column> columns) {
        Map<TableName, List<Column>> columnsByTable = new TreeMap<>();
        columns.stream()
                .distinct()
                .filter(column -> !catalog.isForeignTable(column.table()))
                .forEach(column -> Catalog.appendValue(columnsByTable, column.table(), column));
        columnsByTable.forEach(this::readTable);
    }

    /** Reads the newest rows where the primary key tells which they are, because their parents still exist. */
    private void readTable(TableName table, List<Column> columns) {
        List<String> primaryKey = catalog.getPrimaryKey(table);
        boolean ordered = !primaryKey.isEmpty() && catalog.getChildren(table).isEmpty();
        String query = "SELECT %s FROM %s%s LIMIT %s"
                .formatted(
                        sql.quote(columns.stream().map(Column::name).toList()),
                        sql.quoteTable(table),
                        ordered ? " ORDER BY " + sql.quote(primaryKey.getFirst()) + " DESC" : "",
                        MAX_ROWS);
        List<List<String>> rows;
        try {
            rows = session.query(query, row -> {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= columns.size(); i++) {
                    values.add(Objects.toString(row.getString(i), ""));
                }
                return values;
            });
        } catch (UncheckedSqlException e) {
            // The user lacks the SELECT privilege. Without a sample, no evidence is refuted.
            if (e.hasSqlState("42501", "42000")) {
                return;
            }
            throw e;
        }
        for (int i = 0; i < columns.size(); i++) {
            int index = i;
            boolean array = columns.get(i).kind() == Column.Kind.INTEGER_ARRAY;
            List<String> values = rows.stream()
                    .flatMap(row ->
                            Arrays.stream(array ? row.get(index).split("[^-\\d]+") : new String[] {row.get(index)}))
                    .map(String::strip)
                    .filter(value -> !value.isEmpty())
                    .distinct()
                    .toList();
            samples.put(columns.get(i), new Sample(values, rows.size() < MAX_ROWS));
        }
    }

    Sample getSample(Column column) {
        return samples.getOrDefault(column, new Sample(List.of(), false));
    }

    /** Returns the highest auto-increment id that {@code key} has had, or 0 if it has no rows or no index. */
    long getHighestId(Column key) {
        return highestIds.computeIfAbsent(key, _ -> {
            long highestStored = catalog.isIndexed(key.id()) ? session.queryLong(sql.selectMaxLowId(key)) : 0;
            long counter = counters.getOrDefault(key.id(), 0L);
            return highestStored > 0 && counter < GuardConstants.LOW_IDS_END
                    ? Math.max(highestStored, counter)
                    : highestStored;
        });
    }

    /** Counts how many of {@code ids} exist in the indexed column {@code key}. */
    long countExisting(Column key, List<Long> ids) {
        return session.queryLong("SELECT COUNT(DISTINCT %1$s) FROM %2$s WHERE %1$s IN (%3$s)"
                .formatted(
                        sql.quote(key.name()),
                        sql.quoteTable(key.table()),
                        ids.stream().map(String::valueOf).collect(joining(", "))));
    }
}
