package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/**
 * Captures the writes to one source table, and applies them to its shadow.
 *
 * <p>A trigger logs each old row with the sign -1, and each new row with the sign 1. If the table has a key, only the
 * key is logged, and the shadow equals the source except in the logged keys. Otherwise whole rows are logged, and the
 * source equals the shadow plus the log. Neither depends on the order of the entries. An entry with the sign 0, which
 * TRUNCATE writes, requests a copy of the whole table.
 *
 * <p>A synchronous trigger writes to the shadow itself, and uses the log only if that fails. A conflict in the shadow
 * therefore never fails the application's statement.
 */
final class ChangeLog {
    static final String LOOKUP_INDEX_PREFIX = "idgen_copy_";

    /** The settings of every session that copies, replays or compares rows. */
    static final Map<String, String> SESSION_SETTINGS = Map.of(
            // A policy then causes an error, instead of hiding a row from both the copy and the comparison.
            "row_security", "off",
            // Rows are compared as text, which must be exact.
            "extra_float_digits", "3",
            // Otherwise dirty pages accumulate in the kernel, and every commit waits when a checkpoint flushes them.
            "backend_flush_after", "256kB");

    /** Looks up the few entries of a short log in the indexes, whatever the log's statistics say. */
    static final String USE_INDEX_JOINS =
            "SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off; SET LOCAL max_parallel_workers_per_gather = 0";

    private static final String ROW_TRIGGER = "\"~" + Identifiers.SYNC_PREFIX + "rows\"";
    private static final String TRUNCATE_TRIGGER = "\"~" + Identifiers.SYNC_PREFIX + "truncate\"";

    private final Session session;
    private final PostgresSyntax sql;
    private final SourceTable table;
    private final RowExpressions rows;
    private final String source;
    private final String shadow;
    private final String log;

    ChangeLog(Session session, PostgresSyntax sql, SourceTable table) {
        this.session = session;
        this.sql = sql;
        this.table = table;
        this.rows = new RowExpressions(sql, table);
        this.source = sql.quoteQualified(table.name());
        this.shadow = sql.quoteQualified(table.getShadowName());
        this.log = sql.quoteQualified(table.getLogName());
    }

    SourceTable getTable() {
        return table;
    }

    /** Creates the log and the trigger function. CASE replaces a domain, which may reject NULL, with its base type. */
    void create() {
        String columns = rows.getLoggedColumns().stream()
                .map(column -> "CASE WHEN true THEN %1$s END AS %1$s".formatted(sql.quote(column)))
                .collect(joining(", "));
        session.execute(
                "CREATE TABLE %1$s AS SELECT 0 AS idgen_sign, %2$s FROM %3$s WITH NO DATA; ALTER TABLE %1$s REPLICA IDENTITY FULL; %4$s; REVOKE ALL ON FUNCTION %1$s() FROM PUBLIC"
                        .formatted(log, columns, shadow, buildFunction("")));
        ShadowTables.revokeGrants(session, sql, table.getLogName());
        if (table.key().isEmpty()) {
            session.execute(buildFullCopyRequest());
        }
    }

    /** Row triggers that are enabled ALWAYS also fire for the writes of a subscription. */
    String buildCreateTriggers() {
        return """
                CREATE OR REPLACE TRIGGER %1$s AFTER INSERT OR UPDATE OR DELETE ON %3$s FOR EACH ROW EXECUTE FUNCTION %4$s();
                CREATE OR REPLACE TRIGGER %2$s AFTER TRUNCATE ON %3$s EXECUTE FUNCTION %4$s();
                ALTER TABLE %3$s ENABLE ALWAYS TRIGGER %1$s, ENABLE ALWAYS TRIGGER %2$s""".formatted(ROW_TRIGGER, TRUNCATE_TRIGGER, source, log);
    }

    /** Builds the statements that drop the triggers, the function, the log and the lookup index of {@code table}. */
    static String buildDrop(PostgresSyntax sql, TableName table) {
        return "DROP FUNCTION IF EXISTS %1$s() CASCADE; DROP TABLE IF EXISTS %1$s; DROP INDEX IF EXISTS %2$s"
                .formatted(
                        sql.quoteQualified(SourceTable.getLogName(table)),
                        sql.quoteQualified(table.deriveObjectName("copy")));
    }

    String buildCreateLookupIndex() {
        return "CREATE INDEX IF NOT EXISTS %s ON %s (%s)"
                .formatted(
                        sql.quote(table.name().deriveObjectName("copy").name()),
                        shadow,
                        rows.buildLookupHash(sql.quote(table.getShadowName().name())));
    }

    String buildLoggingFunction() {
        return buildFunction("");
    }

    /** A key is read from the source again, because a nested statement may have changed the row since the event. */
    String buildSynchronousFunction() {
        String deferConstraints = session
                .queryStrings(
                        "SELECT format('SET CONSTRAINTS %s.%I DEFERRED; ', connamespace::regnamespace, conname) FROM pg_constraint"
                                + " WHERE condeferrable AND conrelid = " + sql.formatOid(table.getShadowName()))
                .stream()
                .collect(joining());
        String delete = "DELETE FROM ONLY " + shadow + " s WHERE ";
        String deleteOld = table.key().isEmpty()
                ? delete + "s.ctid = (" + selectIdenticalRows("OLD") + " LIMIT 1 FOR UPDATE SKIP LOCKED)"
                : delete + rows.buildKeyMatch("s", "OLD");
        String insertNew = table.key().isEmpty()
                ? "IF TG_OP <> 'DELETE' THEN " + rows.buildInsert("NEW") + "; END IF"
                : "%s%s; %s FROM ONLY %s o WHERE %s OR %s"
                        .formatted(
                                delete,
                                rows.buildKeyMatch("s", "NEW"),
                                rows.buildInsert("o"),
                                source,
                                rows.buildKeyMatch("o", "OLD"),
                                rows.buildKeyMatch("o", "NEW"));
        return buildFunction("""
                BEGIN
                    %sIF TG_OP <> 'INSERT' THEN %s; IF NOT FOUND THEN RAISE no_data_found; END IF; END IF;
                    %s;
                    RETURN NULL;
                EXCEPTION WHEN OTHERS THEN NULL;
                END;""".formatted(deferConstraints, deleteOld, insertNew));
    }

    /** Each setting costs time on every call, so the logging function has only the one that its security needs. */
    private String buildFunction(String synchronousBlock) {
        List<String> columns = rows.getLoggedColumns();
        String body = """
                BEGIN
                IF TG_OP = 'TRUNCATE' THEN %s; RETURN NULL; END IF;
                %s
                IF TG_OP <> 'INSERT' THEN INSERT INTO %3$s VALUES (-1, %4$s); END IF;
                IF TG_OP <> 'DELETE' THEN INSERT INTO %3$s VALUES (1, %5$s); END IF;
                RETURN NULL;
                END""".formatted(
                        buildFullCopyRequest(),
                        synchronousBlock,
                        log,
                        rows.listColumns("OLD", columns),
                        rows.listColumns("NEW", columns));
        return "CREATE OR REPLACE FUNCTION %s() RETURNS trigger LANGUAGE plpgsql SECURITY DEFINER SET search_path = pg_catalog, pg_temp%s AS %s"
                .formatted(
                        log,
                        synchronousBlock.isEmpty()
                                ? ""
                                : " SET row_security = off SET extra_float_digits = 3 SET enable_seqscan = off SET jit = off",
                        sql.quoteLiteral(body));
    }

    private String selectIdenticalRows(String row) {
        return "SELECT m.ctid FROM ONLY %s m WHERE %s = %s AND %s = %s"
                .formatted(
                        shadow,
                        rows.buildLookupHash("m"),
                        rows.buildLookupHash(row),
                        rows.buildImage("m"),
                        rows.buildImage(row));
    }

    String buildFullCopyRequest() {
        return "INSERT INTO " + log + " (idgen_sign) VALUES (0)";
    }

    boolean isFullCopyRequested() {
        return session.hasRows("SELECT 1 FROM " + log + " WHERE idgen_sign = 0 LIMIT 1");
    }

    /** Builds a query for the number of entries, which stops counting at {@code limit}. */
    String selectEntryCount(long limit) {
        return "SELECT count(*) FROM (SELECT FROM " + log + " LIMIT " + limit + ") entries";
    }

    /** Builds the statement that copies the rows in the pages from {@code firstPage} up to but excluding {@code endPage}. */
    String buildCopyPages(long firstPage, long endPage) {
        return "%s FROM ONLY %s o WHERE o.ctid >= '(%s,0)' AND o.ctid < '(%s,0)'"
                .formatted(rows.buildInsert("o"), source, firstPage, endPage);
    }

    /**
     * Applies and deletes the entries of one snapshot. It must be the start of a transaction. The shadow then holds a
     * state that the source has had, which satisfies every unique constraint.
     */
    void replay(boolean allowScans) {
        // TRUNCATE ignores snapshots, so the lock must precede the snapshot.
        session.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ; LOCK TABLE ONLY " + source
                + " IN ACCESS SHARE MODE; " + (allowScans ? "ANALYZE " + log : USE_INDEX_JOINS));
        session.execute((isFullCopyRequested()
                        ? "TRUNCATE ONLY " + shadow + "; " + rows.buildInsert("o") + " FROM ONLY " + source + " o"
                        : buildReplay(false))
                + "; DELETE FROM " + log);
    }

    /**
     * Builds the replay for a transaction that has locked the source. It leaves correct rows untouched, since a new row
     * version would send the next write of an older snapshot to the log again.
     */
    String buildLockedReplay() {
        return buildReplay(true) + "; DELETE FROM " + log;
    }

    private String buildReplay(boolean keepCorrectRows) {
        if (table.key().isEmpty()) {
            String netEntries =
                    "(SELECT DISTINCT ON (%1$s) e.*, sum(e.idgen_sign) OVER (PARTITION BY %1$s) AS idgen_count FROM %2$s e) l"
                            .formatted(rows.buildImage("e"), log);
            return "DELETE FROM ONLY %1$s WHERE ctid = ANY (ARRAY(SELECT surplus.ctid FROM %2$s, LATERAL (%3$s LIMIT GREATEST(-l.idgen_count, 0)) surplus)); %4$s FROM %2$s, generate_series(1, l.idgen_count)"
                    .formatted(shadow, netEntries, selectIdenticalRows("l"), rows.buildInsert("l"));
        }
        String sameKey = rows.buildKeyMatch("o", "s");
        return "DELETE FROM ONLY " + shadow + " s WHERE " + buildIsLogged("s")
                + (keepCorrectRows
                        ? " AND NOT EXISTS (SELECT FROM ONLY %s o WHERE %s AND %s = %s)"
                                .formatted(source, sameKey, rows.buildImage("o"), rows.buildImage("s"))
                        : "")
                + "; " + rows.buildInsert("o") + " FROM ONLY " + source + " o WHERE " + buildIsLogged("o")
                + (keepCorrectRows
                        ? " AND NOT EXISTS (SELECT FROM ONLY %s s WHERE %s)".formatted(shadow, sameKey)
                        : "");
    }

    private String buildIsLogged(String row) {
        return "EXISTS (SELECT FROM " + log + " l WHERE " + rows.buildKeyMatch("l", row) + ")";
    }

    /**
     * Compares the row count and a checksum of every stored column, in one snapshot.
     *
     * @return the number of rows compared, or empty if the tables differ
     */
    OptionalLong compareRows() {
        String totals = "SELECT count(*) AS row_count, COALESCE(sum(" + rows.buildChecksum("t")
                + "), 0) AS checksum FROM ONLY ";
        String filter = table.key().isEmpty() ? "" : " WHERE NOT " + buildIsLogged("t");
        String pending = table.key().isEmpty()
                ? "SELECT COALESCE(sum(t.idgen_sign), 0) AS row_count, COALESCE(sum(t.idgen_sign::numeric * "
                        + rows.buildChecksum("t") + "), 0) AS checksum FROM " + log + " t"
                : "SELECT 0 AS row_count, 0 AS checksum";
        return session
                .query(
                        "SELECT o.row_count FROM (%1$s%2$s t%4$s) o, (%1$s%3$s t%4$s) s, (%5$s) l WHERE o.row_count = s.row_count + l.row_count AND o.checksum = s.checksum + l.checksum"
                                .formatted(totals, source, shadow, filter, pending),
                        row -> row.getLong(1))
                .stream()
                .mapToLong(Long::longValue)
                .findFirst();
    }

    /**
     * Builds a query whose result changes whenever rows may have changed without an entry in the log: when the table
     * is rewritten, or a trigger is disabled, even temporarily.
     */
    String selectCaptureVersion() {
        return "SELECT hashtextextended(concat(pg_relation_filenode(%1$s), array_agg(xmin::text ORDER BY tgname)), 0) FROM pg_trigger WHERE tgrelid = %1$s AND tgname ~ '^~idgen_'"
                .formatted(sql.formatOid(table.name()));
    }

    boolean areTriggersEnabled() {
        return session.queryLong(
                        "SELECT count(*) FROM pg_trigger WHERE tgenabled = 'A' AND tgname ~ '^~idgen_' AND tgrelid = "
                                + sql.formatOid(table.name()))
                == 2;
    }
}
