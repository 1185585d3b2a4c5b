package dev.idgen.internal.worker;

import dev.idgen.IdLayout;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.lease.LeaseRecord;

/**
 * A generator's validated lease settings.
 *
 * @param pool the workers of the generator's datacenter or layout, which include the candidates
 * @param firstCandidate the lowest worker that the generator may acquire
 * @param candidateCount the number of consecutive workers, from {@code firstCandidate}, that it may acquire
 * @param fixed whether the user requested exactly these workers
 * @param workerCount the number of workers that it acquires
 */
public record LeaseConfig(
        IdLayout layout,
        LayoutMath layoutMath,
        String namespace,
        WorkerPool pool,
        int firstCandidate,
        int candidateCount,
        boolean fixed,
        int workerCount,
        long leaseMillis,
        long maxDriftMillis) {

    /** The configuration for the generator's lease number {@code index}, which has one candidate if workers are fixed. */
    LeaseConfig forLease(int index) {
        return fixed ? withCandidates(firstCandidate + index, 1, true) : this;
    }

    /** The configuration for a lease on any free worker of the pool. */
    LeaseConfig forPool() {
        return withCandidates(pool.firstWorker(), pool.size(), false);
    }

    private LeaseConfig withCandidates(int first, int count, boolean isFixed) {
        return new LeaseConfig(
                layout, layoutMath, namespace, pool, first, count, isFixed, workerCount, leaseMillis, maxDriftMillis);
    }

    /** The interval between renewals. */
    long getHeartbeatMillis() {
        return leaseMillis / 10;
    }

    /** The delay before a retry, and the interval for polling other holders' records. */
    long getRetryMillis() {
        return Math.min(leaseMillis / 20, 1000);
    }

    /** The start of the layout's last tick. No id can be issued above a ceiling that reaches it. */
    long getLastLayoutMillis() {
        return layoutMath.toUnixMillis(layoutMath.getMaxTick());
    }

    long getReserveMillis() {
        return leaseMillis / 5;
    }

    /** Checks the heartbeat as well as the ceiling, because a live holder with a slow clock writes past ceilings. */
    boolean hasExpired(LeaseRecord record, long storeMillis) {
        return Math.max(record.ceiling(), record.heartbeatAt() + leaseMillis) < storeMillis;
    }
}
