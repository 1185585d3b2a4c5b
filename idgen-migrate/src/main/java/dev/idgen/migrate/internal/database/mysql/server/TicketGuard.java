package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;

/** The names of the objects that make up the ticket guard of a key. They are a stored format. */
public final class TicketGuard {
    private TicketGuard() {}

    /** Returns the table whose counter supplies the ids of rows that are inserted without one. It stays empty. */
    public static TableName getTableName(Column key) {
        return key.table().deriveObjectName("ticket");
    }

    /** The start-up check of idgen-hibernate recognizes this trigger by its name's prefix. */
    public static TableName getTriggerName(Column key) {
        return key.table().deriveObjectName("guard");
    }

    public static boolean isInstalled(Catalog catalog, Column key) {
        return catalog.hasTrigger(key.table(), getTriggerName(key).name());
    }
}
