package dev.idgen.internal.worker;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.store.Incarnation;
import dev.idgen.internal.util.Loggers;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Maintains a namespace's header record, which stores the layout, the store's {@link Incarnation} and the fence. All
 * times are Unix milliseconds.
 *
 * <p>The <em>fence</em> is an upper bound for every ceiling that the store may have lost. The generator that detects a
 * loss writes it as the header's ceiling, and every later acquisition has a floor at or above it.
 */
final class NamespaceHeader {
    private static final System.Logger LOG = Loggers.GENERATOR;
    /** The owner of a header whose ceiling is a fence. This is a stored value. */
    private static final String FENCE_OWNER = "restored";
    /** The longest default lease. Other generators of the namespace may use it, whatever this generator's lease is. */
    private static final long MIN_FENCE_LEAD_MILLIS = 300_000;
    /** Limits the sum of consecutive fences, in case the incarnation changes with every connection. */
    private static final long MAX_ACCUMULATED_LEAD_MILLIS = 3_600_000;
    /** The longest lease for which a new namespace has a grace period: the default lease within a datacenter. */
    private static final long MAX_LEASE_WITH_GRACE_PERIOD_MILLIS = 60_000;
    /** Allows for one failed renewal and its retry. */
    private static final long HEARTBEAT_MARGIN_MILLIS = 2000;

    private static final int MAX_WRITE_ATTEMPTS = 8;
    private static final long NO_FENCE = Long.MIN_VALUE;

    private final LeaseStore store;
    private final LeaseRepository repository;
    private final LeaseConfig config;
    private final long fenceLeadMillis;

    /** The incarnation at the last refresh, or null before the first. */
    private @Nullable Incarnation knownIncarnation;
    /** The fence that a reported loss requires, until the store has confirmed it. */
    private long requiredFence = NO_FENCE;

    NamespaceHeader(LeaseStore store, LeaseRepository repository, LeaseConfig config) {
        this.store = store;
        this.repository = repository;
        this.config = config;
        // On a store that can forget, no ceiling is more than one lease above the store's time.
        this.fenceLeadMillis = Math.max(config.leaseMillis(), store.canForget() ? 0 : MIN_FENCE_LEAD_MILLIS);
    }

    static boolean isFence(LeaseRecord header) {
        return header.owner().equals(FENCE_OWNER);
    }

    /**
     * How far the fence can have put ids ahead of the clock, or 0 without a recent fence. A busy generator keeps its
     * initial lead, so the fence counts for as long again after the clock has passed it.
     */
    static long getFenceLeadMillis(LeaseRecord header, long nowMillis) {
        long leadMillis = header.ceiling() - header.acquiredAt();
        return isFence(header) && nowMillis <= header.ceiling() + leadMillis ? leadMillis : 0;
    }

    /** Makes the next {@link #refresh} write a fence for a loss that happened before {@code storeMillis}. */
    void reportLoss(long storeMillis) {
        requiredFence = Math.max(requiredFence, storeMillis + fenceLeadMillis);
    }

    boolean hasIncarnationChanged() {
        return knownIncarnation != null && knownIncarnation.differsFrom(new Incarnation(store.readIncarnation()));
    }

    /** Returns the header, after creating it, adding the incarnation or writing a fence where necessary. */
    LeaseRecord refresh() {
        LeaseRecord stored = repository.readRecord(LeaseRecord.HEADER);
        for (int attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
            // Read after the header, so that an outdated incarnation never replaces a newer one.
            Incarnation current = new Incarnation(store.readIncarnation());
            LeaseRecord expected = stored == null ? createHeader(current) : updateHeader(stored, current);
            if (!expected.equals(stored)) {
                boolean wasFenced = stored != null && isFence(stored) && stored.acquiredAt() == expected.acquiredAt();
                stored = repository.writeRecord(stored == null ? null : stored.token(), expected);
                if (!wasFenced && isFence(expected) && expected.equals(stored)) {
                    logFence(expected);
                }
            }
            if (expected.equals(stored)) {
                knownIncarnation = Incarnation.fromHeader(expected);
                requiredFence = NO_FENCE;
                return expected;
            }
        }
        throw repository.newRejectedException(MAX_WRITE_ATTEMPTS, "writes of the header");
    }

    /** The ceiling is an upper bound for lost leases, so the time is read after the header was found missing. */
    private LeaseRecord createHeader(Incarnation current) {
        long storeMillis = repository.sampleClocks().storeMillis();
        boolean lost = knownIncarnation != null || wasReplacedRecently(current, storeMillis);
        return lost
                ? newHeader(FENCE_OWNER, storeMillis + fenceLeadMillis, current, storeMillis, storeMillis)
                : newHeader(
                        LeaseRepository.NO_OWNER,
                        storeMillis + config.leaseMillis(),
                        current,
                        storeMillis,
                        storeMillis);
    }

    /** A missing header is no loss if another namespace has had the current incarnation for longer than any lease. */
    private boolean wasReplacedRecently(Incarnation current, long storeMillis) {
        List<LeaseRecord> otherHeaders = current.values().isEmpty()
                ? List.of()
                : store.readOtherNamespaces(config.namespace(), LeaseRecord.HEADER);
        boolean unchanged = otherHeaders.stream()
                .anyMatch(other -> current.matches(Incarnation.fromHeader(other))
                        && other.heartbeatAt() + fenceLeadMillis < storeMillis);
        // A namespace that has already detected the loss has the current incarnation, and a recent fence.
        boolean otherNamespaceLostWrites = otherHeaders.stream()
                .anyMatch(other -> current.differsFrom(Incarnation.fromHeader(other))
                        || (isFence(other) && other.heartbeatAt() + fenceLeadMillis >= storeMillis));
        return !unchanged && (otherNamespaceLostWrites || store.wasEmptied());
    }

    /** Returns {@code stored} itself if it needs no change. */
    private LeaseRecord updateHeader(LeaseRecord stored, Incarnation current) {
        requireSameLayout(stored);
        Incarnation recorded = Incarnation.fromHeader(stored);
        Incarnation merged = recorded.mergeWith(current);
        long storedFence = isFence(stored) ? stored.ceiling() : NO_FENCE;
        // After a loss, another generator may have written the new incarnation as for a new namespace.
        boolean replaced = recorded.differsFrom(current)
                || (knownIncarnation != null
                        && knownIncarnation.differsFrom(current)
                        && !(isFence(stored) && recorded.matches(current)));
        if (!replaced && storedFence >= requiredFence && merged.equals(recorded)) {
            return stored;
        }
        long storeMillis = repository.sampleClocks().storeMillis();
        if (replaced) {
            // Leases that were acquired above the previous fence may have been lost too.
            long start = Math.clamp(storedFence, storeMillis, storeMillis + MAX_ACCUMULATED_LEAD_MILLIS);
            long fence = Math.max(storedFence, start + fenceLeadMillis);
            return newHeader(FENCE_OWNER, fence, current, storeMillis, storeMillis);
        }
        if (storedFence < requiredFence) {
            // Each holder reports the same loss. Only the first report starts a grace period.
            boolean isFirstReport = storedFence < storeMillis || store.canForget();
            return newHeader(
                    FENCE_OWNER, requiredFence, merged, isFirstReport ? storeMillis : stored.acquiredAt(), storeMillis);
        }
        return newHeader(stored.owner(), stored.ceiling(), merged, stored.acquiredAt(), storeMillis);
    }

    private LeaseRecord newHeader(String owner, long ceiling, Incarnation incarnation, long createdAt, long writtenAt) {
        return repository.newHeaderRecord(owner, ceiling, incarnation.toAddress(), createdAt, writtenAt);
    }

    private void logFence(LeaseRecord header) {
        LOG.log(
                Level.WARNING,
                "The lease store was restored, emptied or failed over, and may have lost writes. Workers of namespace '"
                        + config.namespace() + "' are now leased only above " + Instant.ofEpochMilli(header.ceiling())
                        + ".");
    }

    private void requireSameLayout(LeaseRecord header) {
        if (!header.layout().equals(config.layout().toString())) {
            throw new InvalidConfigurationException(
                    "Namespace '" + config.namespace() + "' uses the layout [" + header.layout()
                            + "], but this generator has [" + config.layout() + "]. Their ids could collide.",
                    "Set idgen.layout.* to match, or use another idgen.lease.namespace if the two sets of ids are never"
                            + " stored together.");
        }
    }

    /** The lowest floor that an acquisition may have, whatever the worker's record says. */
    long getMinimumFloor(LeaseRecord header, ClockSample now) {
        if (isFence(header) || store.canForget()) {
            return header.ceiling();
        }
        // The records of a dropped table may have covered any time up to the header's creation. Without the store's
        // time, that value is only another generator's clock.
        return now.hasStoreTime() && !isInProcess(header, now) ? header.acquiredAt() : Long.MIN_VALUE;
    }

    /** Skips the store call if the header is older than the clock, since the answer then has no effect. */
    private boolean isInProcess(LeaseRecord header, ClockSample now) {
        return header.acquiredAt() >= now.localMillis() && store.isInProcess();
    }

    /**
     * The minimum age of the header before a worker may be acquired. Holders whose records were lost write them again in
     * that time. A new namespace has it too, because it cannot be distinguished from one that was emptied.
     *
     * @param running whether the generator is replacing a lost worker, so that callers may be waiting
     */
    long getGracePeriodMillis(LeaseRecord header, ClockSample now, boolean running) {
        long leaseMillis = config.leaseMillis();
        if (store.canForget()) {
            return leaseMillis;
        }
        // A long lease would delay every first start-up, and its large pool makes a collision unlikely.
        boolean mustWait = leaseMillis <= MAX_LEASE_WITH_GRACE_PERIOD_MILLIS
                && !(running && isFence(header))
                && header.ceiling() >= now.storeMillis()
                && !store.isInProcess();
        return mustWait ? Math.min(leaseMillis, config.getHeartbeatMillis() + HEARTBEAT_MARGIN_MILLIS) : 0;
    }
}
