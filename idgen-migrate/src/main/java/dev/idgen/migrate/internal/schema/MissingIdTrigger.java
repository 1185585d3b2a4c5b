package dev.idgen.migrate.internal.schema;

import dev.idgen.migrate.InsertsWithoutId;
import java.util.Optional;
import java.util.stream.Stream;

/** The trigger with which a finished MySQL or MariaDB table fills in or rejects a missing id. Its name is a stored format. */
public final class MissingIdTrigger {
    private MissingIdTrigger() {}

    public static TableName getName(Column key, InsertsWithoutId action) {
        return key.table().deriveObjectName(action == InsertsWithoutId.FILL ? "default" : "reject");
    }

    public static boolean isInstalled(Catalog catalog, Column key, InsertsWithoutId action) {
        return catalog.hasTrigger(key.table(), getName(key, action).name());
    }

    /** A key with such a trigger is finished, even if it still has the attribute AUTO_INCREMENT. */
    public static Optional<InsertsWithoutId> findAction(Catalog catalog, Column key) {
        return Stream.of(InsertsWithoutId.values())
                .filter(action -> isInstalled(catalog, key, action))
                .findFirst();
    }
}
