package dev.idgen;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of a generator's state. Counters start when the generator is built. Later releases may add components.
 *
 * @param workers the workers that are held, in ascending order: either none or as many as were configured
 * @param issued the number of ids that were returned or reserved
 * @param overflows the number of ticks whose sequence was exhausted, so that ids continued in the next tick
 * @param waited the time that callers have waited for the clock or a renewal, summed over all threads
 * @param reserveLeft the minimum number of ids that can still be issued if no renewal succeeds; 0 without a store
 * @param lead how far the time of an id issued now would be ahead of the clock; negative if it would be behind
 * @param clockStepsBack the number of clock regressions that the generator has detected
 * @param clockSteppedBack whether the clock is still behind its value before a regression
 * @param lease the lease statistics, or null without a store
 */
public record GeneratorStatus(
        State state,
        List<Integer> workers,
        long issued,
        long overflows,
        Duration waited,
        long reserveLeft,
        Duration lead,
        long clockStepsBack,
        boolean clockSteppedBack,
        @Nullable Lease lease) {

    /** The first worker, or null while none is held. */
    public @Nullable Integer worker() {
        return workers.isEmpty() ? null : workers.getFirst();
    }

    /** Whether, and how, ids are being issued. */
    public enum State {
        /** No worker is held. The next call acquires one. */
        IDLE,
        /** The lease is current. Id time follows the local clock, or the store's if the local clock is too far ahead. */
        ACTIVE,
        /** The lease is overdue for renewal. Ids are unique and increasing, and their time lags behind the clock. */
        ON_RESERVE,
        /** No id can be issued now. */
        DOWN,
        /** The generator has been closed. */
        CLOSED
    }

    /**
     * Statistics of the lease. An acquisition counts as a renewal.
     *
     * @param renewalTime the total duration of all successful renewals
     * @param sinceRenewal the time since the last successful renewal, or null before the first
     * @param lastFailure the error message of the last attempt, or null if it succeeded
     * @param conflicts the number of times that another generator took over the worker
     * @param drift a lower bound for how far the local clock is ahead of the store's; negative if it is behind
     */
    public record Lease(
            String namespace,
            Duration duration,
            long renewals,
            Duration renewalTime,
            @Nullable Duration sinceRenewal,
            long failures,
            @Nullable String lastFailure,
            long conflicts,
            Duration drift) {}
}
