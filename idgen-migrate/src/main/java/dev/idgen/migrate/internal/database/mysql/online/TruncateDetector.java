package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.database.mysql.server.InnoDbDictionary;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Swaps the tables only if none has been truncated. TRUNCATE fires no trigger, so the shadow would keep the rows. */
final class TruncateDetector {
    private final InnoDbDictionary innoDb;
    private final Catalog catalog;
    private final List<ShadowTable> shadowTables;
    private final Set<Long> initialTableIds = new HashSet<>();

    /** Detects a TRUNCATE after this call, so it must precede the comparison. */
    TruncateDetector(Session session, MySqlSyntax sql, Catalog catalog, List<ShadowTable> shadowTables) {
        this.innoDb = new InnoDbDictionary(session, sql);
        this.catalog = catalog;
        this.shadowTables = shadowTables;
        shadowTables.forEach(shadowTable -> initialTableIds.addAll(innoDb.readTableIds(shadowTable.table)));
    }

    boolean isAnyTableTruncated() {
        return !findTruncatedTables(shadowTable -> shadowTable.table).isEmpty();
    }

    /** Checks the old tables, because MariaDB cannot hold a lock while a RENAME waits. */
    void checkAfterSwap() {
        List<TableName> truncated = findTruncatedTables(shadowTable -> shadowTable.old);
        if (!truncated.isEmpty()) {
            throw new IdGenException(
                    catalog.formatNames(truncated)
                            + " was truncated or rebuilt immediately before the swap, which has completed."
                            + " The swap has restored the truncated rows.",
                    "Delete those rows, and run the command again immediately to complete the clean-up.");
        }
    }

    private List<TableName> findTruncatedTables(Function<ShadowTable, TableName> tableSelector) {
        return shadowTables.stream()
                .filter(shadowTable ->
                        !initialTableIds.containsAll(innoDb.readTableIds(tableSelector.apply(shadowTable))))
                .map(shadowTable -> shadowTable.table)
                .toList();
    }
}
