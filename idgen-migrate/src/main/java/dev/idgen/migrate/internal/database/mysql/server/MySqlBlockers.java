package dev.idgen.migrate.internal.database.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.ArrayList;
import java.util.List;

/** Finds the sessions that a wait may be caused by. Finds none if the user lacks the privileges to list them. */
public final class MySqlBlockers {
    /** The columns of a {@link Blocker}, from the process list {@code p} and its transactions {@code x}. */
    private static final String QUERY = """
            SELECT p.id, p.user, COALESCE(TIMESTAMPDIFF(SECOND, x.trx_started, %s), p.time), %s%s
            FROM information_schema.processlist p LEFT JOIN information_schema.innodb_trx x ON x.trx_mysql_thread_id = p.id
            WHERE p.id <> CONNECTION_ID() AND %s ORDER BY 3 DESC""";

    /** InnoDB shows the start of a transaction in the system's time zone. */
    private static final String SYSTEM_TIME = "CONVERT_TZ(UTC_TIMESTAMP(), '+00:00', 'SYSTEM')";

    private static final String LATEST_STATEMENT = """
            COALESCE(p.info, (SELECT MAX(sql_text) FROM performance_schema.events_statements_current
                JOIN performance_schema.threads USING (thread_id) WHERE processlist_id = p.id))""";

    private final Session session;
    private final MySqlSyntax sql;

    public MySqlBlockers(Session session, MySqlSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    /**
     * Finds the holders of metadata locks on {@code tableNames}. MariaDB does not list them by default, so there it
     * returns the open transactions, or else the sessions in this database, one of which may have run LOCK TABLES.
     */
    public List<Blocker> findTableLockHolders(List<String> tableNames) {
        List<String> conditions = new ArrayList<>();
        if (!sql.isMariaDb() && !tableNames.isEmpty()) {
            conditions.add("""
                    p.id IN (SELECT processlist_id FROM performance_schema.metadata_locks
                        JOIN performance_schema.threads ON thread_id = owner_thread_id WHERE lock_status = 'GRANTED' AND %s)""".formatted(buildLockedTablesCondition(tableNames)));
        }
        conditions.add("x.trx_id IS NOT NULL AND p.db = DATABASE()");
        conditions.add("(x.trx_id IS NOT NULL OR p.db = DATABASE() AND p.time > 0)");
        return findFirst(conditions);
    }

    /** Builds the condition on {@code metadata_locks} for {@code names}, which may also include database names. */
    String buildLockedTablesCondition(List<String> names) {
        return "object_type = 'TABLE' AND object_name IN (%1$s) AND object_schema IN (DATABASE(), %1$s)"
                .formatted(names.stream().map(sql::quoteLiteral).collect(joining(", ")));
    }

    /** Finds the transactions that hold row locks, preferring those in this database. */
    public List<Blocker> findRowLockHolders() {
        return findFirst(List.of("x.trx_rows_locked > 0 AND p.db = DATABASE()", "x.trx_rows_locked > 0"));
    }

    /** Builds a query for the open transactions that meet {@code condition}, with an identifier as the fifth column. */
    public String buildTransactionsQuery(String condition) {
        return QUERY.formatted(SYSTEM_TIME, selectStatement(), ", CONCAT_WS(' ', p.id, x.trx_started)", condition);
    }

    private List<Blocker> findFirst(List<String> conditions) {
        List<Blocker> blockers = new ArrayList<>();
        for (int i = 0; i < conditions.size() && blockers.isEmpty(); i++) {
            String query = QUERY.formatted(SYSTEM_TIME, selectStatement(), "", conditions.get(i));
            tryWithPrivileges(() -> blockers.addAll(session.query(query, Blocker::read)));
        }
        return blockers;
    }

    /** Only the performance schema knows the last statement of an idle session. */
    private String selectStatement() {
        return tryWithPrivileges(
                        () -> session.execute(
                                "SELECT 1 FROM performance_schema.events_statements_current, performance_schema.threads LIMIT 0"))
                ? LATEST_STATEMENT
                : "p.info";
    }

    private static boolean tryWithPrivileges(Runnable query) {
        return RetryPolicy.tryExecute(
                query,
                failure -> failure.hasErrorCode(
                        MySqlErrorCodes.PRIVILEGE_REQUIRED,
                        MySqlErrorCodes.TABLE_ACCESS_DENIED,
                        MySqlErrorCodes.NO_SUCH_TABLE));
    }
}
