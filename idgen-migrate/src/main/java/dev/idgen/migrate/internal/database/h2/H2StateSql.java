package dev.idgen.migrate.internal.database.h2;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateSql;
import dev.idgen.migrate.internal.jdbc.Session;

/** The state table's SQL on H2. */
final class H2StateSql implements StateSql {
    private final Session session;

    H2StateSql(Session session) {
        this.session = session;
    }

    @Override
    public boolean tableExists() {
        return session.hasRows(
                "SELECT 1 FROM INFORMATION_SCHEMA.TABLES WHERE TABLE_SCHEMA = CURRENT_SCHEMA AND LOWER(TABLE_NAME) = '"
                        + MigrationStateStore.TABLE_NAME + "'");
    }

    @Override
    public String buildUpsert(String values) {
        return "MERGE INTO " + MigrationStateStore.TABLE_NAME + " KEY (kind, subject) VALUES (" + values + ")";
    }
}
