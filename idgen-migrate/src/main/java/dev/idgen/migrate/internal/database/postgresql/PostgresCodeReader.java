package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Kind;
import dev.idgen.migrate.internal.schema.StoredCode.Redefinition;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads all SQL that a PostgreSQL database stores, as the server prints it. */
final class PostgresCodeReader {
    private static final Set<String> SQL_LANGUAGES = Set.of("sql", "plpgsql");
    private static final String IS_USER_SCHEMA = "nspname <> 'information_schema' AND nspname !~ '^pg_'";
    private static final String EXTENSION_MEMBERS =
            "(SELECT objid FROM pg_depend WHERE deptype = 'e' AND classid = '%s'::regclass)";

    /** Each row holds the kind, the type and name of the object, its table, its SQL, a column, a prefix and a suffix. */
    private static final String TABLE_CODE = """
            SELECT 'CHECK', 'check', conname, conrelid, pg_get_expr(conbin, conrelid), NULL::name,
                format('ALTER TABLE %s DROP CONSTRAINT %2$I, ADD CONSTRAINT %2$I CHECK (', conrelid::regclass, conname),
                concat(')', CASE WHEN connoinherit THEN ' NO INHERIT' END, CASE WHEN NOT convalidated THEN ' NOT VALID' END)
            FROM pg_constraint WHERE contype = 'c' AND conislocal AND conrelid <> 0
            UNION ALL SELECT 'CHECK', 'column', attname, attrelid, pg_get_expr(conbin, 0), attname, NULL, NULL
            FROM pg_constraint JOIN pg_attribute ON atttypid = contypid WHERE contype = 'c' AND contypid <> 0
            UNION ALL SELECT 'EXPRESSION', 'policy', polname, polrelid, pg_get_expr(expression, polrelid), NULL,
                format('ALTER POLICY %I ON %s %s (', polname, polrelid::regclass, clause), ')'
            FROM pg_policy, LATERAL (VALUES ('USING', polqual), ('WITH CHECK', polwithcheck)) clauses(clause, expression)
            WHERE expression IS NOT NULL
            UNION ALL SELECT 'EXPRESSION', 'index', relname, indrelid,
                concat_ws(', ', pg_get_expr(indexprs, indrelid), pg_get_expr(indpred, indrelid)), NULL, NULL, NULL
            FROM pg_index JOIN pg_class ON oid = indexrelid WHERE NOT relispartition AND (indexprs IS NOT NULL OR indpred IS NOT NULL)
            UNION ALL SELECT 'EXPRESSION', CASE attgenerated WHEN '' THEN 'default' ELSE 'column' END, attname, adrelid,
                pg_get_expr(adbin, adrelid), attname,
                CASE attgenerated WHEN '' THEN format('ALTER TABLE %s ALTER COLUMN %I SET DEFAULT ', adrelid::regclass, attname) END, ''
            FROM pg_attrdef, LATERAL (SELECT * FROM pg_attribute WHERE attrelid = adrelid AND attnum = adnum OFFSET 0) attribute
            WHERE adbin::text NOT LIKE '{CONST %'
            UNION ALL SELECT 'STATEMENTS', 'rule', rulename, ev_class, substring(pg_get_ruledef(oid) FROM ' ON [A-Z]+ TO (.*)'), NULL, NULL, NULL
            FROM pg_rewrite WHERE rulename <> '_RETURN'
            UNION ALL SELECT 'STATEMENTS', 'trigger', tgname, tgrelid,
                substring(pg_get_triggerdef(oid) FROM ' (WHEN .*) EXECUTE FUNCTION '), NULL, NULL, NULL
            FROM pg_trigger WHERE tgqual IS NOT NULL AND tgparentid = 0 AND NOT tgisinternal
            """;

    private final Session session;
    private final Catalog catalog;
    private final List<Definition> definitions = new ArrayList<>();
    private final Map<Long, TableName> relationNames = new HashMap<>();
    private final Map<TableName, List<StoredCode.Attribute>> relations = new HashMap<>();

    PostgresCodeReader(Session session, Catalog catalog) {
        this.session = session;
        this.catalog = catalog;
    }

    StoredCode read() {
        readRelations();
        readRoutines();
        readTriggers();
        readTableCode();
        Map<String, String> domains = new HashMap<>();
        session.forEachRow(
                "SELECT lower(typname), format_type(typbasetype, typtypmod) FROM pg_type WHERE typtype = 'd'",
                row -> domains.put(row.getString(1), row.getString(2)));
        definitions.removeIf(
                definition -> Identifiers.isIdgenObject(definition.name().name()));
        return new StoredCode(StoredCode.Language.POSTGRESQL, definitions, relations, domains);
    }

    private void readRelations() {
        session.forEachRow("""
                SELECT c.oid, nspname, relname, CASE WHEN relkind IN ('v', 'm') THEN pg_get_viewdef(c.oid) END
                FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace
                WHERE relkind IN ('r', 'p', 'f', 'c', 'v', 'm') AND %s AND c.oid NOT IN %s ORDER BY 2, 3
                """.formatted(IS_USER_SCHEMA, EXTENSION_MEMBERS.formatted("pg_class")), row -> {
            TableName name = Session.readTableName(row, 2);
            if (Identifiers.isIdgenObject(name.name())) {
                return;
            }
            relationNames.put(row.getLong(1), name);
            if (row.getString(4) == null) {
                relations.put(name, new ArrayList<>());
            } else {
                Redefinition redefinition = new Redefinition.Recreated(true, row.getLong(1));
                String label = "view " + catalog.formatName(name);
                definitions.add(new Definition(Kind.VIEW, label, name, row.getString(4), null, null, redefinition));
            }
        });
        session.forEachRow(
                "SELECT attrelid, attname, format_type(atttypid, atttypmod) FROM pg_attribute"
                        + " WHERE attnum > 0 AND NOT attisdropped ORDER BY attrelid, attnum",
                row -> {
                    List<StoredCode.Attribute> attributes = relations.get(relationNames.get(row.getLong(1)));
                    if (attributes != null) {
                        attributes.add(new StoredCode.Attribute(row.getString(2), row.getString(3)));
                    }
                });
    }

    /** Of the built-in functions, it reads those that have an overload with a small integer parameter. */
    private void readRoutines() {
        session.forEachRow("""
                SELECT p.oid, nspname, proname, CASE prokind WHEN 'p' THEN 'procedure' ELSE 'function' END, own,
                    CASE WHEN own THEN pg_get_functiondef(p.oid) ELSE '(' || pg_get_function_arguments(p.oid) || ')' END
                FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace,
                    LATERAL (SELECT %s AND prokind IN ('f', 'p') AND p.oid NOT IN %s AS own) origin
                WHERE prorettype <> 'trigger'::regtype AND (own OR proname IN
                    (SELECT proname FROM pg_proc WHERE proargtypes::oid[] && '{int2, int4, int2[], int4[]}'::regtype[]::oid[]))
                ORDER BY 2, 3, 1
                """.formatted(IS_USER_SCHEMA, EXTENSION_MEMBERS.formatted("pg_proc")), row -> {
            TableName name = Session.readTableName(row, 2);
            definitions.add(new Definition(
                    row.getBoolean(5) ? Kind.ROUTINE : Kind.BUILT_IN,
                    row.getString(4) + " " + catalog.formatName(name),
                    name,
                    row.getString(6),
                    null,
                    null,
                    new Redefinition.Recreated(false, row.getLong(1))));
        });
    }

    /** Trigger functions in C come with the server or an extension, and are assumed to handle bigint. */
    private void readTriggers() {
        session.forEachRow("""
                SELECT tgrelid, tgname, lanname, tgfoid, pg_get_functiondef(tgfoid), concat_ws(E'\\n', tgoldtable, tgnewtable)
                FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid JOIN pg_language l ON l.oid = prolang
                WHERE NOT tgisinternal AND tgparentid = 0 AND lanname NOT IN ('c', 'internal') ORDER BY tgname, tgrelid
                """, row -> {
            TableName table = relationNames.get(row.getLong(1));
            if (table != null) {
                TableName name = new TableName(table.schema(), row.getString(2));
                boolean readable = SQL_LANGUAGES.contains(row.getString(3));
                definitions.add(new Definition(
                        readable ? Kind.TRIGGER : Kind.UNREADABLE,
                        "trigger " + catalog.formatName(name),
                        name,
                        readable ? row.getString(5) : "is written in " + row.getString(3) + ", which is not analysed",
                        table,
                        row.getString(6),
                        new Redefinition.Recreated(false, row.getLong(4))));
            }
        });
    }

    private void readTableCode() {
        session.forEachRow(TABLE_CODE + " ORDER BY 2, 3, 4, 7", row -> {
            TableName table = relationNames.get(row.getLong(4));
            if (table != null) {
                TableName name = new TableName(catalog.getDefaultSchema(), row.getString(3));
                String column = row.getString(6);
                definitions.add(new Definition(
                        Kind.valueOf(row.getString(1)),
                        row.getString(2) + " "
                                + (column == null
                                        ? catalog.formatName(name)
                                        : catalog.formatName(table.column(column))),
                        name,
                        row.getString(5),
                        table,
                        column,
                        row.getString(7) == null
                                ? new Redefinition.Manual()
                                : new Redefinition.Enclosed(row.getString(7), row.getString(8) + ";")));
            }
        });
    }
}
