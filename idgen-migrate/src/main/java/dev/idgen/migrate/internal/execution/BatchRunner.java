package dev.idgen.migrate.internal.execution;

import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Runs a task in batches that are sized to {@code --batch-time}. Pauses between batches. */
public final class BatchRunner {
    private static final long INITIAL_BATCH_SIZE = 8;
    private static final long MAX_BATCH_SIZE = 200_000;

    /** A resumable scan of a table. */
    public interface Task {
        boolean isDone();

        /** Processes the next {@code batchSize} rows or pages. On a lock conflict, processes none and returns false. */
        boolean tryAdvance(long batchSize);

        long getRowCount();

        long estimateTotalRowCount();

        /** Lists the sessions that may hold the lock on which the next batch fails. */
        default List<Blocker> findBlockers() {
            return List.of();
        }
    }

    private final RetryPolicy retryPolicy;
    private final Runnable throttle;
    private final Supplier<Duration> batchTime;
    private long batchSize = INITIAL_BATCH_SIZE;

    public BatchRunner(RetryPolicy retryPolicy, Runnable throttle, Supplier<Duration> batchTime) {
        this.retryPolicy = retryPolicy;
        this.throttle = throttle;
        this.batchTime = batchTime;
    }

    /** Passes the number of rows of each batch to {@code onBatch}. */
    public void run(String title, Task task, LongConsumer onBatch) {
        while (!task.isDone()) {
            throttle.run();
            long previousRowCount = task.getRowCount();
            retryPolicy.retryUntil("locked rows (" + title + ")", () -> tryRunBatch(task), task::findBlockers);
            onBatch.accept(task.getRowCount() - previousRowCount);
        }
    }

    /**
     * Halves the batch on a lock conflict, because a smaller batch may end before the locked row. Returns false if even
     * a batch of size 1 conflicts.
     */
    private boolean tryRunBatch(Task task) {
        while (true) {
            long startNanos = System.nanoTime();
            if (task.tryAdvance(batchSize)) {
                long elapsedNanos = Math.max(System.nanoTime() - startNanos, 1);
                batchSize =
                        computeNextSize(batchSize, elapsedNanos, batchTime.get().toNanos());
                RetryPolicy.sleep(Duration.ofNanos(elapsedNanos / 10));
                return true;
            }
            if (batchSize == 1) {
                return false;
            }
            batchSize /= 2;
            RetryPolicy.sleep(Duration.ofMillis(1));
        }
    }

    /** Shrinks immediately but grows gradually, because a fast batch may have found only rows that needed no work. */
    public static long computeNextSize(long batchSize, long elapsedNanos, long targetNanos) {
        double proportionalSize = (double) batchSize * targetNanos / elapsedNanos;
        return (long) Math.max(1, Math.min(proportionalSize, (double)
                Math.min(batchSize + batchSize / 2 + 1, MAX_BATCH_SIZE)));
    }
}
