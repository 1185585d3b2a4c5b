package dev.idgen.internal.worker;

import dev.idgen.GeneratorStatus;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Counters of a generator's renewals and failures. The lease thread writes them and any thread may read them. */
public final class LeaseStatistics {
    private long renewalCount;
    private long totalRenewalNanos;
    private long failureCount;
    private long conflictCount;
    private long driftMillis;
    private long lastRenewalNanos;
    private @Nullable RuntimeException lastFailure;

    synchronized void recordRenewal(long startNanos, long endNanos) {
        renewalCount++;
        totalRenewalNanos += endNanos - startNanos;
        lastRenewalNanos = endNanos;
        lastFailure = null;
    }

    synchronized void recordFailure(RuntimeException failure) {
        failureCount++;
        lastFailure = failure;
    }

    synchronized void clearFailure() {
        lastFailure = null;
    }

    synchronized void recordConflict() {
        conflictCount++;
    }

    synchronized void recordDrift(long millis) {
        driftMillis = millis;
    }

    synchronized @Nullable RuntimeException getLastFailure() {
        return lastFailure;
    }

    synchronized GeneratorStatus.Lease createSnapshot(LeaseConfig config, long nowNanos) {
        return new GeneratorStatus.Lease(
                config.namespace(),
                Duration.ofMillis(config.leaseMillis()),
                renewalCount,
                Duration.ofNanos(totalRenewalNanos),
                renewalCount == 0 ? null : Duration.ofNanos(nowNanos - lastRenewalNanos),
                failureCount,
                lastFailure == null ? null : lastFailure.getMessage(),
                conflictCount,
                Duration.ofMillis(driftMillis));
    }
}
