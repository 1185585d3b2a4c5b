package dev.idgen.migrate.internal.execution;

import dev.idgen.migrate.RunStatus.Phase;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Puts an online run under the operator's control: it publishes the status, and applies pauses and limits. The methods
 * marked thread-safe may also be called from a task of {@link #runInParallel}.
 */
public interface RunControl {
    /**
     * Declares work for the estimate of the remaining time. Call it at the start, for COPY, INDEX and COMPARE.
     *
     * @param rowCount the estimated number of rows of all tables. For INDEX, each row counts once for each index
     */
    void planPhase(Phase phase, long rowCount);

    void beginPhase(Phase phase);

    /** Runs {@code tasks} in throttled batches, each on its own thread, and counts their rows in the current phase. */
    void runBatches(String title, List<? extends BatchRunner.Task> tasks);

    /** Counts rows that were processed outside {@link #runBatches}, such as by an index build. Thread-safe. */
    void addRows(long rowCount);

    /** Blocks while the run is paused or a limit is exceeded. Throws if a parallel task has failed. Thread-safe. */
    void throttle();

    /** Sends a message to the operator. Thread-safe, unlike {@code Progress}. */
    void report(String message);

    /** Runs each task on its own thread. If one fails, stops the others and throws its exception. */
    void runInParallel(List<Runnable> tasks);

    /**
     * Executes a long statement. Reports its blockers, and cancels it once it has been blocked for the retry timeout.
     * Thread-safe.
     *
     * @param description what is awaited, such as "the index build on orders"
     * @param findBlockers queries the statement's blockers through the given session, which is not {@code session}
     */
    void executeMonitored(
            String description, Session session, String sql, Function<Session, List<Blocker>> findBlockers);

    /**
     * Blocks while the swap is postponed or the run is throttled, and then begins the phase SWAP.
     *
     * @param keepInStep called several times a second while the swap is postponed
     */
    void awaitSwap(Runnable keepInStep);

    boolean isKeepingOldTables();

    /** Returns an unused name for the old version of {@code table}, and reports it to the operator. */
    TableName chooseKeptName(TableName table, Predicate<TableName> exists);
}
