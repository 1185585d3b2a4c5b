package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * A snapshot of the objects attached to some tables and their views, without column types. It is taken before a change
 * and compared before the commit, so that a change that would lose a property is rolled back.
 */
public final class PostgresInventory {
    /** The start of the name of the entry that records that a materialized view is populated. */
    public static final String VIEW_ROWS_PREFIX = "the rows of ";

    private static final Pattern SHADOW_OBJECT = Pattern.compile("idgen_new_|" + Identifiers.SYNC_PREFIX);

    private final Session session;
    private final String query;
    private final Map<String, String> objectsBefore;

    public PostgresInventory(Session session, PostgresSyntax sql, List<TableName> tables) {
        this.session = session;
        this.query = buildQuery(sql.formatOids(tables));
        this.objectsBefore = readObjects();
    }

    private Map<String, String> readObjects() {
        Map<String, String> objects = new TreeMap<>();
        session.forEachRow(query, row -> objects.put(row.getString(1), row.getString(2)));
        objects.keySet().removeIf(SHADOW_OBJECT.asPredicate());
        return objects;
    }

    /** Throws if an object that {@code ignored} does not accept has been lost, altered or added. */
    public void requireUnchanged(Predicate<String> ignored) {
        Map<String, String> objectsAfter = readObjects();
        List<String> changed = Stream.concat(objectsBefore.keySet().stream(), objectsAfter.keySet().stream())
                .distinct()
                .filter(object ->
                        !Objects.equals(objectsBefore.get(object), objectsAfter.get(object)) && !ignored.test(object))
                .toList();
        if (!changed.isEmpty()) {
            throw new IdGenException(
                    "Widening would lose or alter the name, grants or settings of " + String.join(", ", changed)
                            + ". It was rolled back.",
                    "Drop or simplify that object, run widen, and then recreate it.");
        }
    }

    private static String buildQuery(String tableOids) {
        return """
            WITH RECURSIVE dependent(class, id) AS (
                SELECT tableoid, oid FROM pg_class WHERE oid IN %1$s
                UNION SELECT CASE classid WHEN 'pg_rewrite'::regclass THEN 'pg_class'::regclass ELSE classid END,
                    COALESCE((SELECT ev_class FROM pg_rewrite WHERE oid = objid AND classid = 'pg_rewrite'::regclass), objid)
                FROM dependent, LATERAL (SELECT classid, objid FROM pg_depend WHERE refclassid = class AND refobjid = id OFFSET 0) d
                WHERE classid IN ('pg_rewrite'::regclass, 'pg_type'::regclass, 'pg_proc'::regclass)
                    OR (classid = 'pg_class'::regclass AND EXISTS (SELECT FROM pg_sequence WHERE seqrelid = objid))),
            relation(id) AS (SELECT id FROM dependent WHERE class = 'pg_class'::regclass),
            object(class, id, part, facts) AS (
                SELECT 'pg_class', oid, 0, concat_ws(' ', relkind, relowner::regrole, relreplident, reltablespace, relpersistence, relam, relrowsecurity, relforcerowsecurity,
                        ARRAY(SELECT unnest(reloptions) ORDER BY 1), ARRAY(SELECT unnest(reloptions) FROM pg_class WHERE oid = c.reltoastrelid ORDER BY 1),
                        ARRAY(SELECT unnest(COALESCE(relacl, acldefault(CASE relkind WHEN 'S' THEN 's' ELSE 'r' END::"char", relowner)))::text ORDER BY 1),
                        ARRAY(SELECT attname FROM pg_attribute WHERE attrelid = id AND attnum > 0 AND NOT attisdropped ORDER BY attnum),
                        ARRAY(SELECT inhparent::regclass FROM pg_inherits WHERE inhrelid = id ORDER BY inhseqno),
                        ARRAY(SELECT srsubid FROM pg_subscription_rel WHERE srrelid = id ORDER BY 1),
                        ARRAY(SELECT prpubid FROM pg_publication_rel WHERE prrelid = id ORDER BY 1),
                        (SELECT (seqstart, seqincrement, seqcache, seqcycle) FROM pg_sequence WHERE seqrelid = id))
                    FROM relation JOIN pg_class c ON oid = id
                UNION ALL SELECT 'pg_class', id, attnum, concat_ws(' ', attnotnull, atthasdef, attidentity, attgenerated, attislocal, attstattarget, attoptions,
                        NULLIF(attstorage, typstorage), attcompression, NULLIF(attcollation, typcollation), ARRAY(SELECT unnest(attacl)::text ORDER BY 1))
                    FROM relation JOIN pg_attribute ON attrelid = id JOIN pg_type t ON t.oid = atttypid WHERE attnum > 0 AND NOT attisdropped
                UNION ALL SELECT 'pg_class', indexrelid, 0, concat_ws(' ', indisunique, indisvalid, indisclustered, indisreplident, reloptions, reltablespace, relispartition)
                    FROM relation JOIN pg_index ON indrelid = id JOIN pg_class ON oid = indexrelid
                UNION ALL SELECT 'pg_constraint', c.oid, 0, concat_ws(' ', contype, condeferrable, condeferred, confupdtype, confdeltype, confmatchtype,
                        NULLIF(confrelid, 0)::regclass, CASE WHEN contype IN ('c', 'n') THEN (convalidated, conislocal, connoinherit) END)
                    FROM pg_constraint c WHERE (conrelid = ANY (ARRAY(TABLE relation)) OR confrelid IN %1$s)
                        AND NOT EXISTS (SELECT FROM pg_constraint parent WHERE parent.oid = c.conparentid AND parent.confrelid <> c.confrelid)
                UNION ALL SELECT 'pg_trigger', oid, 0, tgenabled::text FROM relation JOIN pg_trigger ON tgrelid = id WHERE NOT tgisinternal
                UNION ALL SELECT 'pg_rewrite', oid, 0, ev_enabled::text FROM relation JOIN pg_rewrite ON ev_class = id
                UNION ALL SELECT 'pg_policy', oid, 0, polcmd::text FROM relation JOIN pg_policy ON polrelid = id
                UNION ALL SELECT 'pg_statistic_ext', oid, 0, stxstattarget::text FROM relation JOIN pg_statistic_ext ON stxrelid = id
                UNION ALL SELECT 'pg_type', oid, 0, typacl::text FROM dependent JOIN pg_type t ON t.tableoid = class AND oid = id WHERE typrelid <> 0
                UNION ALL SELECT 'pg_proc', oid, 0, concat_ws(' ', proowner, ARRAY(SELECT unnest(COALESCE(proacl, acldefault('f', proowner)))::text ORDER BY 1))
                    FROM dependent JOIN pg_proc p ON p.tableoid = class AND oid = id)
            SELECT pg_describe_object(class::regclass, id, part), concat_ws(' ', facts,
                (SELECT description FROM pg_description WHERE classoid = class::regclass AND objoid = id AND objsubid = part),
                ARRAY(SELECT label FROM pg_seclabel WHERE classoid = class::regclass AND objoid = id AND objsubid = part ORDER BY provider))
            FROM object
            UNION ALL SELECT '%2$s' || oid::regclass, '' FROM relation JOIN pg_class ON oid = id WHERE relkind = 'm' AND relispopulated
            """.formatted(tableOids, VIEW_ROWS_PREFIX);
    }
}
