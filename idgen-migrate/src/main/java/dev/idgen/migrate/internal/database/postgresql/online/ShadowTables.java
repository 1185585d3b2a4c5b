package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;

/** Creates empty shadow tables with the columns, checks, storage settings and hierarchy of their source tables. */
final class ShadowTables {
    private final Session session;
    private final PostgresSyntax sql;
    private final List<SourceTable> tables;

    ShadowTables(Session session, PostgresSyntax sql, List<SourceTable> tables) {
        this.session = session;
        this.sql = sql;
        this.tables = tables;
    }

    void create() {
        session.execute("SET LOCAL default_tablespace = ''; " + String.join(";\n", buildCreateStatements()));
        for (SourceTable table : tables) {
            session.execute(buildStorageSettings(table.name(), table.getShadowName()));
            // Without a replica identity, a publication of all tables would make deletes fail.
            session.execute("ALTER TABLE %s REPLICA IDENTITY FULL, OWNER TO %s"
                    .formatted(
                            sql.quoteTable(table.getShadowName()),
                            session.queryString("SELECT relowner::regrole FROM pg_class WHERE oid = "
                                    + sql.formatOid(table.name()))));
            revokeGrants(session, sql, table.getShadowName());
        }
    }

    /** Revokes what ALTER DEFAULT PRIVILEGES has granted on {@code relation}, which holds rows that it must not expose. */
    static void revokeGrants(Session session, PostgresSyntax sql, TableName relation) {
        session.execute(session.queryStrings("""
                SELECT DISTINCT format('REVOKE ALL ON %s FROM %s', oid::regclass, CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END)
                FROM pg_class, aclexplode(relacl) WHERE grantee <> relowner AND oid =
                """ + sql.formatOid(relation)));
    }

    List<String> buildCreateStatements() {
        return tables.stream()
                .flatMap(table -> buildCreateStatements(table).stream())
                .toList();
    }

    private List<String> buildCreateStatements(SourceTable table) {
        record Options(String persistence, String partitionKey, String storage, String partitionBound) {}
        String oid = sql.formatOid(table.name());
        Options options = session.query(
                        """
                SELECT CASE relpersistence WHEN 'u' THEN 'UNLOGGED ' ELSE '' END, COALESCE(' PARTITION BY ' || pg_get_partkeydef(oid), ''),
                    concat((SELECT format(' USING %I', amname) FROM pg_am WHERE oid = relam),
                        (SELECT format(' TABLESPACE %I', spcname) FROM pg_tablespace WHERE oid = reltablespace)),
                    COALESCE(pg_get_expr(relpartbound, oid), '')
                FROM pg_class WHERE oid =
                """ + oid,
                        row -> new Options(row.getString(1), row.getString(2), row.getString(3), row.getString(4)))
                .getFirst();
        List<String> parents = session.query(
                "SELECT nspname, relname FROM pg_inherits JOIN pg_class c ON c.oid = inhparent JOIN pg_namespace n ON n.oid = relnamespace"
                        + " WHERE inhrelid = " + oid + " ORDER BY inhseqno",
                row -> sql.quoteTable(Session.readTableName(row, 1).deriveObjectName("new")));
        String shadow = sql.quoteTable(table.getShadowName());
        String columns = table.columns().stream()
                .map(column -> sql.quote(column.name()) + " " + column.type() + column.constraints())
                .collect(joining(", "));
        String create = "CREATE " + options.persistence() + "TABLE ";
        List<String> statements = new ArrayList<>();
        if (parents.isEmpty() || !options.partitionBound().isEmpty()) {
            statements.add(create + shadow + " (" + columns + ")" + options.partitionKey() + options.storage());
            statements.addAll(buildAddChecks(oid, shadow, "true"));
            parents.forEach(parent -> statements.add(
                    "ALTER TABLE " + parent + " ATTACH PARTITION " + shadow + " " + options.partitionBound()));
            return statements;
        }
        // INHERITS would order the columns as the parents do, and ALTER TABLE ... INHERIT would mark all of them as
        // local. Inheriting from a template first gives both the order and the marks of the source table.
        String template = sql.quoteTable(table.name().deriveObjectName("copy"));
        String localColumns = table.columns().stream()
                .filter(SourceTable.Attribute::local)
                .map(column -> sql.quote(column.name()) + " " + column.type())
                .collect(joining(", "));
        statements.add(create + template + " (" + columns + ")");
        statements.addAll(buildAddChecks(oid, template, "coninhcount > 0"));
        statements.add(create + shadow + " (" + localColumns + ") INHERITS (" + template + ")" + options.storage());
        statements.addAll(buildAddChecks(oid, shadow, "conislocal"));
        parents.forEach(parent -> statements.add("ALTER TABLE " + shadow + " INHERIT " + parent));
        statements.add("ALTER TABLE " + shadow + " NO INHERIT " + template);
        statements.add("DROP TABLE " + template);
        return statements;
    }

    /** Constraints that are NOT VALID are added in the swap, because existing rows may violate them. */
    private List<String> buildAddChecks(String sourceOid, String target, String condition) {
        return session.query(
                "SELECT format('ADD CONSTRAINT %I %s', conname, pg_get_constraintdef(oid)) FROM pg_constraint"
                        + " WHERE contype IN ('c', 'n') AND convalidated AND conrelid = " + sourceOid + " AND "
                        + condition + " ORDER BY conname",
                row -> "ALTER TABLE " + target + " " + row.getString(1));
    }

    /** Builds the statements that give {@code target} the settings that affect how rows are stored and analyzed. */
    List<String> buildStorageSettings(TableName source, TableName target) {
        return session.queryStrings("""
                SELECT 'SET (' || string_agg(format('%%s%%I = %%L', prefix, option_name, option_value), ', ') || ')'
                    FROM pg_class c, LATERAL (SELECT '' AS prefix, c.reloptions UNION ALL SELECT 'toast.', reloptions FROM pg_class WHERE oid = c.reltoastrelid) o,
                        pg_options_to_table(o.reloptions) WHERE c.oid = %1$s
                UNION ALL SELECT 'ALTER COLUMN ' || quote_ident(attname) || ' SET ' || unnest(ARRAY[
                        'STORAGE ' || CASE NULLIF(attstorage, typstorage) WHEN 'p' THEN 'PLAIN' WHEN 'e' THEN 'EXTERNAL' WHEN 'm' THEN 'MAIN' WHEN 'x' THEN 'EXTENDED' END,
                        'COMPRESSION ' || CASE attcompression WHEN 'p' THEN 'pglz' WHEN 'l' THEN 'lz4' END,
                        'STATISTICS ' || NULLIF(attstattarget, -1),
                        '(' || array_to_string(attoptions, ', ') || ')'])
                    FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = %1$s AND attnum > 0 AND NOT attisdropped
                """.formatted(sql.formatOid(source))).stream()
                .map(action -> "ALTER TABLE ONLY " + sql.quoteTable(target) + " " + action)
                .toList();
    }
}
