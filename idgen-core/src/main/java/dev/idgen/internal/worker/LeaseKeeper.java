package dev.idgen.internal.worker;

import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.allocation.Issuer;
import dev.idgen.internal.allocation.Range;
import dev.idgen.internal.allocation.RangeBounds;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.internal.util.Loggers;
import dev.idgen.internal.util.Platform;
import dev.idgen.internal.worker.WorkerLease.RenewalResult;
import dev.idgen.internal.worker.WorkerLease.Renewed;
import dev.idgen.internal.worker.WorkerLease.TakenOver;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * Maintains a generator's {@link WorkerLease}s, and keeps the issuer's range within what all of them allow.
 *
 * <p>It has no thread and never sleeps, so that a simulation can run it. It is not thread-safe.
 */
final class LeaseKeeper {
    private static final System.Logger LOG = Loggers.GENERATOR;

    private final Issuer issuer;
    private final LeaseRepository repository;
    private final NamespaceHeader header;
    private final LeaseConfig config;
    private final LayoutMath layout;
    private final IdClock clock;
    private final Platform platform;
    private final LeaseStatistics statistics;
    private final List<WorkerLease> leases = new ArrayList<>();
    /** Substitutes for fixed workers that have been replaced, but that the issuer's range may still use. */
    private final List<WorkerLease> replacedSubstitutes = new ArrayList<>();

    /** Whether the issuer's range was opened for the leases that are held now. Only then may they extend it. */
    private boolean rangeMatchesLeases;
    /** True from the first range until the release, even while a lost worker is being replaced. */
    private boolean running;

    LeaseKeeper(
            Issuer issuer,
            LeaseStore store,
            LeaseRepository repository,
            LeaseConfig config,
            IdClock clock,
            Platform platform,
            LeaseStatistics statistics) {
        this.issuer = issuer;
        this.repository = repository;
        this.header = new NamespaceHeader(store, repository, config);
        this.config = config;
        this.layout = config.layoutMath();
        this.clock = clock;
        this.platform = platform;
        this.statistics = statistics;
        for (int index = 0; index < config.workerCount(); index++) {
            leases.add(newLease(index));
        }
    }

    private WorkerLease newLease(int index) {
        return new WorkerLease(repository, header, config.forLease(index), platform);
    }

    boolean isRunning() {
        return running;
    }

    /**
     * Renews the leases that are held and makes one attempt to acquire the others. Once all are held, it opens or
     * extends the issuer's range.
     *
     * @return the milliseconds until the next call is due
     */
    long maintainLeases() {
        long startNanos = platform.nanoTime();
        try {
            ClockSample now = readValidatedTime();
            leases.stream().filter(WorkerLease::isHeld).forEach(lease -> renewLease(lease, now, getRequiredMillis()));
            long delayMillis = running ? config.getHeartbeatMillis() : computeFirstRenewalDelay();
            for (WorkerLease lease : leases) {
                if (!lease.isHeld()) {
                    delayMillis = Math.min(delayMillis, lease.tryAcquire(now, getLastIdMillis(), running));
                }
            }
            if (holdsAllLeases()) {
                returnToFixedWorkers(now);
            }
            if (!rangeMatchesLeases && holdsAllLeases()) {
                renewUpToHighestFloor(now);
            }
            if (!holdsAllLeases() || holdsWorkerTwice()) {
                return Math.min(delayMillis, config.getRetryMillis());
            }
            statistics.recordRenewal(startNanos, platform.nanoTime());
            updateRange(now);
            releaseSubstitutes(getLastIdMillis());
            return delayMillis;
        } catch (RuntimeException e) {
            leases.forEach(WorkerLease::resetSelector);
            statistics.recordFailure(e);
            throw e;
        }
    }

    /** Spreads the renewals of generators that start together, so that one of them soon detects lost writes. */
    private long computeFirstRenewalDelay() {
        long minDelayMillis = config.getHeartbeatMillis() / 30;
        return minDelayMillis + 1 + platform.nextRandomInt((int) (config.getHeartbeatMillis() - minDelayMillis));
    }

    private boolean holdsAllLeases() {
        return leases.stream().allMatch(WorkerLease::isHeld);
    }

    /** Possible if the store loses one lease's record before the next is claimed. The next renewal ends one of them. */
    private boolean holdsWorkerTwice() {
        return Set.copyOf(getWorkers()).size() < leases.size();
    }

    private List<Integer> getWorkers() {
        return leases.stream().map(lease -> lease.getRecord().worker()).toList();
    }

    private long getLastIdMillis() {
        return layout.toUnixMillis(issuer.getRange().getLastTick());
    }

    private long getRequiredMillis() {
        return layout.toUnixMillis(issuer.getRequiredTick());
    }

    private long getHighestFloor() {
        return leases.stream()
                .mapToLong(lease -> lease.getRecord().floor())
                .max()
                .orElseThrow();
    }

    /** The new range starts at the highest floor, which after a fence is above the ceilings of the other leases. */
    private void renewUpToHighestFloor(ClockSample now) {
        long floor = getHighestFloor();
        for (WorkerLease lease : leases) {
            if (lease.getRecord().floor() < floor && lease.getRecord().ceiling() - config.getReserveMillis() <= floor) {
                renewLease(lease, now, floor);
            }
        }
    }

    private void renewLease(WorkerLease lease, ClockSample now, long requiredMillis) {
        long confirmedCeiling = lease.getRecord().ceiling();
        RenewalResult result = lease.renew(now, requiredMillis);
        rangeMatchesLeases &= result instanceof Renewed;
        if (result instanceof TakenOver(LeaseRecord successor)) {
            handleTakeover(successor, confirmedCeiling, now);
        }
    }

    /** A successor's floor is below the confirmed ceiling only if the store has lost writes. */
    private void handleTakeover(LeaseRecord successor, long confirmedCeiling, ClockSample now) {
        boolean overlaps = successor.floor() < confirmedCeiling;
        boolean idsAtRisk = overlaps && truncateRange(successor.floor(), now) > toClampedTick(successor.floor());
        statistics.recordConflict();
        String message =
                "Worker " + successor.worker() + " was taken over by " + LeaseRepository.describeHolder(successor);
        if (idsAtRisk) {
            LOG.log(
                    Level.ERROR,
                    message
                            + " after the store lost writes that it had acknowledged. Ids since the last renewal may have"
                            + " been issued twice. No more are issued until a worker is leased again.");
        } else {
            LOG.log(Level.WARNING, message + ". No id is at risk. Acquiring a new lease.");
        }
        if (overlaps) {
            header.reportLoss(repository.sampleClocks().storeMillis());
        }
    }

    /**
     * Seals the range, because a paused caller may have checked its old limit. If a whole reserve is left below {@code
     * limitMillis}, it opens a range that ends there.
     *
     * @return the tick of the last id
     */
    private long truncateRange(long limitMillis, ClockSample now) {
        Range range = issuer.getRange();
        boolean wasOpen = !range.isSealed();
        long lastTick = range.seal();
        RangeBounds bounds = range.getBounds();
        long reserveStart = Math.min(bounds.reserveStart(), toClampedTick(limitMillis - config.getReserveMillis()));
        if (wasOpen && reserveStart > Math.max(lastTick, layout.toTick(now.localMillis()))) {
            long limit = Math.min(bounds.limit(), toClampedTick(limitMillis));
            issuer.openRange(range.getWorkers(), lastTick, RangeBounds.of(reserveStart, limit));
        }
        return lastTick;
    }

    private void returnToFixedWorkers(ClockSample now) {
        for (int index = 0; index < leases.size(); index++) {
            if (leases.get(index).canReturnToFixedWorker()) {
                WorkerLease fixedLease = newLease(index);
                fixedLease.tryAcquire(now, getLastIdMillis(), true);
                if (fixedLease.isHeld()) {
                    replacedSubstitutes.add(leases.set(index, fixedLease));
                    rangeMatchesLeases = false;
                }
            }
        }
    }

    private void releaseSubstitutes(long lastIdMillis) {
        replacedSubstitutes.forEach(lease -> lease.release(lastIdMillis));
        replacedSubstitutes.clear();
    }

    private void updateRange(ClockSample now) {
        long ceiling = leases.stream()
                .mapToLong(lease -> lease.getRecord().ceiling())
                .min()
                .orElseThrow();
        RangeBounds bounds = now.ceilingCapped() && now.driftMillis() > config.leaseMillis() / 2
                ? createBoundsAtStoreTime(now, toClampedTick(ceiling))
                : RangeBounds.of(toClampedTick(ceiling - config.getReserveMillis()), toClampedTick(ceiling));
        if (rangeMatchesLeases) {
            issuer.getRange().updateBounds(bounds);
            return;
        }
        issuer.openRange(getWorkers(), toClampedTick(getHighestFloor()), bounds);
        rangeMatchesLeases = true;
        running = true;
    }

    /** Floors and ceilings are both rounded down, so ranges that are disjoint in milliseconds are disjoint in ticks. */
    private long toClampedTick(long unixMillis) {
        return Math.clamp(layout.toTick(unixMillis), -1, layout.getMaxTick());
    }

    /** Reads both clocks, and throws if the local time is too wrong to compute a ceiling from. */
    private ClockSample readValidatedTime() {
        ClockSample now = repository.sampleClocks();
        statistics.recordDrift(now.driftMillis());
        if (now.driftMillis() > config.maxDriftMillis()) {
            Range range = issuer.getRange();
            range.updateBounds(createBoundsAtStoreTime(now, range.getBounds().limit()));
            throw new NoIdAvailableException(
                    "This machine's clock is " + Duration.ofMillis(now.driftMillis())
                            + " ahead of the lease store's, and idgen.clock.max-drift allows "
                            + Duration.ofMillis(config.maxDriftMillis()) + ".",
                    "Correct whichever clock is wrong, or raise that setting.");
        }
        // A time before the epoch is an ordinary regression if there is an earlier id to continue from.
        long tick = layout.toTick(now.localMillis());
        if (tick >= 0 || issuer.getRange().getLastTick() < 0) {
            clock.requireInLayout(tick);
        }
        return now;
    }

    /** Makes id time follow the store's time, for a local clock that is too far ahead. */
    private RangeBounds createBoundsAtStoreTime(ClockSample now, long limit) {
        long reserveTicks = layout.countTicks(Duration.ofMillis(config.getReserveMillis()));
        long reserveStart = Math.min(toClampedTick(now.storeMillis()), limit - reserveTicks);
        return RangeBounds.forClockTooFarAhead(reserveStart, limit, platform.nanoTime());
    }

    /** Seals the range first, so that no id can be issued above the ceilings that the release writes. */
    void releaseLeases() {
        long lastIdMillis = layout.toUnixMillis(issuer.getRange().seal());
        rangeMatchesLeases = false;
        running = false;
        statistics.clearFailure();
        leases.forEach(lease -> lease.release(lastIdMillis));
        releaseSubstitutes(lastIdMillis);
    }
}
