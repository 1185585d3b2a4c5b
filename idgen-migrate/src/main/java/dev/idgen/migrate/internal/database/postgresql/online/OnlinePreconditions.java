package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.postgresql.PostgresDependents;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Finds the reasons to refuse an online run that the catalog shows. The rehearsal of the swap finds the others. */
final class OnlinePreconditions {
    private OnlinePreconditions() {}

    static List<String> findUnmet(Session session, PostgresSyntax sql, List<TableName> tables) {
        PostgresDependents dependents = PostgresDependents.findForTables(session, sql, tables, Set.of());
        List<String> unmet = new ArrayList<>(dependents.getRefusals());
        unmet.addAll(session.queryStrings("""
                SELECT oid::regclass || ' is a foreign or typed table.' FROM pg_class WHERE oid IN %1$s AND (relkind = 'f' OR reloftype <> 0)
                UNION ALL SELECT 'This user does not own ' || oid::regclass || '.' FROM pg_class
                    WHERE (oid IN %2$s OR oid = ANY ('{%3$s}')) AND NOT pg_has_role(relowner, 'USAGE')
                UNION ALL SELECT DISTINCT 'This user may not create tables in the schema ' || relnamespace::regnamespace || '.' FROM pg_class
                    WHERE oid IN %1$s AND NOT has_schema_privilege(relnamespace, 'CREATE')
                UNION ALL SELECT 'FORCE ROW LEVEL SECURITY hides rows of ' || oid::regclass || ' from this user: connect as a user with BYPASSRLS.' FROM pg_class
                    WHERE oid IN %2$s AND row_security_active(oid)
                UNION ALL SELECT 'Row security limits what ' || v.oid::regclass || ' reads from ' || t.oid::regclass
                        || ', so it cannot be refreshed before the swap: empty the materialized view with REFRESH ... WITH NO DATA.'
                    FROM pg_class t, pg_class v JOIN pg_roles r ON r.oid = v.relowner
                    WHERE t.oid IN %1$s AND v.oid = ANY (%4$s) AND t.relrowsecurity AND NOT (rolsuper OR rolbypassrls)
                        AND (t.relforcerowsecurity OR NOT pg_has_role(r.oid, t.relowner, 'USAGE'))
                UNION ALL SELECT 'The identity sequence ' || refobjid::regclass || ' is also used by ' || pg_describe_object(classid, objid, objsubid) || '.'
                    FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND deptype = 'n' AND refobjid IN (SELECT objid FROM pg_depend
                        JOIN pg_sequence ON seqrelid = objid WHERE deptype = 'i' AND refclassid = 'pg_class'::regclass AND refobjid IN %1$s)
                """.formatted(
                        sql.formatOids(tables),
                        sql.formatOids(ForeignKeys.findConnectedTables(session, sql, tables)),
                        dependents.getViewOids().stream().map(String::valueOf).collect(joining(",")),
                        sql.formatOidArray(new ShadowViews(session, sql, tables).getNames()))));
        unmet.addAll(new LogicalReplication(session, sql, tables).findUnmetPreconditions());
        return unmet;
    }
}
