package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.toMap;

import dev.idgen.IdGenException;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresSessionSettings;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** Fills the shadows, builds their indexes and compares them with their sources, while the triggers only log. */
final class ShadowLoader {
    private static final int MAX_COPY_ATTEMPTS = 3;

    /** A longer log is joined by the planner's choice, and a shorter one through the indexes. */
    private static final int LONG_LOG_ENTRIES = 10_000;

    private final PostgresContext context;
    private final Session session;
    private final PostgresSyntax sql;
    private final Catalog catalog;
    private final ShadowSet shadows;
    private final RunControl control;
    private final ShadowIndexes indexes;
    private final Map<ChangeLog, Long> comparedVersions = new HashMap<>();
    private final Map<TableName, Long> estimatedRowCounts = new HashMap<>();

    ShadowLoader(PostgresContext context, Catalog catalog, ShadowSet shadows, RunControl control) {
        this.context = context;
        this.session = context.session();
        this.sql = context.sql();
        this.catalog = catalog;
        this.shadows = shadows;
        this.control = control;
        this.indexes = new ShadowIndexes(session, sql);
    }

    void copyRows() {
        planPhases();
        control.beginPhase(RunStatus.Phase.COPY);
        Collection<StateEntry.OnlinePages> savedRanges =
                context.stateStore().readEntries(StateEntry.OnlinePages.class).values();
        for (ChangeLog log : shadows.getLogs()) {
            TableName table = log.getTable().name();
            if (log.getTable().key().isEmpty()) {
                copyWithoutKey(log);
            } else {
                List<StateEntry.OnlinePages> ranges = savedRanges.stream()
                        .filter(range -> range.subject().table().equals(table))
                        .toList();
                copyRanges(log, ranges.isEmpty() ? PageCopy.createRanges(context, table) : ranges);
            }
        }
    }

    private void planPhases() {
        for (ChangeLog log : shadows.getLogs()) {
            TableName table = log.getTable().name();
            String plan = session.queryString("EXPLAIN SELECT FROM ONLY " + sql.quoteTable(table));
            estimatedRowCounts.put(table, Long.valueOf(plan.replaceFirst("(?s).* rows=(\\d+) .*", "$1")));
        }
        long rowCount =
                estimatedRowCounts.values().stream().mapToLong(Long::longValue).sum();
        control.planPhase(RunStatus.Phase.COPY, rowCount);
        control.planPhase(
                RunStatus.Phase.INDEX,
                indexes.findMissing(indexes.readIndexes(shadows.getTableNames())).stream()
                        .mapToLong(index -> estimatedRowCounts.getOrDefault(index.table(), 0L))
                        .sum());
        control.planPhase(RunStatus.Phase.COMPARE, rowCount);
    }

    private void copyRanges(ChangeLog log, List<StateEntry.OnlinePages> ranges) {
        List<Session> workers = new ArrayList<>();
        try {
            List<PageCopy> tasks = new ArrayList<>(List.of(new PageCopy(context, session, log, ranges.getFirst())));
            for (StateEntry.OnlinePages range : ranges.subList(1, ranges.size())) {
                Session worker = session.openConnection();
                workers.add(worker);
                PostgresSessionSettings.applyDefaults(worker, sql);
                PostgresSessionSettings.limitIdleTime(worker, sql);
                ChangeLog.SESSION_SETTINGS.forEach(
                        (name, value) -> PostgresSessionSettings.applySetting(worker, sql, name, value));
                tasks.add(new PageCopy(context, worker, log, range));
            }
            control.runBatches("Copying " + formatName(log), tasks);
        } finally {
            workers.forEach(Session::close);
        }
    }

    /** Without a key, a replay could not tell a row that two batches have copied from two identical rows. */
    private void copyWithoutKey(ChangeLog log) {
        control.throttle();
        if (log.isFullCopyRequested()) {
            control.report("Copying " + formatName(log) + " in one statement, because it has no key.");
            replay(log, true);
        }
        runInTransaction(log, () -> session.execute(log.buildCreateLookupIndex()));
        control.addRows(estimatedRowCounts.getOrDefault(log.getTable().name(), 0L));
    }

    /** Builds the missing indexes, and compares each table whose rows may have changed without a log entry. */
    void prepareForSwap() {
        control.beginPhase(RunStatus.Phase.INDEX);
        context.locks().runInTransaction(shadows.getInternalTableNames(), this::dropObsoleteIndexes);
        List<ChangeLog> logs = findUncomparedLogs();
        for (ChangeLog log : logs) {
            if (!log.areTriggersEnabled()) {
                context.locks()
                        .runWithExclusiveLock(
                                List.of(log.getTable().name()), () -> () -> session.execute(log.buildCreateTriggers()));
            }
            replay(log, true);
        }
        buildIndexes();
        control.beginPhase(RunStatus.Phase.COMPARE);
        logs.forEach(this::compareAndRepair);
    }

    /** Whether {@link #prepareForSwap} has nothing left to do. */
    boolean isPreparedForSwap() {
        return findUncomparedLogs().isEmpty()
                && indexes.findMissing(indexes.readIndexes(shadows.getRelationNames()))
                        .isEmpty()
                && indexes.buildDropObsolete(shadows.getRelationNames()).isEmpty();
    }

    private List<ChangeLog> findUncomparedLogs() {
        List<ChangeLog> logs = shadows.getLogs();
        List<Long> versions = session.queryLongs(
                logs.stream().map(ChangeLog::selectCaptureVersion).toList());
        return IntStream.range(0, logs.size())
                .filter(i -> !versions.get(i).equals(comparedVersions.get(logs.get(i))))
                .mapToObj(logs::get)
                .toList();
    }

    private void dropObsoleteIndexes() {
        session.execute(indexes.buildDropObsolete(shadows.getRelationNames()));
    }

    private void buildIndexes() {
        List<ShadowIndexes.Index> expected = indexes.readIndexes(shadows.getRelationNames());
        for (ShadowIndexes.Index index : indexes.findMissing(expected)) {
            control.throttle();
            control.report("Building index " + index.name().name() + ".");
            Runnable build = () -> runInTransaction(
                    List.of(index.table().deriveObjectName("new")), () -> session.execute(indexes.buildCreate(index)));
            if (!RetryPolicy.tryExecute(build, ShadowLoader::isDuplicateKey)) {
                shadows.getLogs().stream()
                        .filter(log -> log.getTable().name().equals(index.table()))
                        .forEach(this::copyAgain);
                build.run();
            }
            control.addRows(estimatedRowCounts.getOrDefault(index.table(), 0L));
        }
        runInTransaction(
                shadows.getInternalTableNames(), () -> session.execute(indexes.buildAttachStatements(expected)));
    }

    private void compareAndRepair(ChangeLog log) {
        for (int attempt = 1; ; attempt++) {
            control.throttle();
            long version = session.queryLong(log.selectCaptureVersion());
            AtomicLong rowCount = new AtomicLong();
            runInTransaction(log, () -> rowCount.set(log.compareRows().orElse(-1)));
            if (rowCount.get() >= 0) {
                comparedVersions.put(log, version);
                control.addRows(rowCount.get());
                context.settings().progress().rows("Comparing " + formatName(log), rowCount.get(), rowCount.get());
                runInTransaction(
                        log,
                        () -> session.execute(
                                "ANALYZE " + sql.quoteTable(log.getTable().getShadowName())));
                return;
            }
            if (attempt == MAX_COPY_ATTEMPTS) {
                throw new IdGenException(
                        "The shadow of " + formatName(log) + " still differs after " + MAX_COPY_ATTEMPTS
                                + " copies. The tables were not swapped.",
                        "Check that its generated columns give the same values when they are recomputed, and that nothing disables its triggers. Then run widen again, or run abort.");
            }
            copyAgain(log);
        }
    }

    private void copyAgain(ChangeLog log) {
        control.report("The shadow of " + formatName(log) + " differs from the table, and is copied again.");
        runInTransaction(log, () -> session.execute(log.buildFullCopyRequest()));
        runInTransaction(log, () -> log.replay(true));
    }

    /** Replays each log that has entries once. The shadows must have their indexes. */
    void replayLogs() {
        countEntries(LONG_LOG_ENTRIES).forEach((log, entryCount) -> replay(log, entryCount == LONG_LOG_ENTRIES));
    }

    /** Returns the number of entries, up to {@code limit}, of each log that is not empty. */
    Map<ChangeLog, Long> countEntries(int limit) {
        List<ChangeLog> logs = shadows.getLogs();
        List<Long> counts = session.queryLongs(
                logs.stream().map(log -> log.selectEntryCount(limit)).toList());
        return IntStream.range(0, logs.size())
                .filter(i -> counts.get(i) > 0)
                .boxed()
                .collect(toMap(logs::get, counts::get));
    }

    /** A duplicate key means that the source has lost a unique index, or that the log has missed a write. */
    private void replay(ChangeLog log, boolean allowScans) {
        if (!RetryPolicy.tryExecute(
                () -> runInTransaction(log, () -> log.replay(allowScans)), ShadowLoader::isDuplicateKey)) {
            runInTransaction(shadows.getInternalTableNames(), this::dropObsoleteIndexes);
            copyAgain(log);
        }
    }

    void refreshViews() {
        ShadowViews views = shadows.getViews();
        if (!views.getNames().isEmpty()) {
            replayLogs();
            control.report("Refreshing the materialized views.");
            runInTransaction(shadows.getInternalTableNames(), views::refresh);
        }
    }

    private static boolean isDuplicateKey(UncheckedSqlException failure) {
        return failure.hasSqlState("23505", "23P01");
    }

    private void runInTransaction(ChangeLog log, Runnable work) {
        SourceTable table = log.getTable();
        runInTransaction(List.of(table.name(), table.getShadowName(), table.getLogName()), work);
    }

    /** Uses another thread, so that this one keeps publishing the status during a long statement. */
    private void runInTransaction(List<TableName> relations, Runnable work) {
        control.runInParallel(List.of(() -> context.locks().runInTransaction(relations, work)));
    }

    private String formatName(ChangeLog log) {
        return catalog.formatName(log.getTable().name());
    }
}
