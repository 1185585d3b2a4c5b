package dev.idgen.migrate.internal.database;

import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** The saved state of the online run in progress. A database has at most one such run. */
public final class OnlineStateStore {
    private final Session session;
    private final MigrationStateStore stateStore;

    public OnlineStateStore(Session session, MigrationStateStore stateStore) {
        this.session = session;
        this.stateStore = stateStore;
    }

    /** Records the start of a run, and executes {@code extraUpserts} in the same transaction. */
    public void beginRun(Rewrite rewrite, List<String> extraUpserts) {
        session.execute(stateStore.buildCreateTable());
        session.runInTransaction(() -> {
            for (Column column : rewrite.columns()) {
                session.execute(stateStore.buildUpsert(
                        new StateEntry.OnlineColumn(column.id(), rewrite.change(), rewrite.nextId())));
            }
            session.execute(extraUpserts);
        });
    }

    public boolean isRunInProgress() {
        return !stateStore.readEntries(StateEntry.OnlineColumn.class).isEmpty();
    }

    /** Reads the rewrite that the run in progress is making. */
    public Optional<Rewrite> readRewrite(Catalog catalog) {
        Collection<StateEntry.OnlineColumn> entries =
                stateStore.readEntries(StateEntry.OnlineColumn.class).values();
        List<Column> columns = entries.stream()
                .flatMap(entry -> catalog.findColumn(entry.subject()).stream())
                .toList();
        return entries.stream().findFirst().map(entry -> new Rewrite(entry.change(), columns, entry.nextId()));
    }

    /** Reads each table's progress, sorted by table. */
    public Map<TableName, StateEntry.OnlineTable> readTableProgress() {
        Map<TableName, StateEntry.OnlineTable> progressByTable = new TreeMap<>();
        stateStore
                .readEntries(StateEntry.OnlineTable.class)
                .values()
                .forEach(entry -> progressByTable.put(entry.table(), entry));
        return progressByTable;
    }

    public String buildProgressUpsert(TableName table, List<String> position, long rowCount) {
        return stateStore.buildUpsert(new StateEntry.OnlineTable(table, position, rowCount));
    }

    /**
     * Waits until the transactions that {@code transactionsQuery} lists now have ended. Their snapshots may be older
     * than the copy, so after the swap they would read the new columns or tables before those were filled.
     *
     * @param transactionsQuery returns the columns of a {@link Blocker}, and then an identifier of the transaction
     */
    public void waitForTransactions(String transactionsQuery, RetryPolicy retryPolicy) {
        Map<String, Blocker> openTransactions = readTransactions(transactionsQuery);
        retryPolicy.retryUntil(
                "older transactions, such as a backup's, to end",
                () -> {
                    if (!openTransactions.isEmpty()) {
                        Map<String, Blocker> current = readTransactions(transactionsQuery);
                        current.keySet().retainAll(openTransactions.keySet());
                        openTransactions.clear();
                        openTransactions.putAll(current);
                    }
                    return openTransactions.isEmpty();
                },
                () -> List.copyOf(openTransactions.values()));
    }

    private Map<String, Blocker> readTransactions(String transactionsQuery) {
        Map<String, Blocker> transactions = new TreeMap<>();
        session.forEachRow(transactionsQuery, row -> transactions.put(row.getString(5), Blocker.read(row)));
        return transactions;
    }

    /** Deletes all state of the run. */
    public void endRun() {
        session.execute(stateStore.buildDeleteAll(List.of(
                StateEntry.OnlineColumn.class,
                StateEntry.OnlineTable.class,
                StateEntry.OnlinePages.class,
                StateEntry.OnlineForeignKey.class,
                StateEntry.OnlinePhase.class,
                StateEntry.OnlineConstraint.class,
                StateEntry.OnlineTrigger.class)));
    }
}
