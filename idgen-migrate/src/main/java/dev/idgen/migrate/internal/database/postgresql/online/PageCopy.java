package dev.idgen.migrate.internal.database.postgresql.online;

import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresLocks;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.BatchRunner;
import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Copies a range of the pages that a table has once its trigger exists. A row that moves meanwhile may be copied twice
 * or not at all, but its key is in the log, so the first replay corrects that.
 */
final class PageCopy implements BatchRunner.Task {
    private static final long MIN_PAGES_PER_RANGE = 500;

    private final PostgresContext context;
    private final Session session;
    private final ChangeLog log;
    private StateEntry.OnlinePages range;
    private final long firstPage;
    private final long firstRowCount;

    PageCopy(PostgresContext context, Session session, ChangeLog log, StateEntry.OnlinePages range) {
        this.context = context;
        this.session = session;
        this.log = log;
        this.range = range;
        this.firstPage = range.nextPage();
        this.firstRowCount = range.rowCount();
    }

    /** Divides {@code table} into one range for each connection, and saves the ranges. */
    static List<StateEntry.OnlinePages> createRanges(PostgresContext context, TableName table) {
        Session session = context.session();
        long fileNode = readFileNode(session, context.sql(), table);
        long pageCount = session.queryLong(
                "SELECT pg_relation_size(" + context.sql().formatOid(table) + ") / current_setting('block_size')::int");
        int rangeCount = Math.clamp(
                pageCount / MIN_PAGES_PER_RANGE, 1, context.settings().online().parallelism());
        List<StateEntry.OnlinePages> ranges = IntStream.range(0, rangeCount)
                .mapToObj(i -> new StateEntry.OnlinePages(
                        table.column(String.valueOf(i)),
                        pageCount * i / rangeCount,
                        pageCount * (i + 1) / rangeCount,
                        fileNode,
                        0))
                .toList();
        session.runInTransaction(() ->
                ranges.forEach(range -> session.execute(context.stateStore().buildUpsert(range))));
        return ranges;
    }

    private static long readFileNode(Session session, PostgresSyntax sql, TableName table) {
        return session.queryLong("SELECT pg_relation_filenode(" + sql.formatOid(table) + ")");
    }

    @Override
    public boolean isDone() {
        return range.nextPage() >= range.endPage();
    }

    @Override
    public boolean tryAdvance(long pageCount) {
        return RetryPolicy.tryExecute(
                () -> session.runInTransaction(() -> copyPages(pageCount)), PostgresLocks::isLockConflict);
    }

    /** The position is saved in the same transaction as the rows, so a lost asynchronous commit loses both. */
    private void copyPages(long pageCount) {
        long batchEnd = Math.min(range.nextPage() + pageCount, range.endPage());
        session.execute(
                "SET LOCAL lock_timeout = 100; SET LOCAL synchronous_commit = off; SET LOCAL enable_seqscan = off");
        long rowCount = range.rowCount() + session.execute(log.buildCopyPages(range.nextPage(), batchEnd));
        if (readFileNode(session, context.sql(), log.getTable().name()) != range.fileNode()) {
            // VACUUM FULL, CLUSTER or TRUNCATE has moved the rows to other pages.
            session.execute(log.buildFullCopyRequest());
            batchEnd = range.endPage();
        }
        StateEntry.OnlinePages remaining =
                new StateEntry.OnlinePages(range.subject(), batchEnd, range.endPage(), range.fileNode(), rowCount);
        session.execute(context.stateStore().buildUpsert(remaining));
        range = remaining;
    }

    @Override
    public List<Blocker> findBlockers() {
        return PostgresLocks.findLockHolders(
                session,
                context.sql(),
                List.of(log.getTable().name(), log.getTable().getShadowName()));
    }

    @Override
    public long getRowCount() {
        return range.rowCount();
    }

    @Override
    public long estimateTotalRowCount() {
        double rowsPerPage = (double) (range.rowCount() - firstRowCount) / Math.max(range.nextPage() - firstPage, 1);
        return range.rowCount() + (long) (rowsPerPage * (range.endPage() - range.nextPage()));
    }
}
