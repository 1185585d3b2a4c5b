package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.Objects.requireNonNull;

import dev.idgen.IdGenException;
import dev.idgen.migrate.RunStatus.Phase;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.mysql.online.KeyRanges.Checkpoint;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSessionVariables;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * Copies the rows into the shadow tables, and verifies that each equals its table while the sync triggers keep it
 * equal.
 *
 * <p>The shadows get their foreign keys only after the copy. Checking a foreign key against a partly filled index takes
 * wide gap locks, on which the application would deadlock, and tables in a cycle have no valid copy order. Cascades
 * fire no triggers, so the rows that they changed during the copy are found by comparison and copied again.
 */
final class ShadowCopier implements AutoCloseable {
    private static final int MAX_COMPARISON_PASSES = 4;
    private static final long SAVE_INTERVAL_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Session session;
    private final MySqlSyntax sql;
    private final OnlineStateStore onlineStateStore;
    private final Catalog catalog;
    private final List<ShadowTable> shadowTables;
    private final RunControl control;
    private final Map<TableName, Long> rowCounts = new HashMap<>();
    private final List<Session> workerSessions = new ArrayList<>();

    ShadowCopier(
            Session session,
            MySqlSyntax sql,
            OnlineStateStore onlineStateStore,
            Catalog catalog,
            List<ShadowTable> shadowTables,
            RunControl control) {
        this.session = session;
        this.sql = sql;
        this.onlineStateStore = onlineStateStore;
        this.catalog = catalog;
        this.shadowTables = shadowTables;
        this.control = control;
        shadowTables.forEach(shadowTable -> rowCounts.put(shadowTable.table, shadowTable.estimateRowCount()));
    }

    /** Opens the further connections for large tables, and passes each to {@code onOpen}. */
    void openWorkers(int parallelism, Consumer<Session> onOpen) {
        for (int i = 1; i < parallelism && shadowTables.stream().anyMatch(this::isLarge); i++) {
            Session worker = session.openConnection();
            workerSessions.add(worker);
            MySqlSessionVariables variables = new MySqlSessionVariables(worker, sql);
            variables.applyDefaults();
            variables.limitIdleTime();
            variables.prepareForBatches();
            onOpen.accept(worker);
        }
    }

    void run(MySqlSwap swap, BarrierTable barrier, MySqlLocks locks) {
        List<ShadowTable> cascadeTargets = shadowTables.stream()
                .filter(shadowTable ->
                        catalog.getForeignKeysFrom(shadowTable.table).stream().anyMatch(ForeignKey::isCascading))
                .toList();
        if (cascadeTargets.isEmpty()) {
            barrier.setFlag(BarrierTable.EXACT_FLAG, true);
        }
        boolean exact = barrier.isFlagSet(BarrierTable.EXACT_FLAG);
        Map<TableName, StateEntry.OnlineTable> savedProgress = onlineStateStore.readTableProgress();
        // Rows that an earlier run copied may have changed since, for example by TRUNCATE.
        Predicate<ShadowTable> isComparedWhileCopied = shadowTable -> exact
                && requireNonNull(savedProgress.get(shadowTable.table))
                        .position()
                        .isEmpty();
        Map<TableName, List<String>> missingIndexes = new HashMap<>();
        shadowTables.forEach(shadowTable -> missingIndexes.put(
                shadowTable.table, new DeferredIndexes(session, sql, shadowTable).findMissingIndexes()));
        control.planPhase(Phase.COPY, countRows(shadowTables.stream()));
        control.planPhase(
                Phase.INDEX,
                shadowTables.stream()
                        .mapToLong(shadowTable -> getRowCount(shadowTable)
                                * requireNonNull(missingIndexes.get(shadowTable.table))
                                        .size())
                        .sum());
        control.planPhase(
                Phase.COMPARE,
                countRows(shadowTables.stream().filter(isComparedWhileCopied.negate()))
                        + (exact ? 0 : countRows(cascadeTargets.stream())));

        control.beginPhase(Phase.COPY);
        Map<TableName, Checkpoint> equalUpTo = new HashMap<>();
        shadowTables.forEach(shadowTable -> equalUpTo.put(
                shadowTable.table,
                copyRows(
                        shadowTable,
                        requireNonNull(savedProgress.get(shadowTable.table)),
                        isComparedWhileCopied.test(shadowTable))));

        control.beginPhase(Phase.INDEX);
        shadowTables.forEach(
                shadowTable -> buildIndexes(shadowTable, requireNonNull(missingIndexes.get(shadowTable.table)), locks));

        control.beginPhase(Phase.COMPARE);
        if (!exact) {
            swap.addForeignKeys(ForeignKey::isCascading);
            cascadeTargets.forEach(shadowTable -> compareUntil(
                    "Applying cascaded changes to ", shadowTable, Checkpoint.START, found -> !found.anyUnrepaired));
            barrier.setFlag(BarrierTable.EXACT_FLAG, true);
        }
        for (ShadowTable shadowTable : shadowTables) {
            compareUntil(
                    "Comparing ",
                    shadowTable,
                    requireNonNull(equalUpTo.get(shadowTable.table)),
                    found -> found.count.get() == 0);
            new ShadowStatistics(session, sql, shadowTable, control).collectStatistics();
        }
    }

    /** Returns how far the shadow was verified. Each batch is compared at once, while its rows are still cached. */
    private Checkpoint copyRows(ShadowTable shadowTable, StateEntry.OnlineTable saved, boolean compare) {
        AtomicBoolean equal = new AtomicBoolean(compare);
        AtomicLong savedAtNanos = new AtomicLong(System.nanoTime());
        Semaphore insertPermits = new Semaphore(takesCounterLock(shadowTable) ? 1 : Integer.MAX_VALUE, true);
        KeyRanges ranges = createRanges(shadowTable, new Checkpoint(saved.position(), saved.rowCount()));
        Supplier<String> buildProgressUpsert = () -> {
            Checkpoint checkpoint = ranges.getCheckpoint();
            return onlineStateStore.buildProgressUpsert(
                    shadowTable.table, checkpoint.position(), checkpoint.rowCount());
        };
        scanTable("Copying ", shadowTable, ranges, (rows, range) -> {
            insertPermits.acquireUninterruptibly();
            try {
                if (!rows.tryCopyRange(range)) {
                    return false;
                }
            } finally {
                insertPermits.release();
            }
            if (equal.get() && !rows.isRangeEqual(range)) {
                equal.set(false);
            }
            long previousNanos = savedAtNanos.get();
            if (System.nanoTime() - previousNanos > SAVE_INTERVAL_NANOS
                    && savedAtNanos.compareAndSet(previousNanos, System.nanoTime())) {
                rows.execute(buildProgressUpsert.get());
            }
            return true;
        });
        session.execute(buildProgressUpsert.get());
        return equal.get() ? ranges.getCheckpoint() : Checkpoint.START;
    }

    /** Below lock mode 2, INSERT ... SELECT locks the table's counter, so the workers can overlap only in comparing. */
    private boolean takesCounterLock(ShadowTable shadowTable) {
        return session.hasRows("SELECT 1 FROM information_schema.columns WHERE @@innodb_autoinc_lock_mode < 2"
                + " AND extra LIKE '%auto_increment%' AND " + sql.buildTableCondition(shadowTable.shadow));
    }

    private void buildIndexes(ShadowTable shadowTable, List<String> indexes, MySqlLocks locks) {
        if (!indexes.isEmpty()) {
            control.throttle();
            control.report("Building " + indexes.size() + " indexes of " + catalog.formatName(shadowTable.table) + ".");
            new DeferredIndexes(session, sql, shadowTable).buildIndexes(indexes, locks, control);
            control.addRows(getRowCount(shadowTable) * indexes.size());
        }
    }

    private void compareUntil(
            String taskName,
            ShadowTable shadowTable,
            Checkpoint equalUpTo,
            Predicate<ShadowRows.Differences> isAcceptable) {
        for (int pass = 1; pass <= MAX_COMPARISON_PASSES; pass++) {
            ShadowRows.Differences differences = new ShadowRows.Differences();
            scanTable(
                    taskName,
                    shadowTable,
                    createRanges(shadowTable, pass == 1 ? equalUpTo : Checkpoint.START),
                    (rows, range) -> rows.tryRepairRange(range, differences));
            if (isAcceptable.test(differences)) {
                return;
            }
            control.report(differences.count + " rows of " + catalog.formatName(shadowTable.table)
                    + " differed and were copied again.");
        }
        throw new IdGenException(
                "The shadow of " + catalog.formatName(shadowTable.table) + " still differs after "
                        + MAX_COMPARISON_PASSES + " repairs, so the tables were not swapped.",
                "Find what writes to it without firing triggers, and run the command again, or run abort.");
    }

    private KeyRanges createRanges(ShadowTable shadowTable, Checkpoint start) {
        return new KeyRanges(start, prepareRows(session, shadowTable).findLastPosition());
    }

    private ShadowRows prepareRows(Session workerSession, ShadowTable shadowTable) {
        ShadowRows rows = new ShadowRows(workerSession, sql, shadowTable);
        rows.selectTimeZone();
        return rows;
    }

    private void scanTable(String taskName, ShadowTable shadowTable, KeyRanges ranges, RangeScan.RangeAction action) {
        List<RangeScan> scans = new ArrayList<>(List.of(new RangeScan(
                prepareRows(session, shadowTable),
                ranges,
                action,
                ranges.getCheckpoint().rowCount(),
                getRowCount(shadowTable))));
        if (isLarge(shadowTable)) {
            workerSessions.forEach(
                    worker -> scans.add(new RangeScan(prepareRows(worker, shadowTable), ranges, action, 0, 0)));
        }
        control.runBatches(taskName + catalog.formatName(shadowTable.table), scans);
    }

    private boolean isLarge(ShadowTable shadowTable) {
        return getRowCount(shadowTable) >= ShadowTable.LARGE_ROW_COUNT;
    }

    private long countRows(Stream<ShadowTable> tables) {
        return tables.mapToLong(this::getRowCount).sum();
    }

    private long getRowCount(ShadowTable shadowTable) {
        return requireNonNull(rowCounts.get(shadowTable.table));
    }

    @Override
    public void close() {
        workerSessions.forEach(Session::close);
    }
}
