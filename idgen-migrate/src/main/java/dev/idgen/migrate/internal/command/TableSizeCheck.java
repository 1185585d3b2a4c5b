package dev.idgen.migrate.internal.command;

import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;

/** Decides whether the tables of a rewrite are too large to lock by default. */
final class TableSizeCheck {
    static final String LIMIT_DESCRIPTION = "more than 100,000 rows or 100 MB";
    private static final long MAX_ROWS = 100_000;
    private static final long MAX_BYTES = 100_000_000;

    private final Session session;
    private final Dialect dialect;

    TableSizeCheck(Session session, Dialect dialect) {
        this.session = session;
        this.dialect = dialect;
    }

    /** Counts rows up to the limit, because the server's estimate can be far too low after a bulk load. */
    boolean isLarge(Rewrite rewrite) {
        long rowCount = 0;
        for (TableName table : rewrite.tables()) {
            rowCount += session.queryLong("SELECT COUNT(*) FROM (SELECT 1 AS one FROM %s LIMIT %s) counted"
                    .formatted(dialect.getSyntax().quoteTableWithoutChildren(table), MAX_ROWS + 1));
            if (rowCount > MAX_ROWS) {
                return true;
            }
        }
        return dialect.estimateSizeInBytes(rewrite.tables()) > MAX_BYTES;
    }
}
