package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.idgen.migrate.internal.database.postgresql.PostgresDependents;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Shadows of the populated materialized views that read the copied tables, and of the views between the two. They are
 * refreshed before the swap, which would otherwise hold its locks for the duration of a refresh.
 */
final class ShadowViews {
    private record View(long oid, TableName name, boolean materialized, String owner, String createStatement) {}

    private final Session session;
    private final PostgresSyntax sql;
    private final List<TableName> tables;
    private final List<View> views;
    private final List<String> lockStatements;

    ShadowViews(Session session, PostgresSyntax sql, List<TableName> tables) {
        this.session = session;
        this.sql = sql;
        this.tables = tables;
        PostgresDependents dependents = PostgresDependents.findForTables(session, sql, tables, Set.of());
        String viewOids =
                dependents.getViewOids().stream().map(String::valueOf).collect(joining(",", "'{", "}'::oid[]"));
        this.views = session.query(
                """
                WITH RECURSIVE needed(id) AS (SELECT oid FROM pg_class WHERE relkind = 'm' AND relispopulated AND oid = ANY (%1$s)
                    UNION SELECT refobjid FROM needed JOIN pg_rewrite r ON ev_class = id JOIN pg_depend ON classid = 'pg_rewrite'::regclass AND objid = r.oid
                        WHERE refclassid = 'pg_class'::regclass AND refobjid = ANY (%1$s))
                SELECT id, nspname, relname, relkind = 'm', relowner::regrole
                FROM needed JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace ORDER BY array_position(%1$s, id)
                """.formatted(viewOids),
                row -> new View(
                        row.getLong(1),
                        Session.readTableName(row, 2),
                        row.getBoolean(4),
                        row.getString(5),
                        dependents.getViewCreateStatement(row.getLong(1))));
        // LOCK TABLE rejects a materialized view, and on a view it also locks every table that the view reads.
        this.lockStatements = session.queryStrings("""
                SELECT format('ALTER TABLE %%s OWNER TO %%s', oid::regclass, relowner::regrole) FROM pg_class
                WHERE oid = ANY (%1$s) ORDER BY array_position(%1$s, oid) DESC
                """.formatted(viewOids));
    }

    /** Returns statements that lock all dependent views, with or without a shadow, in the order in which queries do. */
    List<String> getLockStatements() {
        return lockStatements;
    }

    List<TableName> getNames() {
        return views.stream().map(View::name).toList();
    }

    Set<Long> getOids() {
        return views.stream().map(View::oid).collect(toSet());
    }

    List<String> getDefinitions() {
        return views.stream().map(View::createStatement).sorted().toList();
    }

    /**
     * The shadow tables have the names of their sources while the views are created, so that the definitions apply
     * unchanged. The caller must hold exclusive locks.
     */
    void create() {
        if (views.isEmpty()) {
            return;
        }
        List<TableName> relations =
                Stream.concat(tables.stream(), getNames().stream()).toList();
        List<String> statements = new ArrayList<>();
        relations.forEach(name -> statements.add(sql.buildRename(name, name.deriveObjectName("old"))));
        tables.forEach(name -> statements.add(sql.buildRename(name.deriveObjectName("new"), name)));
        for (View view : views) {
            statements.add(view.createStatement());
            statements.add("ALTER TABLE " + sql.quoteTable(view.name()) + " OWNER TO " + view.owner());
        }
        for (TableName name : relations) {
            statements.add(sql.buildRename(name, name.deriveObjectName("new")));
            statements.add(sql.buildRename(name.deriveObjectName("old"), name));
        }
        session.execute(String.join(";\n", statements));
        getNames().forEach(name -> ShadowTables.revokeGrants(session, sql, name.deriveObjectName("new")));
    }

    /** Must run in a transaction. A refresh runs as the view's owner, who can read the shadows only meanwhile. */
    void refresh() {
        List<TableName> shadows = Stream.concat(tables.stream(), getNames().stream())
                .map(name -> name.deriveObjectName("new"))
                .toList();
        session.execute("SET LOCAL row_security = on; GRANT SELECT ON "
                + shadows.stream().map(sql::quoteTable).collect(joining(", ")) + " TO "
                + views.stream().map(View::owner).distinct().collect(joining(", ")));
        views.stream()
                .filter(View::materialized)
                .map(view -> sql.quoteTable(view.name().deriveObjectName("new")))
                .forEach(shadow -> session.execute("REFRESH MATERIALIZED VIEW " + shadow + "; ANALYZE " + shadow));
        shadows.forEach(shadow -> ShadowTables.revokeGrants(session, sql, shadow));
    }
}
