package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateSql;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.List;

/** The state table's SQL on PostgreSQL. */
final class PostgresStateSql implements StateSql {
    private final Session session;

    PostgresStateSql(Session session) {
        this.session = session;
    }

    @Override
    public boolean tableExists() {
        return session.hasRows("SELECT 1 WHERE to_regclass('" + MigrationStateStore.TABLE_NAME + "') IS NOT NULL");
    }

    @Override
    public String buildUpsert(String values) {
        return "INSERT INTO " + MigrationStateStore.TABLE_NAME + " VALUES (" + values + ") ON CONFLICT (kind, subject)"
                + " DO UPDATE SET version = excluded.version, detail = excluded.detail, counter = excluded.counter";
    }

    @Override
    public List<String> findPublicationsOfNewTables() {
        // PostgreSQL 14 has no TABLES IN SCHEMA.
        String bySchema = session.hasRows("SELECT 1 WHERE to_regclass('pg_publication_namespace') IS NOT NULL")
                ? " OR oid IN (SELECT pnpubid FROM pg_publication_namespace JOIN pg_namespace n ON n.oid = pnnspid"
                        + " WHERE nspname = current_schema())"
                : "";
        return session.queryStrings("SELECT pubname FROM pg_publication WHERE puballtables" + bySchema + " ORDER BY 1");
    }
}
