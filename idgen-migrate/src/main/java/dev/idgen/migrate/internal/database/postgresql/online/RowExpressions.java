package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import java.util.List;
import java.util.regex.Pattern;

/** SQL expressions over a row of a source table, its shadow or its log. {@code row} is an alias, OLD or NEW. */
final class RowExpressions {
    /** Types whose values are hashed directly, because equal values are identical. Others are hashed as text. */
    private static final Pattern HASHABLE_TYPE = Pattern.compile(
            "smallint|integer|bigint|boolean|uuid|bytea|date|timestamp(\\(\\d\\))? with(out)? time zone");

    private static final Pattern TEXT_TYPE = Pattern.compile("(text|character varying(\\(\\d+\\))?)( COLLATE .*)?");

    private final PostgresSyntax sql;
    private final SourceTable table;
    private final List<SourceTable.Attribute> storedColumns;

    RowExpressions(PostgresSyntax sql, SourceTable table) {
        this.sql = sql;
        this.table = table;
        this.storedColumns = table.columns().stream()
                .filter(column -> !column.generation().equals("v"))
                .toList();
    }

    /** Returns the columns that identify a row in the log: the key, or the whole row if there is no key. */
    List<String> getLoggedColumns() {
        return table.key().isEmpty()
                ? storedColumns.stream().map(SourceTable.Attribute::name).toList()
                : table.key().stream()
                        .map(SourceTable.KeyColumn::name)
                        .distinct()
                        .toList();
    }

    String listColumns(String row, List<String> columns) {
        return columns.stream().map(column -> row + "." + sql.quote(column)).collect(joining(", "));
    }

    /** Builds an INSERT of {@code row} into the shadow, which the caller can extend with FROM and WHERE. */
    String buildInsert(String row) {
        List<String> columns = storedColumns.stream()
                .filter(column -> column.generation().isEmpty())
                .map(SourceTable.Attribute::name)
                .toList();
        return "INSERT INTO %s (%s) SELECT %s"
                .formatted(sql.quoteQualified(table.getShadowName()), sql.quote(columns), listColumns(row, columns));
    }

    String buildKeyMatch(String row, String otherRow) {
        return table.key().stream()
                .map(column -> "%1$s.%3$s %4$s %2$s.%3$s"
                        .formatted(row, otherRow, sql.quote(column.name()), column.equalityOperator()))
                .collect(joining(" AND ", "(", ")"));
    }

    /**
     * Builds the row's text, which is equal only for identical rows, even if their types have no equality operator. The
     * cast gives a widened char(n) the same padding in the source and in the shadow.
     */
    String buildImage(String row) {
        return storedColumns.stream()
                .map(column -> row + "." + sql.quote(column.name()) + (column.widened() ? "::" + column.type() : ""))
                .collect(joining(", ", "(ROW(", ")::text COLLATE \"C\")"));
    }

    /** The outer hash makes the result nonlinear, so that a sum changes if two rows exchange values. */
    String buildChecksum(String row) {
        return "hashint8extended(" + buildHash(row, storedColumns) + ", 0)";
    }

    /** Builds an immutable hash, for the index that finds a row of a table without a key. */
    String buildLookupHash(String row) {
        return buildHash(
                row,
                storedColumns.stream()
                        .filter(column -> HASHABLE_TYPE.matcher(column.type()).matches()
                                || TEXT_TYPE.matcher(column.type()).matches())
                        .toList());
    }

    private String buildHash(String row, List<SourceTable.Attribute> columns) {
        return columns.stream()
                .map(column -> row + "." + sql.quote(column.name())
                        + (HASHABLE_TYPE.matcher(column.type()).matches()
                                ? (column.widened() ? "::bigint" : "")
                                : "::text COLLATE \"C\""))
                .collect(joining(", ", "hash_record_extended(ROW(", "), 0)"));
    }
}
