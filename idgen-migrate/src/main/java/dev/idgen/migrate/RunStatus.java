package dev.idgen.migrate;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The status of an online run, which its process saves in the database about once a second.
 *
 * @param command the command that resumes the run: {@code widen}, {@code finish} or {@code rollback}
 * @param running false if the run was interrupted, in which case the progress is the last that it saved
 * @param rows the number of rows that the current phase has processed
 * @param totalRows the estimated number of rows of the current phase
 * @param remainingTime the estimate for all remaining phases without waits, or null until a rate is known
 * @param waitingFor what the run is waiting for, with the sessions that block it, or null
 * @param maxLoad the number of active sessions above which the run waits, or 0 for no limit
 */
public record RunStatus(
        String command,
        List<String> tables,
        boolean running,
        Phase phase,
        long rows,
        long totalRows,
        long rowsPerSecond,
        @Nullable Duration remainingTime,
        @Nullable String waitingFor,
        boolean paused,
        boolean swapPostponed,
        boolean keepOldTables,
        Duration batchTime,
        Duration maxLag,
        int maxLoad) {

    /** The phases of an online run. Their order may differ by database. */
    public enum Phase {
        /** Creating the shadow tables and the triggers. */
        SETUP,
        /** Copying the existing rows. */
        COPY,
        /** Building the indexes of the shadow tables. */
        INDEX,
        /** Comparing every row with its copy. */
        COMPARE,
        /** Ready to swap, and keeping the shadow tables up to date until the swap is requested. */
        POSTPONED,
        /** Replacing the tables with their shadows. */
        SWAP,
        /** Removing the old tables, and restoring names and constraints. */
        CLEANUP
    }
}
