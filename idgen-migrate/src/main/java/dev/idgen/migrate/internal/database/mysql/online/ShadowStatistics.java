package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;

/** Collects for a shadow the optimizer statistics that its table has, which CREATE TABLE LIKE does not copy. */
final class ShadowStatistics {
    private final Session session;
    private final MySqlSyntax sql;
    private final ShadowTable shadowTable;
    private final RunControl control;

    ShadowStatistics(Session session, MySqlSyntax sql, ShadowTable shadowTable, RunControl control) {
        this.session = session;
        this.sql = sql;
        this.shadowTable = shadowTable;
        this.control = control;
    }

    void collectStatistics() {
        String analyze = "ANALYZE TABLE " + sql.quoteTable(shadowTable.shadow);
        session.execute(analyze);
        for (String clause : sql.isMariaDb() ? buildPersistentClauses() : buildHistogramClauses()) {
            control.throttle();
            control.executeMonitored(
                    "the histograms of " + shadowTable.table.name(), session, analyze + clause, _ -> List.of());
        }
        if (!sql.isMariaDb()) {
            // ANALYZE reports a failure as a result row, for example on a column that has since become unique.
            List<String> lost = new ArrayList<>(listHistogramColumns(shadowTable.table));
            lost.removeAll(listHistogramColumns(shadowTable.shadow));
            lost.forEach(column -> control.report(
                    "The server did not recreate the histogram of " + shadowTable.table.name() + "." + column + "."));
        }
    }

    private List<String> listHistogramColumns(TableName table) {
        return session.queryStrings("SELECT column_name" + buildHistogramSource(table));
    }

    private List<String> buildHistogramClauses() {
        return session.query(
                "SELECT column_name, histogram->>'$.\"number-of-buckets-specified\"', histogram->>'$.\"auto-update\"'"
                        + buildHistogramSource(shadowTable.table),
                row -> " UPDATE HISTOGRAM ON " + sql.quote(row.getString(1)) + " WITH " + row.getInt(2) + " BUCKETS"
                        + ("true".equals(row.getString(3)) ? " AUTO UPDATE" : ""));
    }

    private String buildHistogramSource(TableName table) {
        return " FROM information_schema.column_statistics" + buildCondition("schema_name", table);
    }

    /** MariaDB keeps its histograms in the database {@code mysql}, which needs a privilege of its own. */
    private List<String> buildPersistentClauses() {
        List<String> columns = new ArrayList<>();
        List<String> indexes = new ArrayList<>();
        String condition = buildCondition("db_name", shadowTable.table);
        if (!RetryPolicy.tryExecute(
                () -> {
                    columns.addAll(session.queryStrings("SELECT column_name FROM mysql.column_stats" + condition));
                    indexes.addAll(
                            session.queryStrings("SELECT DISTINCT index_name FROM mysql.index_stats" + condition));
                },
                failure -> failure.hasErrorCode(MySqlErrorCodes.TABLE_ACCESS_DENIED))) {
            control.report("This user cannot read mysql.column_stats. If " + shadowTable.table.name()
                    + " has histograms, run ANALYZE TABLE with PERSISTENT FOR ALL after the swap.");
        }
        return columns.isEmpty() && indexes.isEmpty()
                ? List.of()
                : List.of(" PERSISTENT FOR COLUMNS (" + sql.quote(columns) + ") INDEXES (" + sql.quote(indexes) + ")");
    }

    private String buildCondition(String schemaColumn, TableName table) {
        return " WHERE " + schemaColumn + " = " + sql.quoteLiteral(table.schema()) + " AND table_name = "
                + sql.quoteLiteral(table.name());
    }
}
