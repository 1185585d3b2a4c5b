package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.SqlText;
import java.util.ArrayList;
import java.util.List;

/** Reads the SQL of views, and the statement digests of the performance schema if the user may read them. */
public final class MySqlQueryReader {
    private MySqlQueryReader() {}

    public static List<SqlText> readQueries(Session session) {
        List<SqlText> queries = new ArrayList<>(session.query(
                "SELECT table_name, COALESCE(view_definition, '') FROM information_schema.views"
                        + " WHERE table_schema = DATABASE() ORDER BY table_name",
                row -> new SqlText("view " + row.getString(1), row.getString(2))));
        RetryPolicy.tryExecute(
                () -> session.queryStrings(
                                "SELECT digest_text FROM performance_schema.events_statements_summary_by_digest"
                                        + " WHERE schema_name = DATABASE() AND count_star > sum_errors")
                        .forEach(sql -> queries.add(new SqlText(SqlText.STATISTICS_ORIGIN, sql))),
                failure -> failure.hasSqlState("42000", "42S02"));
        return queries;
    }
}
