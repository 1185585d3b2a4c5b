package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;

/** The collaborators of the dialect that its online run shares. */
public record PostgresContext(
        Session session,
        PostgresSyntax sql,
        MigrationStateStore stateStore,
        PostgresLocks locks,
        MigrationSettings settings) {
    /** Creates an online run. The dialect receives it as an argument, because the run depends on this package. */
    public interface OnlineRunFactory {
        OnlineRun create(PostgresContext context, Catalog catalog, Rewrite rewrite);
    }
}
