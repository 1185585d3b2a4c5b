package dev.idgen.migrate;

import java.time.Duration;

/** Receives the progress of a {@link Migration}, on the thread that called the migration. */
public interface Progress {
    /** Receives a status message for the operator. */
    void message(String text);

    /**
     * Called after each batch of a long-running task.
     *
     * @param rows the number of rows processed so far
     * @param total the estimated row count, which equals {@code rows} in the last call for a task and only then
     */
    default void rows(String task, long rows, long total) {}

    /** Called about once a second during an online run, with the estimate for all its remaining phases. */
    default void remainingTime(Duration estimate) {}
}
