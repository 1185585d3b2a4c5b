package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.InsertTrigger;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's catalog, with one query for each kind of object. */
final class PostgresCatalogReader {
    private static final String IS_USER_SCHEMA = "n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'";
    private static final String USER_TABLES =
            "pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace AND c.relkind IN ('r', 'p', 'f') AND "
                    + IS_USER_SCHEMA;

    private final Session session;
    private final Catalog catalog;
    private final Map<Long, TableName> relations = new HashMap<>();
    private final Map<List<Long>, ColumnName> attributes = new HashMap<>();

    PostgresCatalogReader(Session session, String defaultSchema) {
        this.session = session;
        this.catalog = new Catalog(defaultSchema);
    }

    /** Joins by oid in Java, because SQL joins can take quadratic time on a catalog with stale statistics. */
    Catalog read() {
        session.forEachRow(
                "SELECT c.oid, n.nspname, c.relname, c.relkind FROM pg_class c JOIN pg_namespace n"
                        + " ON n.oid = c.relnamespace WHERE c.relkind IN ('r', 'p', 'f', 'S') AND " + IS_USER_SCHEMA
                        + " AND c.oid NOT IN (SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = 'pg_class'::regclass)",
                row -> {
                    relations.put(row.getLong(1), Session.readTableName(row, 2));
                    if (!row.getString(4).equals("S")) {
                        catalog.addTable(Session.readTableName(row, 2));
                    }
                    if (row.getString(4).equals("f")) {
                        catalog.addForeignTable(Session.readTableName(row, 2));
                    }
                });
        attributes.putAll(new PostgresColumnReader(session, catalog, relations).read());
        readConstraints();
        session.forEachRow("SELECT inhrelid, inhparent FROM pg_inherits", row -> {
            TableName child = relations.get(row.getLong(1));
            TableName parent = relations.get(row.getLong(2));
            if (child != null && parent != null) {
                catalog.addInheritance(child, parent);
            }
        });
        readRoutines();
        readInsertTriggers();
        readWarnings();
        readPartitionBounds();
        return catalog;
    }

    private void readConstraints() {
        List<ForeignKey> columnPairs = new ArrayList<>();
        session.forEachRow("""
                SELECT conrelid, own, confrelid, other, conname, contype = 'p'
                FROM pg_constraint, unnest(conkey, confkey) WITH ORDINALITY AS pair(own, other, position)
                WHERE contype = 'p' OR (contype = 'f' AND conparentid = 0) ORDER BY conrelid, conname, position
                """, row -> {
            ColumnName column = readAttribute(row, 1);
            ColumnName referencedColumn = readAttribute(row, 3);
            if (column != null && row.getBoolean(6)) {
                catalog.addToPrimaryKey(column);
            } else if (column != null && referencedColumn != null) {
                columnPairs.add(new ForeignKey(
                        row.getString(5),
                        column.table(),
                        List.of(column.name()),
                        referencedColumn.table(),
                        List.of(referencedColumn.name()),
                        "",
                        ""));
            }
        });
        ForeignKey.mergeColumnPairs(columnPairs).forEach(catalog::addForeignKey);
        session.forEachRow(
                """
                SELECT indrelid, indkey[0] FROM pg_index WHERE indisvalid AND indpred IS NULL AND indclass[0] IN
                    (SELECT c.oid FROM pg_opclass c JOIN pg_am m ON m.oid = opcmethod WHERE amname = 'btree')
                """, row -> Optional.ofNullable(readAttribute(row, 1)).ifPresent(catalog::addIndexedColumn));
    }

    private void readRoutines() {
        String body = "COALESCE(NULLIF(p.prosrc, ''), pg_get_functiondef(p.oid))";
        String hasSourceCode = "p.prolang NOT IN (SELECT oid FROM pg_language WHERE lanname IN ('c', 'internal'))";
        session.forEachRow(
                "SELECT CASE p.prokind WHEN 'p' THEN 'procedure' ELSE 'function' END, n.nspname, p.proname,"
                        + " pg_get_function_identity_arguments(p.oid) || ' RETURNS ' || COALESCE(pg_get_function_result(p.oid), ''), "
                        + body
                        + " FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace WHERE p.prorettype <> 'trigger'::regtype"
                        + " AND " + IS_USER_SCHEMA + " AND " + hasSourceCode + " ORDER BY 2, 3",
                row -> catalog.addRoutine(new Routine(
                        row.getString(1), Session.readTableName(row, 2), row.getString(4), row.getString(5), null)));
        session.forEachRow(
                "SELECT n.nspname, c.relname, t.tgname, p.prosrc FROM " + USER_TABLES
                        + " JOIN pg_trigger t ON t.tgrelid = c.oid"
                        + " JOIN pg_proc p ON p.oid = t.tgfoid WHERE NOT t.tgisinternal AND " + hasSourceCode
                        + " ORDER BY 1, 2, 3",
                row -> catalog.addRoutine(new Routine(
                        "trigger",
                        new TableName(row.getString(1), row.getString(3)),
                        "",
                        row.getString(4),
                        Session.readTableName(row, 1))));
    }

    /** The bits 1, 2 and 4 of tgtype stand for FOR EACH ROW, BEFORE and INSERT. */
    private void readInsertTriggers() {
        session.forEachRow("""
                SELECT tgrelid, tgname, COALESCE(substring(pg_get_triggerdef(oid) FROM ' WHEN (.*) EXECUTE FUNCTION '), ''),
                    COALESCE(substring(pg_get_triggerdef(oid) FROM ' EXECUTE FUNCTION [^(]*(.*)'), ''),
                    (SELECT prosrc FROM pg_proc p WHERE p.oid = tgfoid)
                FROM pg_trigger WHERE tgtype & 7 = 7 AND tgenabled IN ('O', 'A') ORDER BY tgname
                """, row -> {
            TableName table = relations.get(row.getLong(1));
            if (table != null) {
                catalog.addInsertTrigger(
                        table,
                        new InsertTrigger(row.getString(2), row.getString(3), row.getString(4), row.getString(5)));
            }
        });
    }

    /** Skips a table that is itself a range partition, because it receives only a part of the ids. */
    private void readPartitionBounds() {
        session.forEachRow(
                """
                SELECT partrelid, partattrs[0], LEAST(max(bound::numeric), 9223372036854775807)
                FROM pg_partitioned_table JOIN pg_class parent ON parent.oid = partrelid
                    JOIN pg_inherits ON inhparent = partrelid JOIN pg_class child ON child.oid = inhrelid,
                    substring(pg_get_expr(child.relpartbound, 0) FROM ' TO [(]''?(-?[0-9]+)[,'')]') AS bound
                WHERE partstrat = 'r' AND COALESCE(pg_get_expr(parent.relpartbound, 0), '') NOT LIKE 'FOR VALUES FROM%'
                GROUP BY 1, 2 HAVING count(bound) = count(*)
                """,
                row -> {
                    ColumnName column = readAttribute(row, 1);
                    if (column != null) {
                        catalog.addPartitionBound(column, row.getLong(3));
                    }
                });
    }

    private void readWarnings() {
        session.forEachRow("""
                SELECT partrelid, unnest(partattrs::int2[]), 'is a partition key: a partition must take ids up to 2^63.'
                FROM pg_partitioned_table WHERE partstrat <> 'h' AND partdefid = 0
                UNION ALL
                SELECT attrelid, attnum, 'is replicated by publication ' || pubname || ': it must be BIGINT on the subscribers too.'
                FROM pg_publication_tables JOIN pg_namespace n ON nspname = schemaname
                    JOIN pg_class c ON relnamespace = n.oid AND relname = tablename JOIN pg_attribute ON attrelid = c.oid
                WHERE attnum > 0 AND atttypid IN ('int2'::regtype, 'int4'::regtype, 'int8'::regtype)
                """, row -> {
            ColumnName column = readAttribute(row, 1);
            if (column != null) {
                catalog.addWarning(column, row.getString(3));
            }
        });
    }

    private @Nullable ColumnName readAttribute(ResultSet row, int index) throws SQLException {
        return attributes.get(List.of(row.getLong(index), row.getLong(index + 1)));
    }
}
