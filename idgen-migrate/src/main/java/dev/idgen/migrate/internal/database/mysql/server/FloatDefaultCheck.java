package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds FLOAT defaults that ALTER TABLE would change: it rounds them to the six digits that the server displays. */
public final class FloatDefaultCheck {
    private FloatDefaultCheck() {}

    /** Returns one message for each column of {@code table} whose default would be rounded. */
    public static List<String> describeRoundedDefaults(
            Session session, MySqlSyntax sql, Catalog catalog, TableName table) {
        Map<String, Float> displayedDefaults = new TreeMap<>();
        session.forEachRow(
                "SELECT column_name, column_default FROM information_schema.columns WHERE data_type = 'float'"
                        + " AND column_default REGEXP '^-?[0-9.]+(e-?[0-9]+)?$' AND extra NOT LIKE '%GENERATED%' AND "
                        + sql.buildTableCondition(table),
                row -> displayedDefaults.put(row.getString(1), Float.valueOf(row.getString(2))));
        List<String> problems = new ArrayList<>();
        // DEFAULT() needs a row, which the join supplies for an empty table.
        displayedDefaults.forEach((column, value) -> session
                .queryStrings("SELECT DEFAULT(t.%s) + 0e0 FROM (SELECT 1) one LEFT JOIN %s t ON true LIMIT 1"
                        .formatted(sql.quote(column), sql.quoteTable(table)))
                .stream()
                .filter(exact -> Float.parseFloat(exact) != value)
                .forEach(exact -> problems.add("The server would round the default of "
                        + catalog.formatName(table.column(column)) + " from " + exact + " to " + value
                        + ": make it a DOUBLE, or give it a default of six digits.")));
        return problems;
    }
}
