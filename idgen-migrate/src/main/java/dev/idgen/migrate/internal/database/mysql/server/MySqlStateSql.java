package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateSql;
import dev.idgen.migrate.internal.jdbc.Session;

/** The state table's SQL on MySQL and MariaDB. */
public final class MySqlStateSql implements StateSql {
    private final Session session;

    public MySqlStateSql(Session session) {
        this.session = session;
    }

    @Override
    public boolean tableExists() {
        return session.hasRows(
                "SELECT 1 FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '"
                        + MigrationStateStore.TABLE_NAME + "'");
    }

    @Override
    public String buildUpsert(String values) {
        return "REPLACE INTO " + MigrationStateStore.TABLE_NAME + " VALUES (" + values + ")";
    }
}
