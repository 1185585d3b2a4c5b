package dev.idgen.internal.sql;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdLayout;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.lease.LeaseRecord;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The SQL fragments that select the database's worker and claim it in {@code idgen_lease}. The database evaluates them,
 * so that one migration file is right in every environment. Each error expression is NULL or a message of at most 128
 * characters, which is MySQL's limit.
 */
final class WorkerClaimSql {
    private WorkerClaimSql() {}

    /** Returns the fragments by placeholder name. They contain further placeholders. */
    static Map<String, String> buildFragments(
            SqlProduct product, IdLayout layout, boolean mayReplace, List<SqlIdInstaller.KeyColumn> keys) {
        Map<String, String> fragments = new HashMap<>();
        fragments.put("leases", "idgen_lease WHERE namespace = '{{namespace}}'");
        fragments.put("integer_type", product == SqlProduct.MYSQL ? "SIGNED" : "BIGINT");
        fragments.put("database_owner", "'" + LeaseRecord.DATABASE_OWNER + "'");
        fragments.put("worker", product == SqlProduct.POSTGRESQL ? "id_worker" : "@idgen_worker");
        fragments.put("divide", product == SqlProduct.MYSQL ? "DIV" : "/");
        fragments.put("datacenter_size", String.valueOf(1L << layout.machineBits()));
        fragments.put(
                "now_millis",
                switch (product) {
                    case POSTGRESQL -> "(extract(epoch FROM clock_timestamp()) * 1000)::bigint";
                    case MYSQL -> "TIMESTAMPDIFF(MICROSECOND, '1970-01-01', UTC_TIMESTAMP(3)) DIV 1000";
                    case H2 -> "CAST(EXTRACT(EPOCH FROM CURRENT_TIMESTAMP) * 1000 AS BIGINT)";
                });
        fragments.put("installed_worker", """
                (SELECT worker FROM idgen_sql_ids WHERE namespace = '{{namespace}}' AND layout = '{{layout}}')""");
        fragments.put("conflict_error", mayReplace ? "NULL" : """
                (SELECT 'The id functions have another layout or namespace. Pass those in idgen_sql_ids, or run idgen-migrate sql-ids --replace.'
                  FROM idgen_sql_ids WHERE namespace <> '{{namespace}}' OR layout <> '{{layout}}')""");
        fragments.put("unexplained_ids_error", buildUnexplainedIdsError(SqlIdLayout.of(layout), keys));
        // A worker of the functions in another schema is not free, because each schema has its own counter.
        // The highest free worker is the pool's last one, or one that has a record, or the one below a record.
        fragments.put("free_worker", """
                (SELECT MAX(candidates.worker)
                  FROM (SELECT {{max_worker}} AS worker
                    UNION SELECT worker FROM {{leases}}
                    UNION SELECT worker - 1 FROM {{leases}}
                    UNION SELECT worker - MOD(worker, {{datacenter_size}}) + {{datacenter_size}} - 1 FROM {{leases}}) candidates
                  WHERE candidates.worker >= 0
                    AND NOT EXISTS (SELECT 1 FROM {{leases}} AND worker = candidates.worker
                      AND (fixed_worker <> 0 OR ceiling_millis >= {{now_millis}}))
                    AND ((SELECT COUNT(DISTINCT worker {{divide}} {{datacenter_size}}) FROM {{leases}} AND worker >= 0) <> 1
                      OR candidates.worker {{divide}} {{datacenter_size}} = (SELECT MAX(worker) FROM {{leases}}) {{divide}} {{datacenter_size}}))""");
        fragments.put("claim_error", """
                CASE
                  WHEN EXISTS (SELECT 1 FROM {{leases}} AND worker = -1 AND layout <> '{{layout}}')
                  THEN 'The namespace has another id layout in idgen_lease. Pass the --layout and --namespace of the application.'
                  WHEN {{worker}} IS NULL
                  THEN 'No worker is free for the database. Stop a generator, or pass --worker with one that no application uses.'
                  WHEN EXISTS (SELECT 1 FROM {{leases}} AND worker = {{worker}}
                    AND owner NOT IN ('', {{database_owner}}) AND ceiling_millis >= {{now_millis}})
                  THEN 'A generator holds the worker for the database. Pass another --worker, or stop that generator.'
                END""");
        fragments.put("insert_lease", """
                INSERT INTO idgen_lease SELECT '{{namespace}}' AS namespace, {{worker}} AS worker, 'new' AS token, '' AS owner,
                    0 AS floor_millis, 0 AS ceiling_millis, 0 AS fixed_worker, '{{layout}}' AS layout, '' AS host, '' AS address,
                    0 AS acquired_millis, 0 AS heartbeat_millis
                  FROM (SELECT 1 AS one) single_row WHERE NOT EXISTS (SELECT 1 FROM {{leases}} AND worker = {{worker}})""");
        // A generator that has claimed the worker in the meantime loses it, and its ceiling becomes the floor.
        fragments.put("claim_lease", """
                UPDATE idgen_lease SET floor_millis = ceiling_millis, ceiling_millis = {{end_millis}},
                    token = CONCAT('database-', {{now_millis}}), owner = {{database_owner}}, host = {{database_owner}}, address = 'idgen_next_id()',
                    acquired_millis = {{now_millis}}, heartbeat_millis = {{now_millis}}
                  WHERE namespace = '{{namespace}}' AND worker = {{worker}} AND COALESCE(owner, '') <> {{database_owner}}""");
        // The header's ceiling is the fence above any lease that a restore has lost.
        fragments.put("floor_tick", """
                (SELECT GREATEST(MAX(CASE WHEN worker = -1 THEN ceiling_millis ELSE floor_millis END) - {{epoch_millis}}, 0) {{divide}} {{tick_millis}}
                  FROM {{leases}} AND (worker = {{worker}} OR (worker = -1 AND owner = 'restored')))""");
        return fragments;
    }

    /** If no lease here covers a key's newest id, the application leases elsewhere, so any worker may be in use. */
    private static String buildUnexplainedIdsError(SqlIdLayout layout, List<SqlIdInstaller.KeyColumn> keys) {
        if (keys.isEmpty()) {
            return "NULL";
        }
        LayoutMath math = layout.math();
        // Ids of a layout with few bits are lower than those that the guards reserve for auto-increment.
        long lowestId = Math.min(GuardConstants.LOW_IDS_END, 1L << (math.timeBits() + math.timeShift() - 8));
        String newestIds = keys.stream()
                .map(key ->
                        "SELECT CAST(MAX(%1$s) AS {{integer_type}}) AS newest_id FROM %2$s WHERE %1$s >= %3$d AND %1$s < %4$d"
                                .formatted(key.quotedName(), key.quotedTable(), lowestId, GuardConstants.CEILING_START))
                .collect(joining("\n    UNION ALL "));
        return """
                (SELECT MAX('A key has ids that no lease in this database explains. Pass --worker with a worker that no application uses.')
                  FROM (%s) newest_ids
                  WHERE {{worker}} IS NULL AND newest_id IS NOT NULL AND NOT EXISTS (SELECT 1 FROM {{leases}}
                    AND worker = MOD(newest_id {{divide}} %d, {{max_worker}} + 1)
                    AND ceiling_millis >= {{epoch_millis}} + newest_id {{divide}} %d * {{tick_millis}}))""".formatted(newestIds, 1L << math.workerShift(), 1L << math.timeShift());
    }
}
