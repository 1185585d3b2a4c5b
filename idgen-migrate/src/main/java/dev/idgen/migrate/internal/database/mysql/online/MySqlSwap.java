package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.mysql.server.MySqlCatalogReader;
import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.MySqlTable;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The steps of an online run that lock several tables at once. The {@link BarrierTable} prevents deadlocks. */
final class MySqlSwap {

    private final Session session;
    private final MySqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final MySqlLocks locks;
    private final MySqlCatalogReader catalogReader;
    private final Catalog catalog;
    private final BarrierTable barrier;
    private final List<ShadowTable> shadowTables;
    private final Map<TableName, ShadowTable> shadowsByTable;

    MySqlSwap(
            Session session,
            MySqlSyntax sql,
            MigrationStateStore stateStore,
            MySqlLocks locks,
            MySqlCatalogReader catalogReader,
            Catalog catalog,
            List<ShadowTable> shadowTables,
            BarrierTable barrier) {
        this.session = session;
        this.sql = sql;
        this.stateStore = stateStore;
        this.locks = locks;
        this.catalogReader = catalogReader;
        this.catalog = catalog;
        this.shadowTables = shadowTables;
        this.shadowsByTable = shadowTables.stream()
                .collect(Collectors.toMap(shadowTable -> shadowTable.table, shadowTable -> shadowTable));
        this.barrier = barrier;
    }

    void addForeignKeys(Predicate<ForeignKey> filter) {
        locks.runWithWriteLock(listTablesToLock(shadowTable -> shadowTable.shadow), prepareForeignKeyTasks(filter));
    }

    private List<Runnable> prepareForeignKeyTasks(Predicate<ForeignKey> filter) {
        List<ForeignKey> missing = new ArrayList<>();
        for (ShadowTable shadowTable : shadowTables) {
            Set<String> existing = readConstraintNames(shadowTable.shadow);
            for (ForeignKey key : catalog.getForeignKeysFrom(shadowTable.table)) {
                ShadowTable parent = shadowsByTable.get(key.parent());
                if (filter.test(key) && !existing.contains(shadowTable.getShadowName(key.name()))) {
                    session.execute(stateStore.buildUpsert(
                            new StateEntry.OnlineConstraint(shadowTable.table.column(key.name()))));
                    missing.add(key.withNames(
                            shadowTable.getShadowName(key.name()),
                            shadowTable.shadow,
                            parent == null ? key.parent() : parent.shadow));
                }
            }
        }
        return toInPlaceTasks(sql.buildChildAlters(missing, sql::buildAddForeignKey));
    }

    private List<Runnable> toInPlaceTasks(List<String> alters) {
        return alters.stream()
                .<Runnable>map(alter -> () -> session.execute(alter + ", ALGORITHM = INPLACE"))
                .toList();
    }

    private Set<String> readConstraintNames(TableName table) {
        return Set.copyOf(session.queryStrings("SELECT constraint_name FROM information_schema.table_constraints WHERE "
                + sql.buildTableCondition(table)));
    }

    /** Adds the remaining foreign keys and the user's triggers to the shadows, and updates their counters. */
    void attachShadowObjects() {
        List<Runnable> tasks = new ArrayList<>(prepareForeignKeyTasks(_ -> true));
        for (ShadowTable shadowTable : shadowTables) {
            UserTriggers triggers = new UserTriggers(session, sql, shadowTable);
            for (UserTriggers.Trigger trigger : triggers.listUserTriggers()) {
                session.execute(stateStore.buildUpsert(new StateEntry.OnlineTrigger(
                        shadowTable.table.column(trigger.name().name()))));
                tasks.add(triggers.prepareCopyToShadow(trigger, barrier));
            }
            if (hasNamesToRestore()) {
                SyncTriggers.EVENTS.forEach(event -> tasks.add(() -> session.execute(barrier.buildNoOpTrigger(
                        shadowTable.table.deriveObjectName("gate_" + event.toLowerCase(Locale.ROOT)),
                        event,
                        shadowTable.shadow))));
            }
            // An insert that was rolled back has advanced the table's counter, but not the shadow's.
            String counterQuery = "SELECT auto_increment FROM information_schema.tables WHERE ";
            long shadowCounter = session.queryLong(counterQuery + sql.buildTableCondition(shadowTable.shadow));
            long tableCounter = session.queryLong(counterQuery + sql.buildTableCondition(shadowTable.table));
            if (shadowCounter > 0 && tableCounter > shadowCounter) {
                tasks.add(() -> raiseCounter(shadowTable, tableCounter));
            }
        }
        locks.runWithWriteLock(listTablesToLock(shadowTable -> shadowTable.shadow), tasks);
    }

    /** Reads the counter again under the lock, because the ALTER TABLE could also lower it. */
    private void raiseCounter(ShadowTable shadowTable, long tableCounter) {
        if (tableCounter
                > session.queryLong("SELECT auto_increment FROM information_schema.tables WHERE "
                        + sql.buildTableCondition(shadowTable.shadow))) {
            session.execute("ALTER TABLE " + sql.quoteTable(shadowTable.shadow) + " AUTO_INCREMENT = " + tableCounter);
        }
    }

    /**
     * Returns whether the clean-up must lock several tables to restore the names of triggers or foreign keys. In that
     * case, writes must still lock the barrier after the swap.
     */
    private boolean hasNamesToRestore() {
        return shadowTables.stream()
                .anyMatch(shadowTable -> !new UserTriggers(session, sql, shadowTable)
                                .listUserTriggers()
                                .isEmpty()
                        || catalog.getForeignKeysFrom(shadowTable.table).stream()
                                .anyMatch(key -> !shadowTable
                                        .getShadowName(key.name())
                                        .startsWith(shadowTable.shadow.name() + "_ibfk_")));
    }

    /** Drops the triggers on the shadows, which would otherwise fire when a row is repaired. */
    void dropShadowTriggers() {
        List<Runnable> tasks = new ArrayList<>();
        shadowTables.forEach(shadowTable -> new UserTriggers(session, sql, shadowTable)
                .listTriggers(shadowTable.shadow)
                .forEach(trigger -> tasks.add(prepareDropTrigger(trigger))));
        locks.runWithWriteLock(
                Stream.concat(Stream.of(barrier.table), shadowTables.stream().map(shadowTable -> shadowTable.shadow))
                        .toList(),
                tasks);
    }

    private Runnable prepareDropTrigger(UserTriggers.Trigger trigger) {
        return () -> session.execute("DROP TRIGGER IF EXISTS " + sql.quoteTable(trigger.name()));
    }

    /** Swaps all tables with their shadows in one RENAME, unless {@code precondition} throws. Returns false,
     * without swapping, if a table has been truncated. That is checked under a lock that excludes TRUNCATE. */
    boolean trySwapTables(Runnable precondition, TruncateDetector truncateDetector) {
        String temporaryName = sql.quoteTable(new TableName(barrier.table.schema(), barrier.table.name() + "_aside"));
        List<String> renameClauses = new ArrayList<>(List.of(
                sql.quoteTable(barrier.table) + " TO " + temporaryName,
                temporaryName + " TO " + sql.quoteTable(barrier.table)));
        shadowTables.forEach(shadowTable ->
                renameClauses.add(sql.quoteTable(shadowTable.table) + " TO " + sql.quoteTable(shadowTable.old)));
        shadowTables.forEach(shadowTable ->
                renameClauses.add(sql.quoteTable(shadowTable.shadow) + " TO " + sql.quoteTable(shadowTable.table)));
        AtomicBoolean swapped = new AtomicBoolean();
        Runnable renameUnlessTruncated = () -> {
            if (!truncateDetector.isAnyTableTruncated()) {
                session.execute("RENAME TABLE " + String.join(", ", renameClauses));
                swapped.set(true);
            }
        };
        List<TableName> tables = listTablesToLock(shadowTable -> shadowTable.table);
        if (sql.isMariaDb()) {
            // MariaDB refuses RENAME under LOCK TABLES. A read holds a lock until the implicit commit of the RENAME.
            locks.acquire(
                    () -> session.runAndRollBack(() -> {
                        shadowTables.forEach(shadowTable ->
                                session.execute("SELECT 1 FROM " + sql.quoteTable(shadowTable.table) + " LIMIT 0"));
                        renameUnlessTruncated.run();
                        return true;
                    }),
                    listNameParts(tables),
                    precondition);
        } else {
            String lockTables = sql.buildLockTables(
                    Stream.concat(tables.stream(), shadowTables.stream().map(shadowTable -> shadowTable.shadow))
                            .toList());
            locks.acquire(
                    () -> {
                        try {
                            session.execute(lockTables);
                            renameUnlessTruncated.run();
                        } finally {
                            session.executeIfConnected("UNLOCK TABLES");
                        }
                    },
                    listNameParts(tables),
                    precondition);
        }
        return swapped.get();
    }

    /** Frees the names of the old tables' triggers and foreign keys, which also must not restrict any other table. */
    private void keepOldTables(RunControl control) {
        List<ShadowTable> remaining = shadowTables.stream()
                .filter(shadowTable -> exists(shadowTable.old))
                .toList();
        List<Runnable> tasks = new ArrayList<>();
        for (ShadowTable shadowTable : remaining) {
            new UserTriggers(session, sql, shadowTable)
                    .listTriggers(shadowTable.old)
                    .forEach(trigger -> tasks.add(prepareDropTrigger(trigger)));
            tasks.addAll(toInPlaceTasks(MySqlTable.read(session, sql, shadowTable.old).parts().stream()
                    .filter(MySqlTable::isForeignKey)
                    .map(key -> "ALTER TABLE " + sql.quoteTable(shadowTable.old) + " DROP FOREIGN KEY "
                            + sql.quote(MySqlTable.parseQuotedNames(key).getFirst()))
                    .toList()));
        }
        locks.runWithWriteLock(listTablesToLock(shadowTable -> shadowTable.old), tasks);
        if (!remaining.isEmpty()) {
            locks.acquire(
                    remaining.stream()
                            .map(shadowTable -> sql.quoteTable(shadowTable.old) + " TO "
                                    + sql.quoteTable(control.chooseKeptName(shadowTable.table, this::exists)))
                            .collect(joining(", ", "RENAME TABLE ", "")),
                    listNameParts(remaining.stream()
                            .map(shadowTable -> shadowTable.old)
                            .toList()));
        }
    }

    private boolean exists(TableName table) {
        return session.hasRows(sql.buildTableExistsQuery(table));
    }

    /** Drops or renames the old tables, which frees the names of their foreign keys and triggers, and restores those names. */
    void cleanUpAfterSwap(RunControl control) {
        if (control.isKeepingOldTables()) {
            keepOldTables(control);
        }
        dropTables(shadowTables.stream()
                .flatMap(shadowTable -> Stream.of(shadowTable.old, shadowTable.markers))
                .toList());
        Catalog swappedCatalog = catalogReader.read();
        Set<ColumnName> keyNames =
                stateStore.readEntries(StateEntry.OnlineConstraint.class).keySet();
        Set<ColumnName> triggerNames =
                stateStore.readEntries(StateEntry.OnlineTrigger.class).keySet();
        List<Runnable> tasks = new ArrayList<>();
        List<Runnable> finalTasks = new ArrayList<>();
        for (ShadowTable shadowTable : shadowTables) {
            Map<String, String> names = keyNames.stream()
                    .filter(name -> name.table().equals(shadowTable.table))
                    .collect(Collectors.toMap(name -> shadowTable.getShadowName(name.name()), ColumnName::name));
            tasks.addAll(toInPlaceTasks(sql.buildChildAlters(
                    swappedCatalog.getForeignKeysFrom(shadowTable.table).stream()
                            .filter(key -> names.containsKey(key.name()))
                            .toList(),
                    key -> sql.buildDropForeignKey(key) + ", "
                            + sql.buildAddForeignKey(
                                    key.withNames(requireNonNull(names.get(key.name())), key.child(), key.parent())))));
            UserTriggers triggers = new UserTriggers(session, sql, shadowTable);
            for (UserTriggers.Trigger trigger : triggers.listTriggers(shadowTable.table)) {
                triggerNames.stream()
                        .map(name -> new TableName(name.table().schema(), name.name()))
                        .filter(name -> name.deriveObjectName("copy").equals(trigger.name()))
                        .forEach(name -> tasks.add(triggers.prepareRestore(name, trigger, barrier)));
                if (BarrierTable.isBarrierTrigger(trigger.name())) {
                    finalTasks.add(prepareDropTrigger(trigger));
                }
            }
        }
        tasks.addAll(finalTasks);
        locks.runWithWriteLock(listTablesToLock(shadowTable -> shadowTable.table), tasks);
        barrier.drop();
    }

    void dropTables(List<TableName> tables) {
        List<TableName> existing = tables.stream().filter(this::exists).toList();
        if (!existing.isEmpty()) {
            locks.acquire(
                    existing.stream().map(sql::quoteTable).collect(joining(", ", "DROP TABLE IF EXISTS ", "")),
                    listNameParts(Stream.concat(existing.stream(), findUncopiedParents())
                            .toList()));
        }
    }

    /** Includes the parents that are not copied, because changing a foreign key also locks its parent. */
    private List<TableName> listTablesToLock(Function<ShadowTable, TableName> tableSelector) {
        return Stream.of(Stream.of(barrier.table), shadowTables.stream().map(tableSelector), findUncopiedParents())
                .flatMap(tables -> tables)
                .distinct()
                .toList();
    }

    private Stream<TableName> findUncopiedParents() {
        return shadowTables.stream()
                .flatMap(shadowTable -> catalog.getForeignKeysFrom(shadowTable.table).stream())
                .map(ForeignKey::parent)
                .filter(parent -> !shadowsByTable.containsKey(parent)
                        && catalog.getTables().contains(parent));
    }

    private static List<String> listNameParts(List<TableName> tables) {
        return tables.stream()
                .flatMap(table -> Stream.of(table.schema(), table.name()))
                .toList();
    }
}
