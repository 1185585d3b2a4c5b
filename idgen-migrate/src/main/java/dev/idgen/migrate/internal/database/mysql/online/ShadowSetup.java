package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Creates and removes the shadow tables, the barrier and the sync triggers. */
final class ShadowSetup {
    private final Session session;
    private final MySqlSyntax sql;
    private final OnlineStateStore onlineStateStore;
    private final MySqlLocks locks;
    private final List<ShadowTable> shadowTables;
    private final BarrierTable barrier;
    private final MySqlSwap swap;

    ShadowSetup(
            Session session,
            MySqlSyntax sql,
            OnlineStateStore onlineStateStore,
            MySqlLocks locks,
            List<ShadowTable> shadowTables,
            BarrierTable barrier,
            MySqlSwap swap) {
        this.session = session;
        this.sql = sql;
        this.onlineStateStore = onlineStateStore;
        this.locks = locks;
        this.shadowTables = shadowTables;
        this.barrier = barrier;
        this.swap = swap;
    }

    /** Creates everything that needs a privilege on the shadows first, before adding a trigger to a user's table. Returns the fingerprint. */
    String createShadows(Rewrite rewrite, boolean deferIndexes) {
        dropShadows();
        String fingerprint = computeFingerprint();
        try {
            shadowTables.forEach(shadowTable -> session.execute(shadowTable.buildCreateStatements(rewrite)));
            if (deferIndexes) {
                shadowTables.stream()
                        .filter(shadowTable -> shadowTable.estimateRowCount() >= ShadowTable.LARGE_ROW_COUNT)
                        .forEach(shadowTable -> new DeferredIndexes(session, sql, shadowTable).dropFromShadow(rewrite));
            }
            barrier.create();
            for (ShadowTable shadowTable : shadowTables) {
                UserTriggers triggers = new UserTriggers(session, sql, shadowTable);
                triggers.listUserTriggers()
                        .forEach(trigger ->
                                triggers.prepareCopyToShadow(trigger, barrier).run());
            }
            swap.dropShadowTriggers();
        } catch (UncheckedSqlException | IdGenException e) {
            dropShadows();
            onlineStateStore.endRun();
            throw new IdGenException(
                    "The shadow tables cannot be set up. Nothing was changed. " + e.getMessage() + "\n",
                    "Remove the cause, or pass --blocking.",
                    e);
        }
        shadowTables.forEach(this::createSyncTriggers);
        return fingerprint;
    }

    /** Takes one lock for all three triggers, because on MySQL each lock request is a small risk of a deadlock. */
    private void createSyncTriggers(ShadowTable shadowTable) {
        String generatedValueCheck = new GeneratedValueMonitor(session, sql, shadowTable).prepareTriggerStatement();
        UserTriggers userTriggers = new UserTriggers(session, sql, shadowTable);
        List<Runnable> tasks = new ArrayList<>();
        for (String event : SyncTriggers.EVENTS) {
            Optional<String> firstUserTrigger = userTriggers.findFirstAfterTrigger(event);
            String create = new SyncTriggers(sql, shadowTable)
                    .buildCreateTrigger(event, barrier, firstUserTrigger, generatedValueCheck);
            tasks.add(() -> {
                if (firstUserTrigger.isPresent() && !sql.isMariaDb()) {
                    barrier.reloadTriggers(shadowTable.table, "sync_reload");
                }
                session.execute(create);
            });
        }
        locks.runWithWriteLock(List.of(barrier.table, shadowTable.table), tasks);
    }

    String computeFingerprint() {
        return Identifiers.computeDigest(shadowTables.stream()
                .map(shadowTable -> shadowTable.computeFingerprint()
                        + new UserTriggers(session, sql, shadowTable).computeFingerprint())
                .collect(joining()));
    }

    List<TableName> listSyncTriggers(ShadowTable shadowTable) {
        return new UserTriggers(session, sql, shadowTable)
                .listTriggers(shadowTable.table).stream()
                        .map(UserTriggers.Trigger::name)
                        .filter(name -> name.name().startsWith(Identifiers.SYNC_PREFIX))
                        .toList();
    }

    void dropShadows() {
        // Without all sync triggers the shadows become stale, and their constraints must not fail any write.
        Set<TableName> tablesToLock = new LinkedHashSet<>();
        if (session.hasRows(sql.buildTableExistsQuery(barrier.table))) {
            barrier.setFlag(BarrierTable.EXACT_FLAG, false);
            tablesToLock.add(barrier.table);
        }
        List<Runnable> tasks = new ArrayList<>();
        for (ShadowTable shadowTable : shadowTables) {
            for (TableName trigger : listSyncTriggers(shadowTable)) {
                tablesToLock.add(shadowTable.table);
                tasks.add(() -> session.execute("DROP TRIGGER IF EXISTS " + sql.quoteTable(trigger)));
            }
        }
        locks.runWithWriteLock(tablesToLock, tasks);
        shadowTables.forEach(
                shadowTable -> session.execute(onlineStateStore.buildProgressUpsert(shadowTable.table, List.of(), 0)));
        swap.dropTables(shadowTables.stream()
                .flatMap(shadowTable -> Stream.of(shadowTable.shadow, shadowTable.markers))
                .toList());
        barrier.drop();
    }
}
