package dev.idgen.segment;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.NoIdAvailableException;
import dev.idgen.StoreFailureException;
import dev.idgen.internal.store.Incarnation;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The highest allocated id, stored as the ceiling of a namespace's header record. Its layout is {@code segments}, which
 * excludes Snowflake generators from the namespace. A block whose write has an unknown outcome is never used.
 *
 * <p>A restore or a failover can lower the counter. Every generator therefore polls it, and raises it to the highest
 * value that it has seen. A generator that detects a loss marks the record, and nobody allocates a block during the
 * following <em>recovery period</em>, in which the other generators poll. Only {@link #cancelWaits} is thread-safe.
 */
final class SharedCounter {
    static final long POLL_INTERVAL_MILLIS = 2000;

    private static final System.Logger LOG = System.getLogger(SegmentGenerator.class.getName());
    private static final long RECOVERY_PERIOD_MILLIS = 5000;
    private static final String LAYOUT = "segments";
    /** The owner of a record whose recovery period started at its {@code acquiredAt}. This is a stored value. */
    private static final String RESTORED_OWNER = "restored";

    /** Leaves room below {@code Long.MAX_VALUE} for the increments of concurrent callers past the end of a block. */
    private static final long MAX_ID = 9_223_000_000_000_000_000L;

    private static final int MAX_ATTEMPTS = 100;

    private final LeaseStore store;
    private final String namespace;
    private final CountDownLatch cancellation = new CountDownLatch(1);

    /** The record with the highest ceiling that was read or written. */
    private @Nullable LeaseRecord highestRecord;

    SharedCounter(LeaseStore store, String namespace) {
        this.store = store;
        this.namespace = namespace;
    }

    private long allocateWithoutBusyRetry(long size, long floor) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            LeaseRecord current = readRecord();
            Incarnation incarnation = new Incarnation(store.readIncarnation());
            if (isBelowHighestRecord(current)
                    || (current == null
                            ? mayHaveLostCounter(incarnation)
                            : incarnation.differsFrom(Incarnation.fromHeader(current)))) {
                startRecovery(current, incarnation);
            } else if (current == null || !current.owner().equals(RESTORED_OWNER) || awaitRecovery(current)) {
                long base = current == null ? floor : Math.max(floor, current.ceiling());
                requireCapacity(base, size);
                // A failover between the read and the write could have lost a write that the token does not reveal.
                if (writeRecord(current, "", base, base + size, incarnation, System.currentTimeMillis())
                        && !incarnation.differsFrom(new Incarnation(store.readIncarnation()))) {
                    return base;
                }
            }
            sleep(ThreadLocalRandom.current().nextLong(attempt + 1L));
        }
        throw newRejectionException("allocate a block");
    }

    /**
     * Allocates {@code size} ids above {@code floor}, and returns the id that precedes the first of them.
     *
     * @param retryTimeout how long to retry while the store is busy, as it is during a restore
     */
    long allocateBlock(long size, long floor, Duration retryTimeout) {
        long deadlineNanos = System.nanoTime() + retryTimeout.toNanos();
        while (true) {
            try {
                return allocateWithoutBusyRetry(size, floor);
            } catch (StoreFailureException e) {
                if (!(e.getCause() instanceof TimeoutException) || System.nanoTime() - deadlineNanos >= 0) {
                    throw e;
                }
                sleep(ThreadLocalRandom.current().nextLong(POLL_INTERVAL_MILLIS));
            }
        }
    }

    /** Reads the counter, and raises it if it is below a value that this generator has seen. */
    void raiseToHighestSeen() {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            LeaseRecord current = readRecord();
            if (!isBelowHighestRecord(current) || startRecovery(current, new Incarnation(store.readIncarnation()))) {
                return;
            }
        }
        throw newRejectionException("raise the counter");
    }

    /** Makes the current and every later wait of {@link #allocateBlock} fail. */
    void cancelWaits() {
        cancellation.countDown();
    }

    private boolean isBelowHighestRecord(@Nullable LeaseRecord current) {
        return highestRecord != null && (current == null || current.ceiling() < highestRecord.ceiling());
    }

    /** Whether a missing record may have been lost. A backup can be older than the namespace, but contain others. */
    private boolean mayHaveLostCounter(Incarnation incarnation) {
        List<LeaseRecord> otherHeaders =
                incarnation.values().isEmpty() ? List.of() : store.readOtherNamespaces(namespace, LeaseRecord.HEADER);
        return store.wasEmptied()
                || otherHeaders.stream()
                        .anyMatch(other -> incarnation.differsFrom(Incarnation.fromHeader(other))
                                || (other.owner().equals(RESTORED_OWNER)
                                        && readStoreMillis() - other.acquiredAt() < RECOVERY_PERIOD_MILLIS));
    }

    private long readStoreMillis() {
        return store.currentTimeMillis().orElseGet(System::currentTimeMillis);
    }

    /** Returns false if another generator wrote first. */
    private boolean startRecovery(@Nullable LeaseRecord current, Incarnation incarnation) {
        long ceiling = highestRecord == null ? 0 : highestRecord.ceiling();
        if (!writeRecord(current, RESTORED_OWNER, ceiling, ceiling, incarnation, readStoreMillis())) {
            return false;
        }
        LOG.log(
                Level.WARNING,
                "The store may have lost writes to the counter of namespace '" + namespace + "', which is now "
                        + ceiling + ". No block is allocated for " + RECOVERY_PERIOD_MILLIS
                        + " ms, so that running generators can raise it.");
        return true;
    }

    /** Returns true at the end of the recovery period, and false as soon as {@code marked} has been replaced. */
    private boolean awaitRecovery(LeaseRecord marked) {
        OptionalLong now = store.currentTimeMillis();
        // Without the store's time, the age of the mark is unknown, because it is by another machine's clock.
        long ageMillis = now.isPresent() ? Math.max(0, now.getAsLong() - marked.acquiredAt()) : 0;
        for (long remaining = RECOVERY_PERIOD_MILLIS - ageMillis; remaining > 0; remaining -= POLL_INTERVAL_MILLIS) {
            sleep(Math.min(remaining, POLL_INTERVAL_MILLIS));
            if (!marked.equals(readRecord())) {
                return false;
            }
        }
        return true;
    }

    private @Nullable LeaseRecord readRecord() {
        LeaseRecord current = store.read(namespace, LeaseRecord.HEADER);
        if (current != null && !current.layout().equals(LAYOUT)) {
            throw new InvalidConfigurationException(
                    "Namespace '" + namespace + "' contains Snowflake leases [" + current.layout() + "], not segments.",
                    "Use another idgen.lease.namespace.");
        }
        if (!isBelowHighestRecord(current)) {
            highestRecord = current;
        }
        return current;
    }

    private boolean writeRecord(
            @Nullable LeaseRecord current, String owner, long floor, long ceiling, Incarnation incarnation, long now) {
        LeaseRecord updated = new LeaseRecord(
                namespace,
                LeaseRecord.HEADER,
                UUID.randomUUID().toString(),
                owner,
                floor,
                ceiling,
                false,
                LAYOUT,
                "",
                incarnation.toAddress(),
                now,
                now);
        boolean stored = store.compareAndSet(current == null ? null : current.token(), updated);
        if (stored) {
            highestRecord = updated;
        }
        return stored;
    }

    private void requireCapacity(long base, long size) {
        if (base > MAX_ID - size) {
            throw new NoIdAvailableException(
                    "The counter of namespace '" + namespace + "' is at " + base + ", and segments end at " + MAX_ID
                            + ".",
                    "Check idgen.segment.start-above.");
        }
    }

    private void sleep(long millis) {
        try {
            if (!cancellation.await(millis, TimeUnit.MILLISECONDS)) {
                return;
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
        throw DaemonThreads.newClosedException();
    }

    private StoreFailureException newRejectionException(String action) {
        return new StoreFailureException(
                "The store rejected " + MAX_ATTEMPTS + " attempts to " + action + " in namespace '" + namespace + "'.",
                "Check that it is writable, and that reads do not go to a replica.");
    }
}
