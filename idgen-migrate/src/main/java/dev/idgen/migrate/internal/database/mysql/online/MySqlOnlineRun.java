package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.IdGenException;
import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.database.Messages;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.StateEntry.OnlinePhase.Phase;
import dev.idgen.migrate.internal.database.mysql.server.InnoDbDictionary;
import dev.idgen.migrate.internal.database.mysql.server.MySqlCatalogReader;
import dev.idgen.migrate.internal.database.mysql.server.MySqlDryRun;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSessionVariables;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.execution.ServerMonitor;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Changes columns by copying the rows into shadow tables, which one RENAME then swaps with the originals. A foreign key
 * follows its parent when that is renamed, so every table that refers to a copied table is copied too, and the shadows
 * refer to each other.
 */
public final class MySqlOnlineRun implements OnlineRun {

    private final Session session;
    private final MySqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final MySqlLocks locks;
    private final MySqlCatalogReader catalogReader;
    private final MigrationSettings settings;
    private final Catalog catalog;
    private final Rewrite rewrite;
    private final OnlineStateStore onlineStateStore;
    private final List<ShadowTable> shadowTables;
    private final BarrierTable barrier;
    private final Set<Long> ownSessionIds = ConcurrentHashMap.newKeySet();
    private final RetryPolicy retryPolicy;
    private final MySqlSwap swap;
    private final ShadowSetup setup;

    public MySqlOnlineRun(
            Session session,
            MySqlSyntax sql,
            MigrationStateStore stateStore,
            MySqlLocks locks,
            MySqlCatalogReader catalogReader,
            MigrationSettings settings,
            Catalog catalog,
            Rewrite rewrite) {
        this.session = session;
        this.sql = sql;
        this.stateStore = stateStore;
        this.locks = locks;
        this.catalogReader = catalogReader;
        this.settings = settings;
        this.catalog = catalog;
        this.rewrite = rewrite;
        this.onlineStateStore = new OnlineStateStore(session, stateStore);
        this.retryPolicy = new RetryPolicy(settings);
        Set<TableName> tables = onlineStateStore.isRunInProgress()
                ? onlineStateStore.readTableProgress().keySet()
                : findTablesToCopy(catalog, rewrite.tables());
        this.shadowTables = tables.stream()
                .map(table -> new ShadowTable(session, sql, catalog, table))
                .toList();
        this.barrier = new BarrierTable(
                session, sql, locks, retryPolicy, shadowTables.getFirst().table.schema());
        this.swap = new MySqlSwap(session, sql, stateStore, locks, catalogReader, catalog, shadowTables, barrier);
        this.setup = new ShadowSetup(session, sql, onlineStateStore, locks, shadowTables, barrier, swap);
    }

    private static Set<TableName> findTablesToCopy(Catalog catalog, List<TableName> tables) {
        Set<TableName> tablesToCopy = new TreeSet<>(tables);
        for (Deque<TableName> pending = new ArrayDeque<>(tables); !pending.isEmpty(); ) {
            catalog.getForeignKeysTo(pending.remove()).stream()
                    .map(ForeignKey::child)
                    .filter(tablesToCopy::add)
                    .forEach(pending::add);
        }
        return tablesToCopy;
    }

    @Override
    public List<String> findUnmetPreconditions() {
        return new MySqlOnlinePreconditions(session, sql, catalog).findUnmet(shadowTables);
    }

    @Override
    public void performDryRun() {
        new MySqlDryRun(session, sql).requireTriggerPrivilege();
        try (MySqlMonitor monitor = new MySqlMonitor(session, settings, ownSessionIds)) {
            monitor.validate(Stream.concat(
                            shadowTables.stream()
                                    .flatMap(shadowTable ->
                                            Stream.of(shadowTable.table, shadowTable.shadow, shadowTable.old)),
                            Stream.of(barrier.table))
                    .toList());
        }
    }

    @Override
    public List<String> describeStages() {
        List<String> lines =
                new ArrayList<>(List.of("1. Create a shadow of each table that changes or refers to one that does:"));
        shadowTables.forEach(shadowTable ->
                shadowTable.buildCreateStatements(rewrite).forEach(statement -> lines.add("     " + statement + ";")));
        lines.addAll(
                List.of(
                        "2. Under short locks, add triggers that repeat each write in the shadow.",
                        "3. Copy the rows in batches, which lock only their own rows and never wait. Build the deferred indexes.",
                        "4. Compare every row, where possible while copying. Under short locks, add the shadows' foreign keys.",
                        "5. Under a short lock, swap all tables in one RENAME. Drop the old ones, and restore the names of keys and triggers."));
        return lines;
    }

    @Override
    public List<ClientEffect> getClientEffects() {
        return MySqlMonitor.countBinaryLogReaders(session)
                        > settings.online().replicas().size()
                ? List.of(ClientEffect.UNCHECKED_REPLICAS)
                : List.of();
    }

    @Override
    public List<TableName> getCopiedTables() {
        return shadowTables.stream().map(shadowTable -> shadowTable.table).toList();
    }

    @Override
    public ServerMonitor openMonitor(Session controlSession) {
        return new MySqlMonitor(controlSession, settings, ownSessionIds);
    }

    @Override
    public void run(RunControl control) {
        new MySqlSessionVariables(session, sql).prepareForBatches();
        registerSession(session);
        if (!onlineStateStore.isRunInProgress()) {
            onlineStateStore.beginRun(
                    rewrite,
                    shadowTables.stream()
                            .map(shadowTable -> onlineStateStore.buildProgressUpsert(shadowTable.table, List.of(), 0))
                            .toList());
        }
        if (readPhase() == Phase.SETUP) {
            savePhase(Phase.COPY, setup.createShadows(rewrite, !MySqlMonitor.isReplicated(session, settings)));
        }
        try {
            while (!isSwapped() && !tryCopyAndSwap(control)) {
                control.report("A table was truncated or rebuilt during the run, so every row is compared again.");
            }
        } catch (GeneratedValueException e) {
            abort();
            throw new IdGenException(
                    e.getMessage() + " Nothing was changed.",
                    "Make it an ordinary column, which keeps its values, or recompute it with the server's settings and make all clients use those.",
                    e);
        }
        control.beginPhase(RunStatus.Phase.CLEANUP);
        swap.cleanUpAfterSwap(control);
        onlineStateStore.endRun();
    }

    private void registerSession(Session ownSession) {
        ownSessionIds.add(ownSession.queryLong("SELECT CONNECTION_ID()"));
    }

    /** Returns false, without swapping, if a table has been truncated meanwhile. */
    private boolean tryCopyAndSwap(RunControl control) {
        requireUnchangedSchema();
        requireNoInsertsWithoutId();
        swap.dropShadowTriggers();
        TruncateDetector truncateDetector = new TruncateDetector(session, sql, catalog, shadowTables);
        try (ShadowCopier copier = new ShadowCopier(session, sql, onlineStateStore, catalog, shadowTables, control)) {
            copier.openWorkers(settings.online().parallelism(), this::registerSession);
            copier.run(swap, barrier, locks);
        }
        List<GeneratedValueMonitor> monitors = shadowTables.stream()
                .map(shadowTable -> new GeneratedValueMonitor(session, sql, shadowTable))
                .filter(GeneratedValueMonitor::hasMarkerTable)
                .toList();
        onlineStateStore.waitForTransactions(
                MySqlOnlinePreconditions.buildSnapshotTransactionsQuery(session, sql, shadowTables), retryPolicy);
        control.awaitSwap(() -> monitors.forEach(GeneratedValueMonitor::requireNoDifference));
        control.report("Old and new tables are equal. Swapping.");
        swap.attachShadowObjects();
        requireUnchangedSchema();
        savePhase(Phase.SWAP);
        boolean swapped = swap.trySwapTables(
                () -> {
                    monitors.forEach(GeneratedValueMonitor::requireNoDifference);
                    requireNoInsertsWithoutId();
                },
                truncateDetector);
        if (swapped) {
            truncateDetector.checkAfterSwap();
        }
        return swapped;
    }

    private Optional<StateEntry.OnlinePhase> readPhaseEntry() {
        return stateStore.readEntries(StateEntry.OnlinePhase.class).values().stream()
                .findFirst();
    }

    private Phase readPhase() {
        return readPhaseEntry().map(StateEntry.OnlinePhase::phase).orElse(Phase.SETUP);
    }

    private void savePhase(Phase phase) {
        String fingerprint =
                readPhaseEntry().map(StateEntry.OnlinePhase::fingerprint).orElse("");
        savePhase(phase, fingerprint);
    }

    private void savePhase(Phase phase, String fingerprint) {
        session.execute(
                stateStore.buildUpsert(new StateEntry.OnlinePhase(shadowTables.getFirst().table, phase, fingerprint)));
    }

    private boolean isSwapped() {
        return readPhase() == Phase.SWAP && !session.hasRows(sql.buildTableExistsQuery(shadowTables.getFirst().shadow));
    }

    private void requireUnchangedSchema() {
        Catalog currentCatalog = catalogReader.read();
        Set<TableName> tables = findTablesToCopy(currentCatalog, rewrite.tables());
        boolean unchanged = tables.equals(Set.copyOf(getCopiedTables()))
                && new InnoDbDictionary(session, sql)
                        .describeInvisibleChildren(currentCatalog, tables, _ -> true)
                        .isEmpty()
                && readPhaseEntry().orElseThrow().fingerprint().equals(setup.computeFingerprint())
                && shadowTables.stream()
                        .allMatch(shadowTable ->
                                setup.listSyncTriggers(shadowTable).size() == SyncTriggers.EVENTS.size());
        if (!unchanged) {
            throw new IdGenException(
                    "The definition, triggers or children of " + catalog.formatNames(getCopiedTables())
                            + " have changed since the run began.",
                    "Run abort, and start again.");
        }
    }

    /**
     * Compares each counter with the value that finish saved before the copy. If it has advanced, saves the new value,
     * so that the next run can succeed, and throws.
     */
    private void requireNoInsertsWithoutId() {
        if (rewrite.change() != Rewrite.Change.DROP_AUTO_INCREMENT
                || settings.watchDuration().isZero()) {
            return;
        }
        Map<ColumnName, StateEntry.Finished> finished = stateStore.readEntries(StateEntry.Finished.class);
        catalogReader.readCounters(catalog, rewrite.columns()).forEach((key, counter) -> {
            StateEntry.Finished recorded = finished.get(key);
            if (recorded != null && counter > recorded.counter()) {
                session.execute(stateStore.buildUpsert(new StateEntry.Finished(key, recorded.generator(), counter)));
                throw new IdGenException(
                        "Inserts without an id have arrived in " + catalog.formatName(key.table())
                                + " since the copy began, so the tables were not swapped.",
                        Messages.AUTO_INCREMENT_STILL_IN_USE + " Then run finish again, or run abort.");
            }
        });
    }

    @Override
    public void abort() {
        if (isSwapped()) {
            throw new IdGenException(
                    "The swap is done, so there is nothing to abort.",
                    "Run " + rewrite.change().getCommandName() + " to complete the clean-up.");
        }
        // Delete the phase first. After an interrupted abort, a resumed run must start again, and must not conclude
        // from the missing shadows that the swap is done.
        session.execute(stateStore.buildDeleteAll(List.of(
                StateEntry.OnlinePhase.class, StateEntry.OnlineConstraint.class, StateEntry.OnlineTrigger.class)));
        setup.dropShadows();
        if (rewrite.change() == Rewrite.Change.DROP_AUTO_INCREMENT) {
            rewrite.columns()
                    .forEach(column -> session.execute(stateStore.buildDelete(StateEntry.Finished.class, column.id())));
        }
        onlineStateStore.endRun();
    }
}
