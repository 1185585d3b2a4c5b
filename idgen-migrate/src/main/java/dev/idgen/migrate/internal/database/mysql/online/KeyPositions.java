package dev.idgen.migrate.internal.database.mysql.online;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds positions in a table's primary key, and builds SQL conditions on them. A position lists the key's values in
 * hexadecimal, so that it can be stored. The empty position precedes all rows.
 */
final class KeyPositions {
    private static final Pattern NUMERIC = Pattern.compile(".*int|decimal|year");
    private static final Pattern BINARY = Pattern.compile(".*binary");
    private static final Pattern TEXTUAL = Pattern.compile(".*char|date.*|time.*");

    private final Session session;
    private final MySqlSyntax sql;
    private final List<ShadowTable.StoredColumn> keyColumns;

    KeyPositions(Session session, MySqlSyntax sql, List<ShadowTable.StoredColumn> keyColumns) {
        this.session = session;
        this.sql = sql;
        this.keyColumns = keyColumns;
    }

    /** Returns whether the column's values can be written as literals that compare in the order of their index. */
    static boolean isScannable(ShadowTable.StoredColumn column) {
        return Stream.of(NUMERIC, BINARY, TEXTUAL)
                .anyMatch(types -> types.matcher(column.type()).matches());
    }

    /** Converts to hexadecimal in an outer query, so that rows skipped by an OFFSET are not converted. */
    List<List<String>> findPositions(
            String alias, String fromClause, String condition, String direction, String limit) {
        String hex = keyColumns.stream()
                .map(column -> (BINARY.matcher(column.type()).matches()
                                ? "HEX(%s)"
                                : "HEX(CAST(%s AS CHAR CHARACTER SET utf8mb4))")
                        .formatted(sql.quote(column.name())))
                .collect(joining(", "));
        UnaryOperator<String> joinColumns = pattern -> keyColumns.stream()
                .map(column -> pattern.formatted(sql.quote(column.name())))
                .collect(joining(", "));
        String query = "SELECT %s FROM (SELECT %s FROM %s WHERE %s ORDER BY %s LIMIT %s) found ORDER BY %s"
                .formatted(
                        hex,
                        joinColumns.apply(alias + ".%s"),
                        fromClause,
                        condition,
                        joinColumns.apply(alias + ".%s" + direction),
                        limit,
                        joinColumns.apply("%s"));
        return session.query(query, row -> {
            List<String> values = new ArrayList<>();
            for (int i = 1; i <= keyColumns.size(); i++) {
                values.add(row.getString(i));
            }
            return values;
        });
    }

    String buildAfterCondition(String alias, List<String> position) {
        return position.isEmpty() ? "true" : buildKeyComparison(alias, position, ">", ">");
    }

    String buildUpToCondition(String alias, List<String> position) {
        return buildKeyComparison(alias, position, "<", "<=");
    }

    String buildEqualsCondition(String alias, List<String> position) {
        return IntStream.range(0, keyColumns.size())
                .mapToObj(i -> buildColumnComparison(alias, i, "=", position))
                .collect(joining(" AND ", "(", ")"));
    }

    /** Compares column by column, because the servers use no index for a comparison of row constructors. */
    private String buildKeyComparison(String alias, List<String> position, String operator, String lastOperator) {
        String condition = buildColumnComparison(alias, keyColumns.size() - 1, lastOperator, position);
        for (int i = keyColumns.size() - 2; i >= 0; i--) {
            condition = "(" + buildColumnComparison(alias, i, operator, position) + " OR "
                    + buildColumnComparison(alias, i, "=", position) + " AND " + condition + ")";
        }
        return condition;
    }

    private String buildColumnComparison(String alias, int index, String operator, List<String> position) {
        ShadowTable.StoredColumn column = keyColumns.get(index);
        byte[] bytes = HexFormat.of().parseHex(position.get(index));
        String text = new String(bytes, UTF_8);
        String value = BINARY.matcher(column.type()).matches()
                ? "x'" + HexFormat.of().formatHex(bytes) + "'"
                : NUMERIC.matcher(column.type()).matches()
                        ? new BigDecimal(text).toPlainString()
                        : sql.quoteLiteral(text);
        return alias + "." + sql.quote(column.name()) + " " + operator + " " + value;
    }
}
