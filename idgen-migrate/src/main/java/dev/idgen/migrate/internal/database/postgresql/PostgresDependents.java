package dev.idgen.migrate.internal.database.postgresql;

import static java.util.Objects.requireNonNull;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.StoredCode.Redefinition;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Finds the objects that prevent a column's type change: views, rules, triggers, policies, routines and their own dependents.
 * Builds the SQL that drops and recreates them, and throws for an object that it cannot recreate.
 */
public final class PostgresDependents {
    /** The system catalog that holds an object, and the object's oid in it. */
    private record ObjectAddress(String catalog, long oid) {}

    private final Session session;
    private final PostgresSyntax sql;
    private final PostgresGrants grants;
    private final Set<ObjectAddress> visited = new HashSet<>();
    private final List<String> dropStatements = new ArrayList<>();
    private final Deque<List<String>> createStatements = new ArrayDeque<>();
    private final Deque<Long> viewOids = new ArrayDeque<>();
    private final List<String> viewNames = new ArrayList<>();
    private final List<String> viewsToRefresh = new ArrayList<>();
    private final List<Long> routineOids = new ArrayList<>();
    private final List<String> refusals = new ArrayList<>();
    private final Set<Long> copiedViewOids = new HashSet<>();
    private final Map<Long, String> viewCreateStatements = new HashMap<>();
    private final Map<ObjectAddress, String> newDefinitions = new LinkedHashMap<>();

    private PostgresDependents(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
        this.grants = new PostgresGrants(session);
    }

    /** Reports what cannot be recreated through {@link #getRefusals}. */
    static PostgresDependents findForColumns(
            Session session, PostgresSyntax sql, Catalog catalog, List<Column> columns) {
        PostgresDependents dependents = new PostgresDependents(session, sql);
        dependents.visitColumns(catalog, columns);
        return dependents;
    }

    /** Recreates the given views and routines with new definitions, and their dependents with the current ones. */
    static PostgresDependents findForRedefinition(
            Session session, PostgresSyntax sql, Map<Redefinition.Recreated, String> definitions) {
        PostgresDependents dependents = new PostgresDependents(session, sql);
        definitions.forEach((object, definition) -> dependents.newDefinitions.put(
                new ObjectAddress(object.view() ? "view" : "pg_proc", object.objectId()), definition));
        dependents.newDefinitions.keySet().forEach(object -> dependents.visit("", object, ""));
        return dependents;
    }

    /**
     * Finds what must be recreated when {@code tables} are replaced with copies that have their own indexes,
     * constraints, defaults and sequences. Reports what cannot be recreated through {@link #getRefusals}.
     *
     * @param copiedViewOids the views that also have a copy, and so only need their owner, grants and dependents
     */
    public static PostgresDependents findForTables(
            Session session, PostgresSyntax sql, List<TableName> tables, Set<Long> copiedViewOids) {
        PostgresDependents dependents = new PostgresDependents(session, sql);
        dependents.copiedViewOids.addAll(copiedViewOids);
        for (TableName table : tables) {
            dependents.visitAll(table.name(), """
                    (refclassid = 'pg_class'::regclass AND refobjid = %1$s AND classid NOT IN ('pg_type'::regclass, 'pg_publication_rel'::regclass)
                        AND NOT (classid = 'pg_class'::regclass AND (deptype <> 'n' OR objid IN %2$s))
                        AND NOT (classid = 'pg_constraint'::regclass AND objid IN (SELECT oid FROM pg_constraint WHERE %1$s IN (conrelid, confrelid)))
                        AND NOT (classid = 'pg_attrdef'::regclass AND objid IN (SELECT oid FROM pg_attrdef WHERE adrelid = %1$s))
                        AND NOT (classid = 'pg_trigger'::regclass AND objid IN (SELECT oid FROM pg_trigger WHERE tgisinternal AND tgparentid = 0)))
                    OR %3$s
                    """.formatted(
                            sql.formatOid(table), sql.formatOids(tables), buildRowTypeCondition(sql.formatOid(table))));
        }
        return dependents;
    }

    /** Selects the dependencies on a relation's row type. A view's rule stands for the view's columns. */
    private static String buildRowTypeCondition(String oid) {
        return """
                (refclassid = 'pg_type'::regclass AND deptype = 'n' AND refobjid IN (SELECT unnest(ARRAY[oid, typarray])
                        FROM pg_type WHERE oid = (SELECT reltype FROM pg_class WHERE oid = %s))
                    AND NOT (classid = 'pg_class'::regclass AND objid IN (SELECT oid FROM pg_class WHERE relkind = 'v')))""".formatted(oid);
    }

    /** Returns the CREATE statement of a view in {@link #getViewOids}. */
    public String getViewCreateStatement(long oid) {
        return requireNonNull(viewCreateStatements.get(oid));
    }

    private void visitColumns(Catalog catalog, List<Column> columns) {
        for (Column column : columns) {
            String columnName = catalog.formatName(column.id());
            String table = sql.formatOid(column.table());
            long attributeNumber =
                    session.queryLong("SELECT attnum FROM pg_attribute WHERE " + sql.buildAttributeCondition(column));
            checkAlterable(columnName, table, attributeNumber);
            // ALTER TABLE itself rebuilds indexes, constraints, sequences and the column's own default.
            visitAll(columnName, """
                    refclassid = 'pg_class'::regclass AND refobjid = %1$s AND refobjsubid = %2$s AND classid <> 'pg_constraint'::regclass
                    AND NOT (classid = 'pg_class'::regclass AND objsubid = 0)
                    AND NOT (classid = 'pg_attrdef'::regclass AND objid IN (SELECT oid FROM pg_attrdef WHERE adrelid = %1$s AND adnum = %2$s))
                    """.formatted(table, attributeNumber));
        }
    }

    public List<String> getRefusals() {
        return refusals;
    }

    List<Long> getRoutineOids() {
        return routineOids;
    }

    public List<String> getDropStatements() {
        return dropStatements;
    }

    /** Materialized views are refreshed last, because their rows depend on owners, grants and policies. */
    public List<String> getCreateStatements() {
        return Stream.concat(
                        createStatements.stream().flatMap(List::stream),
                        viewsToRefresh.stream().map(view -> "REFRESH MATERIALIZED VIEW " + view))
                .toList();
    }

    /** Returns the oids of the dependent views, in dependency order. */
    public List<Long> getViewOids() {
        return List.copyOf(viewOids);
    }

    /** Returns the materialized views that must be refreshed, in dependency order. */
    List<String> getViewsToRefresh() {
        return viewsToRefresh;
    }

    String describeViews() {
        return (viewOids.isEmpty() ? "" : " Recreates the views " + String.join(", ", viewNames) + ".")
                + (viewsToRefresh.isEmpty() ? "" : " Refreshes " + String.join(", ", viewsToRefresh) + ".");
    }

    private void checkAlterable(String column, String table, long attributeNumber) {
        session.queryStrings("""
                SELECT objid::regclass FROM pg_depend WHERE classid = 'pg_class'::regclass
                    AND objid = %1$s AND objsubid = %2$s AND refobjid = %1$s AND deptype = 'i'
                """.formatted(table, attributeNumber))
                .forEach(partitionedTable -> refusals.add(column + " is in the partition key of " + partitionedTable
                        + ", which ALTER TABLE cannot change. Run widen --online, which copies the table."));
        List<String> reasons = session.queryStrings("""
                SELECT 'the foreign or typed table ' || oid::regclass FROM pg_class
                    WHERE oid = %1$s AND (relkind = 'f' OR reloftype <> 0)
                UNION ALL SELECT 'the type of column ' || a.attrelid::regclass || '.' || a.attname
                    FROM pg_type t JOIN pg_depend d ON d.refclassid = 'pg_type'::regclass AND d.refobjid IN (t.oid, t.typarray)
                    JOIN pg_attribute a ON d.classid = 'pg_class'::regclass AND a.attrelid = d.objid AND a.attnum = d.objsubid
                    JOIN pg_class c ON c.oid = a.attrelid AND c.relkind IN ('r', 'p', 'm')
                    WHERE t.oid = (SELECT reltype FROM pg_class WHERE oid = %1$s)
                """.formatted(table));
        reasons.forEach(reason -> addRefusal(column, reason));
    }

    private void addRefusal(String column, String object) {
        refusals.add(column + " is used by " + object
                + ", which cannot be recreated automatically. Drop or redefine it, and restore it after widen.");
    }

    private void visitAll(String column, String condition) {
        String query = """
                SELECT DISTINCT CASE WHEN r.rulename = '_RETURN' THEN 'view' ELSE classid::regclass::text END,
                    CASE WHEN r.rulename = '_RETURN' THEN r.ev_class ELSE objid END, pg_describe_object(classid, objid, objsubid)
                FROM pg_depend LEFT JOIN pg_rewrite r ON classid = 'pg_rewrite'::regclass AND r.oid = objid
                WHERE %s ORDER BY 3
                """.formatted(condition);
        session.query(query, row -> Map.entry(new ObjectAddress(row.getString(1), row.getLong(2)), row.getString(3)))
                .forEach(dependent -> visit(column, dependent.getKey(), dependent.getValue()));
    }

    /** An object is dropped after, and created before, all that depends on it. */
    private void visit(String column, ObjectAddress object, String description) {
        if (!visited.add(object)) {
            return;
        }
        if (object.catalog().equals("pg_proc")) {
            visitRoutine(column, object, description);
            return;
        }
        String definitionQuery = switch (object.catalog()) {
            case "view" -> visitView(column, object);
            case "pg_trigger" -> """
                    SELECT format('TRIGGER %I ON %s', tgname, tgrelid::regclass), pg_get_triggerdef(oid, true),
                        format('ALTER TABLE %s ', tgrelid::regclass) || CASE tgenabled WHEN 'D' THEN 'DISABLE'
                            WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' END || format(' TRIGGER %I', tgname)
                    FROM pg_trigger WHERE tgparentid = 0 AND tgname !~ '^~idgen_' AND oid =""";
            case "pg_rewrite" -> """
                    SELECT format('RULE %I ON %s', rulename, ev_class::regclass), rtrim(pg_get_ruledef(oid, true), ';'),
                        format('ALTER TABLE %s ', ev_class::regclass) || CASE ev_enabled WHEN 'D' THEN 'DISABLE'
                            WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' END || format(' RULE %I', rulename)
                    FROM pg_rewrite WHERE oid =""";
            case "pg_policy" -> """
                    SELECT format('POLICY %I ON %s', polname, polrelid::regclass),
                        format('CREATE POLICY %I ON %s AS %s FOR %s TO %s', polname, polrelid::regclass,
                            CASE WHEN polpermissive THEN 'PERMISSIVE' ELSE 'RESTRICTIVE' END,
                            CASE polcmd WHEN 'r' THEN 'SELECT' WHEN 'a' THEN 'INSERT' WHEN 'w' THEN 'UPDATE' WHEN 'd' THEN 'DELETE' ELSE 'ALL' END,
                            (SELECT string_agg(CASE role WHEN 0 THEN 'PUBLIC' ELSE role::regrole::text END, ', ') FROM unnest(polroles) role))
                        || COALESCE(' USING (' || pg_get_expr(polqual, polrelid) || ')', '')
                        || COALESCE(' WITH CHECK (' || pg_get_expr(polwithcheck, polrelid) || ')', ''), NULL
                    FROM pg_policy WHERE oid =""";
            case "pg_statistic_ext" -> """
                    SELECT format('STATISTICS %s.%I', stxnamespace::regnamespace, stxname), pg_get_statisticsobjdef(oid),
                        format('ALTER STATISTICS %1$s.%2$I OWNER TO %3$s', stxnamespace::regnamespace, stxname, stxowner::regrole)
                            || COALESCE(format('; ALTER STATISTICS %s.%I SET STATISTICS ', stxnamespace::regnamespace, stxname) || NULLIF(stxstattarget, -1), '')
                    FROM pg_statistic_ext WHERE oid =""";
            default -> "";
        };
        if (definitionQuery.isEmpty()) {
            addRefusal(column, description);
            return;
        }
        session.forEachRow(definitionQuery + " " + object.oid(), row -> {
            List<String> statements = new ArrayList<>(List.of(row.getString(2)));
            Optional.ofNullable(row.getString(3)).ifPresent(statements::add);
            boolean view = object.catalog().equals("view");
            if (view) {
                viewCreateStatements.put(object.oid(), row.getString(2));
                if (copiedViewOids.contains(object.oid())) {
                    statements.removeFirst();
                }
                statements.addAll(buildViewDetails(object.oid()));
            }
            statements.addAll(buildComment(row.getString(1), view ? "pg_class" : object.catalog(), object.oid()));
            dropStatements.add("DROP " + row.getString(1));
            createStatements.push(statements);
        });
    }

    /** An aggregate, and a routine that belongs to an extension, cannot be recreated. */
    private void visitRoutine(String column, ObjectAddress routine, String description) {
        String definition = session.queryString(
                "SELECT pg_get_functiondef(oid) FROM pg_proc WHERE prokind IN ('f', 'p') AND oid = " + routine.oid()
                        + " AND NOT EXISTS (SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = oid AND deptype = 'e')");
        if (definition.isEmpty()) {
            addRefusal(column, description);
            return;
        }
        visitAll(column, "refclassid = 'pg_proc'::regclass AND refobjid = " + routine.oid());
        routineOids.add(routine.oid());
        dropStatements.add("DROP " + PostgresRoutines.getSignature(definition));
        createStatements.push(new PostgresRoutines(session, sql)
                .buildCreateStatements(routine.oid(), newDefinitions.getOrDefault(routine, definition)));
        // The body may name a view that is created later.
        createStatements.element().addFirst(PostgresRoutines.SKIP_BODY_VALIDATION);
    }

    /** Visits what depends on a view, and returns the query for the view itself. */
    private String visitView(String column, ObjectAddress view) {
        long oid = view.oid();
        visitAll(column, """
                (refclassid = 'pg_class'::regclass AND refobjid = %1$s AND classid NOT IN ('pg_type'::regclass, 'pg_attrdef'::regclass)
                    AND NOT (classid = 'pg_class'::regclass AND deptype IN ('a', 'i')))
                OR %2$s
                """.formatted(oid, buildRowTypeCondition(String.valueOf(oid))));
        viewOids.push(oid);
        viewNames.addAll(session.queryStrings("SELECT " + oid + "::regclass"));
        viewsToRefresh.addAll(
                0,
                session.queryStrings(
                        "SELECT oid::regclass FROM pg_class WHERE relkind = 'm' AND relispopulated AND NOT "
                                + copiedViewOids.contains(oid) + " AND oid = " + oid));
        return """
                SELECT kind || name, 'CREATE ' || kind || name || COALESCE(' WITH (' || array_to_string(reloptions, ', ') || ')', '')
                    || COALESCE((SELECT format(' TABLESPACE %I', spcname) FROM pg_tablespace WHERE oid = reltablespace), '')
                    || ' AS' || rtrim(QUERY, ';') || CASE relkind WHEN 'm' THEN ' WITH NO DATA' ELSE '' END,
                    CASE WHEN pg_get_userbyid(relowner) <> current_user THEN 'ALTER ' || kind || name || ' OWNER TO ' || relowner::regrole END
                FROM pg_class, LATERAL (SELECT CASE relkind WHEN 'm' THEN 'MATERIALIZED VIEW ' ELSE 'VIEW ' END AS kind,
                    CASE WHEN relnamespace::regnamespace::text = quote_ident(current_schema()) THEN ''
                        ELSE relnamespace::regnamespace || '.' END || quote_ident(relname) AS name) named
                WHERE oid =""".replace(
                "QUERY",
                newDefinitions.containsKey(view) ? sql.quoteLiteral(newDefinitions.get(view)) : "pg_get_viewdef(oid)");
    }

    private List<String> buildViewDetails(long oid) {
        List<String> statements =
                new ArrayList<>(session.queryStrings("""
                SELECT format('ALTER VIEW %%s ALTER COLUMN %%I SET DEFAULT %%s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))
                    FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE adrelid = %1$s
                UNION ALL SELECT pg_get_indexdef(indexrelid, 0, true) FROM pg_index WHERE indrelid = %1$s AND NOT %2$s
                UNION ALL SELECT format('COMMENT ON INDEX %%s IS ', indexrelid::regclass) || quote_literal(obj_description(indexrelid, 'pg_class'))
                    FROM pg_index WHERE indrelid = %1$s
                UNION ALL SELECT format('COMMENT ON COLUMN %%s.%%I IS ', attrelid::regclass, attname) || quote_literal(col_description(attrelid, attnum))
                    FROM pg_attribute WHERE attrelid = %1$s AND attnum > 0
                """.formatted(oid, copiedViewOids.contains(oid))));
        statements.addAll(grants.buildRelationGrants(String.valueOf(oid)));
        statements.addAll(grants.buildColumnGrants(String.valueOf(oid), "true"));
        return statements;
    }

    private List<String> buildComment(String object, String catalog, long oid) {
        return session.queryStrings("SELECT obj_description(%s, '%s')".formatted(oid, catalog)).stream()
                .map(text -> "COMMENT ON " + object + " IS " + sql.quoteLiteral(text))
                .toList();
    }

    /** ALTER TYPE rebuilds the partitions of an index with generated names and without their comments. */
    List<String> buildRestorePartitionIndexes(List<TableName> tables) {
        return session.query("""
                SELECT format('SELECT indexrelid::regclass INTO STRICT part FROM pg_index WHERE indrelid = %%L::regclass'
                        || ' AND pg_partition_root(indexrelid) = %%L::regclass; ', indrelid::regclass, pg_partition_root(indexrelid))
                    || format('IF (SELECT relname FROM pg_class WHERE oid = part) <> %%1$L THEN'
                        || ' EXECUTE format(''ALTER INDEX %%%%s RENAME TO %%%%I'', part, %%1$L); END IF;', relname)
                    || COALESCE(' EXECUTE format(''COMMENT ON INDEX %%s IS %%L'', part, ' || quote_literal(obj_description(oid, 'pg_class')) || ');', '')
                FROM pg_index JOIN pg_class ON oid = indexrelid WHERE relispartition AND indrelid IN %s ORDER BY relname
                """.formatted(sql.formatOids(tables)), row -> {
            String block = "DECLARE part regclass; BEGIN " + row.getString(1) + " END";
            return "DO " + sql.quoteLiteral(block);
        });
    }
}
