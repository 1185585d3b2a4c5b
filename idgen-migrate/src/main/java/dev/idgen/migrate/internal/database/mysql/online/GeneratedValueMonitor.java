package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.List;

/**
 * Detects a stored generated value that differs in the shadow because of a write after the comparison. The writer's
 * session may have another time zone or SQL mode than the sync trigger, which then adds a row to a marker table.
 */
final class GeneratedValueMonitor {
    private final Session session;
    private final MySqlSyntax sql;
    private final ShadowTable shadowTable;

    GeneratedValueMonitor(Session session, MySqlSyntax sql, ShadowTable shadowTable) {
        this.session = session;
        this.sql = sql;
        this.shadowTable = shadowTable;
    }

    /** Creates the marker table if one is needed, and returns the statement that ends the sync triggers, or "". */
    String prepareTriggerStatement() {
        List<ShadowTable.StoredColumn> generated = shadowTable.readGeneratedColumns();
        if (generated.isEmpty()) {
            return "";
        }
        String markers = sql.quoteTable(shadowTable.markers);
        session.execute(
                "CREATE TABLE IF NOT EXISTS " + markers + " (session_id BIGINT UNSIGNED PRIMARY KEY) ENGINE=InnoDB");
        return """
                IF EXISTS (SELECT 1 FROM %s t, %s s WHERE %s AND %s AND %s AND NOT (%s) LOCK IN SHARE MODE)
                  THEN INSERT IGNORE INTO %s VALUES (CONNECTION_ID()); END IF;""".formatted(
                        sql.quoteTable(shadowTable.table),
                        sql.quoteTable(shadowTable.shadow),
                        shadowTable.buildSameKeyCondition("t", "NEW"),
                        shadowTable.buildSameKeyCondition("s", "NEW"),
                        shadowTable.buildSameValuesCondition(shadowTable.readColumns(), "t", "s"),
                        shadowTable.buildSameValuesCondition(generated, "t", "s"),
                        markers);
    }

    boolean hasMarkerTable() {
        return session.hasRows(sql.buildTableExistsQuery(shadowTable.markers));
    }

    /** The marker table must exist. */
    void requireNoDifference() {
        if (session.hasRows("SELECT 1 FROM " + sql.quoteTable(shadowTable.markers) + " LIMIT 1")) {
            throw new GeneratedValueException(shadowTable, "a recently written row");
        }
    }
}
