package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.SqlText;
import java.util.ArrayList;
import java.util.List;

/** Reads the SQL of views, and that of pg_stat_statements if the extension is in use. */
final class PostgresQueryReader {
    private PostgresQueryReader() {}

    static List<SqlText> readQueries(Session session) {
        List<SqlText> queries = new ArrayList<>(session.query(
                "SELECT oid::regclass, COALESCE(pg_get_viewdef(oid), '') FROM pg_class"
                        + " WHERE relkind IN ('v', 'm') AND oid >= 16384 ORDER BY relname",
                row -> new SqlText("view " + row.getString(1), row.getString(2))));
        for (String schema : session.queryStrings(
                "SELECT extnamespace::regnamespace FROM pg_extension WHERE extname = 'pg_stat_statements'")) {
            // The query fails if the server has not loaded the library, or if the user lacks the privilege.
            RetryPolicy.tryExecute(
                    () -> session.queryStrings("SELECT query FROM " + schema + ".pg_stat_statements WHERE dbid ="
                                    + " (SELECT oid FROM pg_database WHERE datname = current_database())")
                            .forEach(sql -> queries.add(new SqlText(SqlText.STATISTICS_ORIGIN, sql))),
                    failure -> failure.hasSqlState("55000", "42501"));
        }
        return queries;
    }
}
