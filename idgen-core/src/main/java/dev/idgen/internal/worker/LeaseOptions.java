package dev.idgen.internal.worker;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.lease.LeaseStore;
import java.time.Duration;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The lease settings as the user gave them to the builder. Null means unset. */
public record LeaseOptions(
        @Nullable LeaseStore store,
        @Nullable String namespace,
        @Nullable Integer datacenterId,
        @Nullable Integer workerId,
        int workerCount,
        @Nullable Duration leaseDuration,
        Duration maxClockDrift) {

    public static final Duration MAX_LEASE = Duration.ofDays(1);

    /** Ensures that the reserve, a fifth of the lease, is several ticks long. */
    private static final int MIN_LEASE_TICKS = 20;

    /**
     * Checks the settings against each other and against the layout, and applies the defaults.
     *
     * @throws InvalidConfigurationException if they are incomplete or contradict each other
     */
    public LeaseConfig resolve(IdLayout layout, LayoutMath layoutMath) {
        if (store == null) {
            validateWithoutStore();
        }
        WorkerPool pool = WorkerPool.of(layout, datacenterId);
        validateWorkerCount(pool, layoutMath);
        int firstCandidate = workerId == null ? pool.firstWorker() : pool.getFirstFixedWorker(workerId, workerCount);
        Duration lease = requireInRange(
                "idgen.lease.duration",
                leaseDuration != null ? leaseDuration : getDefaultLease(),
                layoutMath.toDuration(MIN_LEASE_TICKS),
                MAX_LEASE);
        return new LeaseConfig(
                layout,
                layoutMath,
                Objects.requireNonNullElse(namespace, "default"),
                pool,
                firstCandidate,
                workerId == null ? pool.size() : workerCount,
                workerId != null,
                workerCount,
                lease.toMillis(),
                maxClockDrift.toMillis());
    }

    private void validateWithoutStore() {
        if (workerId == null) {
            throw new InvalidConfigurationException(
                    "There is neither a lease store nor a fixed worker, and there is no default worker.",
                    "Provide a DataSource, select another store with idgen.lease.store, or give each process its own"
                            + " idgen.worker.id (IDGEN_WORKER_ID), idgen.worker.pod-name or idgen.worker.config-map."
                            + " In plain Java, call store(...) or workerId(...) on the builder.");
        }
        if (namespace != null || leaseDuration != null) {
            throw new InvalidConfigurationException(
                    (namespace != null ? "idgen.lease.namespace" : "idgen.lease.duration")
                            + " is set, but there is no lease store.",
                    "Provide a store, or remove that setting.");
        }
    }

    private void validateWorkerCount(WorkerPool pool, LayoutMath layoutMath) {
        if (workerCount > pool.size()) {
            throw new InvalidConfigurationException(
                    "idgen.worker.count is " + workerCount + ", but " + pool.name() + " has " + pool.size()
                            + " workers.",
                    "Set it to at most " + pool.size() + ".");
        }
        if (workerCount > 1 && layoutMath.workerShift() < layoutMath.sequenceShift()) {
            throw new InvalidConfigurationException(
                    "idgen.worker.count is " + workerCount + ", but the layout has the sequence above the worker.",
                    "Lease one worker, or use a layout with the worker first.");
        }
    }

    /** Shorter where a start-up waits for a lease to expire, or where a crash loop could exhaust a small pool. */
    private Duration getDefaultLease() {
        if (workerId != null || (store != null && store.canForget())) {
            return Duration.ofSeconds(20);
        }
        return Duration.ofMinutes(datacenterId != null ? 1 : 5);
    }

    /** Returns {@code value} if it is from {@code min} to {@code max}, both inclusive. */
    public static Duration requireInRange(String settingName, Duration value, Duration min, Duration max) {
        if (value.compareTo(min) < 0 || value.compareTo(max) > 0) {
            throw new InvalidConfigurationException(
                    settingName + " is " + value + ", outside " + min + " to " + max + ".",
                    "Set it within that range, or leave it unset.");
        }
        return value;
    }
}
