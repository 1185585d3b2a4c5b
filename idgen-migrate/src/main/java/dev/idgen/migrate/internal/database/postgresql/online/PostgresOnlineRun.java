package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.idgen.IdGenException;
import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.Progress;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.database.Messages;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.StateEntry.OnlinePhase;
import dev.idgen.migrate.internal.database.StateEntry.OnlinePhase.Phase;
import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresSessionSettings;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.execution.ServerMonitor;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Widens by copying each table into a shadow table with the wide types, while a {@link ChangeLog} captures the writes.
 * {@link ShadowLoader} fills and compares the shadows, and {@link Cutover} swaps them in.
 */
public final class PostgresOnlineRun implements OnlineRun {
    private final PostgresContext context;
    private final Session session;
    private final PostgresSyntax sql;
    private final Catalog catalog;
    private final Rewrite rewrite;
    private final OnlineStateStore onlineStateStore;
    private final Progress progress;

    public PostgresOnlineRun(PostgresContext context, Catalog catalog, Rewrite rewrite) {
        this.context = context;
        this.session = context.session();
        this.sql = context.sql();
        this.catalog = catalog;
        this.rewrite = rewrite;
        this.onlineStateStore = new OnlineStateStore(session, context.stateStore());
        this.progress = context.settings().progress();
    }

    @Override
    public List<String> findUnmetPreconditions() {
        return OnlinePreconditions.findUnmet(session, sql, getCopiedTables());
    }

    @Override
    public void performDryRun() {
        try {
            new ShadowSet(context, rewrite).rehearseSwap();
        } catch (UncheckedSqlException e) {
            throw new IdGenException(
                    "A rehearsal of the swap of " + catalog.formatNames(rewrite.tables())
                            + " failed. Nothing was changed. "
                            + requireNonNull(e.getCause()).getMessage() + "\n",
                    "Remove the cause, or pass --blocking.",
                    e);
        }
    }

    @Override
    public List<String> describeStages() {
        List<String> lines = new ArrayList<>(
                List.of("1. Under a brief lock, create shadow tables, and triggers that log every write:"));
        new ShadowTables(session, sql, SourceTable.readAll(session, sql, rewrite))
                .buildCreateStatements()
                .forEach(statement -> lines.add("     " + statement + ";"));
        lines.addAll(List.of(
                "2. Copy the rows in batches, which lock no rows, and then build the indexes.",
                "3. Replay the log, and compare every row.",
                "4. Under a brief lock, make the triggers write to the shadows, and wait for older transactions.",
                "5. Under a brief lock, swap the tables, and add the foreign keys NOT VALID.",
                "6. VALIDATE the foreign keys, which blocks no reads or writes."));
        describeSubscriberSteps().ifPresent(lines::add);
        return lines;
    }

    private Optional<String> describeSubscriberSteps() {
        List<String> publications = new LogicalReplication(session, sql, getCopiedTables()).findPublications();
        return publications.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "The publication " + String.join(", ", publications)
                                + " sends these tables. Widen them on each subscriber first, and at the"
                                + " latest before the first large id. A subscription with binary = true stops while the types differ.");
    }

    @Override
    public List<ClientEffect> getClientEffects() {
        return findSlots().isEmpty()
                ? List.of(ClientEffect.CACHED_PLANS)
                : List.of(ClientEffect.CACHED_PLANS, ClientEffect.LOGICAL_SLOTS);
    }

    @Override
    public String explainEffect(ClientEffect effect) {
        if (effect != ClientEffect.LOGICAL_SLOTS) {
            return Messages.explainEffect(effect);
        }
        return Messages.explainEffect(effect) + " The slots are " + String.join(", ", findSlots())
                + ". A PostgreSQL subscriber skips those rows if you first run this on it:"
                + getCopiedTables().stream()
                        .map(table -> " CREATE TABLE %2$s (LIKE %1$s); CREATE TABLE %3$s (idgen_sign int, LIKE %1$s);"
                                .formatted(
                                        sql.quoteQualified(table),
                                        sql.quoteQualified(table.deriveObjectName("new")),
                                        sql.quoteQualified(SourceTable.getLogName(table))))
                        .collect(joining());
    }

    private List<String> findSlots() {
        return new LogicalReplication(session, sql, getCopiedTables()).findSlotsThatDecodeShadows();
    }

    @Override
    public List<TableName> getCopiedTables() {
        return SourceTable.readAll(session, sql, rewrite).stream()
                .map(SourceTable::name)
                .toList();
    }

    @Override
    public ServerMonitor openMonitor(Session controlSession) {
        PostgresSessionSettings.applyDefaults(controlSession, sql);
        return new PostgresMonitor(controlSession, session.queryLong("SELECT pg_backend_pid()"));
    }

    @Override
    public void run(RunControl control) {
        if (onlineStateStore.isRunInProgress() && readPhase().isEmpty() && !isSwapped()) {
            replaceShadowColumnRun();
        }
        Map<String, String> settings = new HashMap<>(ChangeLog.SESSION_SETTINGS);
        // Limits the waits that are not retried, such as that of a catalog function for a locked table.
        long timeoutMillis = Math.clamp(context.settings().retryTimeout().toMillis(), 1_000, Integer.MAX_VALUE);
        settings.put("lock_timeout", String.valueOf(timeoutMillis));
        PostgresSessionSettings.runWithSettings(session, sql, settings, () -> {
            if (!isSwapped()) {
                copyAndSwap(control);
            }
            control.beginPhase(RunStatus.Phase.CLEANUP);
            ForeignKeys.complete(context);
            analyzeRemainingTables();
        });
        onlineStateStore.endRun();
    }

    /** A run of an earlier release has no phase. The operator has acknowledged its effect on cached plans. */
    private void replaceShadowColumnRun() {
        progress.message("Removing the shadow columns of an earlier release, and copying the tables instead.");
        abort();
        List<String> unmet = new ArrayList<>(findUnmetPreconditions());
        findSlots().forEach(slot -> unmet.add("The logical slot " + slot + " would decode the shadow tables."));
        if (!unmet.isEmpty()) {
            throw new IdGenException("The earlier run was aborted. " + String.join(" ", unmet), "Run widen again.");
        }
        performDryRun();
    }

    private void copyAndSwap(RunControl control) {
        ShadowSet shadows = new ShadowSet(context, rewrite);
        ShadowLoader loader = new ShadowLoader(context, catalog, shadows, control);
        Cutover cutover = new Cutover(context, shadows, loader, control);
        describeSubscriberSteps().ifPresent(progress::message);
        if (session.hasRows("SELECT 1 FROM pg_stat_replication WHERE state IS NULL")) {
            progress.message(
                    "This user cannot see replica lag, so --max-lag has no effect. The role pg_monitor shows it.");
        }
        if (!onlineStateStore.isRunInProgress()) {
            onlineStateStore.beginRun(rewrite, List.of(context.stateStore().buildUpsert(newPhase(Phase.SETUP, ""))));
        }
        if (readPhase().orElseThrow().phase() == Phase.SETUP) {
            List<String> stateStatements = new ArrayList<>(
                    List.of(context.stateStore().buildUpsert(newPhase(Phase.COPY, shadows.computeFingerprint()))));
            shadows.getTableNames()
                    .forEach(table -> stateStatements.add(onlineStateStore.buildProgressUpsert(table, List.of(), 0)));
            shadows.create(stateStatements);
        } else {
            requireUnchanged(shadows);
            cutover.startLogging();
        }
        loader.copyRows();
        loader.prepareForSwap();
        control.awaitSwap(loader::replayLogs);
        loader.refreshViews();
        Map<TableName, TableName> keptNames = control.isKeepingOldTables()
                ? shadows.getTableNames().stream()
                        .collect(toMap(table -> table, table -> control.chooseKeptName(table, this::isExisting)))
                : Map.of();
        progress.message("The shadows equal the tables. Swapping.");
        new RetryPolicy(context.settings())
                .retryUntil(
                        "the replay to catch up with the application's writes",
                        () -> cutover.trySwap(
                                () -> requireUnchanged(new ShadowSet(context, rewrite))
                                        .prepareSwap(keptNames),
                                newPhase(Phase.SWAP, "")));
    }

    private ShadowSet requireUnchanged(ShadowSet shadows) {
        if (!shadows.computeFingerprint().equals(readPhase().orElseThrow().fingerprint())) {
            throw new IdGenException(
                    "The columns, checks, key, partitions or materialized views of "
                            + catalog.formatNames(rewrite.tables()) + " have changed since the run began.",
                    "Run abort, and then widen again.");
        }
        return shadows;
    }

    private boolean isExisting(TableName table) {
        return session.hasRows("SELECT 1 WHERE " + sql.formatOptionalOid(table) + " IS NOT NULL");
    }

    /** Extended statistics exist only since the swap, and autovacuum never analyzes a partitioned table. */
    private void analyzeRemainingTables() {
        List<TableName> tables = getCopiedTables();
        session.queryStrings("SELECT oid::regclass FROM pg_class c WHERE (relkind = 'p' AND NOT relispartition"
                        + " OR EXISTS (SELECT FROM pg_statistic_ext WHERE stxrelid = c.oid)) AND oid IN "
                        + sql.formatOids(tables))
                .forEach(table -> context.locks().runInTransaction(tables, () -> session.execute("ANALYZE " + table)));
    }

    /** The phase SWAP is saved by the transaction that swaps. */
    private OnlinePhase newPhase(Phase phase, String fingerprint) {
        return new OnlinePhase(
                readPhase()
                        .map(OnlinePhase::firstTable)
                        .orElseGet(() -> rewrite.tables().getFirst()),
                phase,
                fingerprint);
    }

    private Optional<OnlinePhase> readPhase() {
        return context.stateStore().readEntries(OnlinePhase.class).values().stream()
                .findFirst();
    }

    private boolean isSwapped() {
        return readPhase()
                .map(phase -> phase.phase() == Phase.SWAP)
                .orElseGet(() -> !rewrite.columns().isEmpty()
                        && rewrite.columns().stream().noneMatch(Column::isNarrow));
    }

    @Override
    public void abort() {
        if (isSwapped()) {
            throw new IdGenException(
                    "The swap is done, so there is nothing to abort.", "Run widen to validate the constraints.");
        }
        if (readPhase().isEmpty()) {
            ShadowColumns.dropAll(context, rewrite);
        } else {
            dropShadows(List.copyOf(onlineStateStore.readTableProgress().keySet()));
        }
        onlineStateStore.endRun();
    }

    /** The phase returns to SETUP in the same transaction, so that widen also works after an interrupted abort. */
    private void dropShadows(List<TableName> tables) {
        List<String> statements = new ArrayList<>();
        for (TableName table : tables) {
            statements.add(ChangeLog.buildDrop(sql, table));
            statements.add("DROP TABLE IF EXISTS " + sql.quoteTable(table.deriveObjectName("new")) + " CASCADE");
        }
        statements.add(context.stateStore().buildUpsert(newPhase(Phase.SETUP, "")));
        statements.add(context.stateStore().buildDeleteAll(List.of(StateEntry.OnlinePages.class)));
        List<TableName> existingTables = tables.stream()
                .flatMap(table -> Stream.of(table, table.deriveObjectName("new")))
                .filter(this::isExisting)
                .sorted(Comparator.comparing(table -> !tables.contains(table)))
                .toList();
        if (!existingTables.isEmpty()) {
            context.locks()
                    .runWithExclusiveLock(existingTables, () -> () -> session.execute(String.join(";\n", statements)));
        }
    }
}
