package dev.idgen.migrate.internal.database;

import java.util.List;

/** The database-specific SQL that {@code MigrationStateStore} needs. */
public interface StateSql {
    boolean tableExists();

    /** Builds the statement that inserts or replaces one row, given its comma-separated values. */
    String buildUpsert(String values);

    /** Lists the publications that would replicate any table created in the default schema. */
    default List<String> findPublicationsOfNewTables() {
        return List.of();
    }
}
