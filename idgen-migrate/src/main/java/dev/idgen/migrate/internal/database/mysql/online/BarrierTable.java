package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.migrate.internal.database.mysql.server.MySqlBlockers;
import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/**
 * A table that lets an online run lock several tables at once without deadlocks. It also stores the flags that the
 * run's triggers read.
 *
 * <p>Every write to a copied table also locks the barrier, because the table's triggers refer to it. The server takes
 * the locks of one statement in the order of their names, and the barrier's name sorts first. A lock request therefore
 * waits at the barrier, holding no other lock, until the open transactions have ended. If it held one table while
 * waiting for another, the server would roll back any transaction that holds the second and requests the first.
 */
final class BarrierTable {
    /** While this flag is set, a sync trigger fails any write that it cannot repeat, so an equal shadow stays equal. */
    static final String EXACT_FLAG = "exact";

    final TableName table;

    private final Session session;
    private final MySqlSyntax sql;
    private final MySqlLocks locks;
    private final RetryPolicy retryPolicy;

    BarrierTable(Session session, MySqlSyntax sql, MySqlLocks locks, RetryPolicy retryPolicy, String schema) {
        this.session = session;
        this.sql = sql;
        this.locks = locks;
        this.retryPolicy = retryPolicy;
        this.table = new TableName(schema, "!idgen_gate");
    }

    void create() {
        session.execute("CREATE TABLE " + sql.quoteTable(table)
                + " (flag VARCHAR(32) PRIMARY KEY, raised BOOLEAN NOT NULL) ENGINE=InnoDB");
        setFlag(EXACT_FLAG, false);
    }

    void drop() {
        if (session.hasRows(sql.buildTableExistsQuery(table))) {
            locks.acquire("DROP TABLE IF EXISTS " + sql.quoteTable(table), List.of(table.name()));
        }
    }

    /**
     * Builds a trigger whose only effect is that writes to {@code triggerTable} lock the barrier. Like every trigger,
     * it only reads the barrier: a transaction that upgraded to a write lock would deadlock with the run.
     */
    String buildNoOpTrigger(TableName name, String event, TableName triggerTable) {
        return "CREATE TRIGGER %s BEFORE %s ON %s FOR EACH ROW IF false THEN DO %s; END IF"
                .formatted(sql.quoteTable(name), event, sql.quoteTable(triggerTable), buildFlagCondition(EXACT_FLAG));
    }

    /** Under LOCK TABLES, MySQL 9 cannot resolve PRECEDES until the table's triggers have changed once. */
    void reloadTriggers(TableName triggerTable, String temporaryRole) {
        TableName temporaryTrigger = triggerTable.deriveObjectName(temporaryRole);
        String drop = "DROP TRIGGER IF EXISTS " + sql.quoteTable(temporaryTrigger);
        session.execute(List.of(drop, buildNoOpTrigger(temporaryTrigger, "INSERT", triggerTable), drop));
    }

    static boolean isBarrierTrigger(TableName name) {
        return name.name().startsWith("idgen_gate_");
    }

    /**
     * Builds a condition that is true if {@code flag} is set. A locking read sees the current value, not a snapshot.
     */
    String buildFlagCondition(String flag) {
        return "EXISTS (SELECT 1 FROM %s.%s WHERE flag = '%s' AND raised LOCK IN SHARE MODE)"
                .formatted(sql.quote(table.schema()), sql.quote(table.name()), flag);
    }

    boolean isFlagSet(String flag) {
        return session.queryLong("SELECT " + buildFlagCondition(flag)) == 1;
    }

    String buildSetFlag(String flag, boolean value) {
        return "REPLACE INTO %s VALUES ('%s', %s)".formatted(sql.quoteTable(table), flag, value);
    }

    void setFlag(String flag, boolean value) {
        retryPolicy.retryUntil(
                "open transactions",
                () -> RetryPolicy.tryExecute(
                        () -> session.execute(buildSetFlag(flag, value)),
                        failure -> failure.hasErrorCode(MySqlErrorCodes.LOCK_WAIT_TIMEOUT, MySqlErrorCodes.DEADLOCK)),
                new MySqlBlockers(session, sql)::findRowLockHolders);
    }
}
