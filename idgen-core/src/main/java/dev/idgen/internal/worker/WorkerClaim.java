package dev.idgen.internal.worker;

import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.util.Loggers;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseRecord;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/**
 * One acquisition of one worker, which can take several attempts. All times are Unix milliseconds.
 *
 * <p>It first <em>probes</em>: it reads single records at random, and claims the first worker that has no penalty. It
 * lists the namespace only if that fails, so the usual acquisition costs the same in a fleet of any size.
 */
final class WorkerClaim {
    private static final System.Logger LOG = Loggers.GENERATOR;
    /** When a whole pool starts at once, about one generator in this many has to list the records. */
    private static final int MAX_PROBES = 32;
    /** Claims often conflict when many processes start at once, and a claim is much cheaper than a listing. */
    private static final int MAX_CLAIMS_PER_LISTING = 32;
    /** A database can reject a write because of a concurrent transaction, but not this often in a row. */
    private static final int MAX_REJECTIONS = 8;

    private static final int MAX_CONFLICT_BACKOFF_MILLIS = 10;
    private static final long MIN_LOGGED_LEAD_MILLIS = 1000;
    private static final int NO_WORKER = -1;

    private final LeaseRepository repository;
    private final NamespaceHeader header;
    private final Platform platform;
    /** Identifies this acquisition's records in later attempts, since a write can be applied after it timed out. */
    private final String owner;
    /** The owner value of the lease that this acquisition replaces, or else equal to {@link #owner}. */
    private final String abandonedOwner;

    private LeaseConfig config;
    private WorkerSelector selector;
    private int lastClaimedWorker;
    private int rejectionCount;
    private boolean waiting;

    /** The values that every claim of one attempt uses. */
    private record Attempt(ClockSample now, LeaseRecord header, long minimumFloor, long lastIdMillis) {}

    /** If the store still has {@code abandoned}, a record of this generator, its worker is claimed first. */
    WorkerClaim(
            LeaseRepository repository,
            NamespaceHeader header,
            LeaseConfig config,
            Platform platform,
            @Nullable LeaseRecord abandoned) {
        this.repository = repository;
        this.header = header;
        this.config = abandoned == null || abandoned.fixed() ? config : config.forPool();
        this.platform = platform;
        this.owner = platform.newToken();
        this.abandonedOwner = abandoned == null ? owner : abandoned.owner();
        this.lastClaimedWorker = abandoned == null ? NO_WORKER : abandoned.worker();
        this.selector = new WorkerSelector(repository, this.config, platform);
    }

    /** Discards the observed tokens. During a store failure a live holder cannot renew, so it would appear dead. */
    void resetSelector() {
        selector = new WorkerSelector(repository, config, platform);
    }

    /** The delay between a failed attempt and the next. */
    long computeRetryMillis() {
        return waiting ? config.getRetryMillis() : 1L + platform.nextRandomInt(MAX_CONFLICT_BACKOFF_MILLIS);
    }

    /**
     * Makes one attempt.
     *
     * @param running whether the generator is replacing a lost worker
     * @return the confirmed record, or null if another attempt is needed
     */
    @Nullable
    LeaseRecord tryClaim(ClockSample now, long lastIdMillis, boolean running) {
        LeaseRecord headerRecord = header.refresh();
        waiting = selector.isInGracePeriod(headerRecord, now, header.getGracePeriodMillis(headerRecord, now, running));
        if (waiting) {
            return null;
        }
        Attempt attempt = new Attempt(now, headerRecord, header.getMinimumFloor(headerRecord, now), lastIdMillis);
        LeaseRecord claimed = reclaimOwnRecord(attempt);
        if (claimed == null && !config.fixed() && !selector.hasObservedHolders()) {
            claimed = probeWorkers(attempt);
        }
        if (claimed == null) {
            claimed = claimBestWorker(attempt);
        }
        // If the store was replaced since the refresh, the floor is not above the fence that the next refresh writes.
        return claimed == null || header.hasIncarnationChanged() ? null : claimed;
    }

    private @Nullable LeaseRecord reclaimOwnRecord(Attempt attempt) {
        LeaseRecord record = lastClaimedWorker == NO_WORKER ? null : repository.readRecord(lastClaimedWorker);
        return record != null && (record.owner().equals(owner) || record.owner().equals(abandonedOwner))
                ? writeClaim(attempt, record.worker(), record, new HashMap<>())
                : null;
    }

    private @Nullable LeaseRecord probeWorkers(Attempt attempt) {
        for (int probe = Math.min(MAX_PROBES, config.candidateCount() / 4); probe > 0; probe--) {
            int worker = config.firstCandidate() + platform.nextRandomInt(config.candidateCount());
            LeaseRecord record = repository.readRecord(worker);
            if (selector.hasNoPenalty(worker, record, attempt.now())) {
                LeaseRecord claimed = writeClaim(attempt, worker, record, new HashMap<>());
                if (claimed != null) {
                    return claimed;
                }
            }
        }
        return null;
    }

    private @Nullable LeaseRecord claimBestWorker(Attempt attempt) {
        Map<Integer, LeaseRecord> records = config.fixed() ? readFixedRecord() : repository.readAllRecords();
        LeaseRecord fixedRecord = config.fixed() ? records.get(config.firstCandidate()) : null;
        if (fixedRecord != null && fixedRecord.ceiling() >= config.getLastLayoutMillis()) {
            throw new NoIdAvailableException(
                    "Worker " + fixedRecord.worker() + " of namespace '" + config.namespace()
                            + "' is reserved until the end of the layout by "
                            + LeaseRepository.describeHolder(fixedRecord) + ".",
                    "Change IDGEN_WORKER_ID, or unset it to lease a free one.");
        }
        if (fixedRecord != null && selector.isHolderAlive(fixedRecord) && isHeldWithHigherCount(fixedRecord)) {
            switchToPool(fixedRecord);
            return null;
        }
        long nowMillis = Math.max(attempt.now().localMillis(), attempt.now().storeMillis());
        long latestIdMillis = Math.max(
                attempt.lastIdMillis(), nowMillis + NamespaceHeader.getFenceLeadMillis(attempt.header(), nowMillis));
        for (int claimCount = 0; claimCount < MAX_CLAIMS_PER_LISTING; claimCount++) {
            OptionalInt worker = selector.selectWorker(records, attempt.now(), latestIdMillis);
            waiting = worker.isEmpty();
            if (waiting) {
                return null;
            }
            LeaseRecord claimed = writeClaim(attempt, worker.getAsInt(), records.get(worker.getAsInt()), records);
            LeaseRecord stored = records.get(worker.getAsInt());
            // A deleted record makes the other records suspect, and the next attempt reclaims a delayed claim.
            if (claimed != null || stored == null || stored.owner().equals(owner)) {
                return claimed;
            }
        }
        return null;
    }

    private Map<Integer, LeaseRecord> readFixedRecord() {
        Map<Integer, LeaseRecord> records = new HashMap<>();
        records.compute(config.firstCandidate(), (worker, _) -> repository.readRecord(worker));
        return records;
    }

    /**
     * Whether the holder has a lower worker id and a higher {@code idgen.worker.count}, as in a roll-out that lowers the
     * count. A generator writes all of its records with the same host and times.
     */
    private boolean isHeldWithHigherCount(LeaseRecord held) {
        if (!held.fixed() || held.worker() - config.pool().firstWorker() < config.workerCount()) {
            return false;
        }
        long holderWorkerCount = repository.readAllRecords().values().stream()
                .filter(record -> !record.isReleased() && record.host().equals(held.host()))
                .filter(record -> record.address().equals(held.address()))
                .filter(record ->
                        record.acquiredAt() == held.acquiredAt() || record.heartbeatAt() == held.heartbeatAt())
                .count();
        return holderWorkerCount > config.workerCount();
    }

    private void switchToPool(LeaseRecord held) {
        LOG.log(
                Level.WARNING,
                "Worker " + held.worker() + " is held by " + LeaseRepository.describeHolder(held)
                        + ", which has a higher idgen.worker.count. Leasing a free worker until it is released.");
        config = config.forPool();
        resetSelector();
    }

    /** Returns the claim if the store confirmed it, or else null. Puts the stored record into {@code records}. */
    private @Nullable LeaseRecord writeClaim(
            Attempt attempt, int worker, @Nullable LeaseRecord previous, Map<Integer, LeaseRecord> records) {
        long inheritedFloor = attempt.minimumFloor();
        long acquiredAt = attempt.now().storeMillis();
        if (previous != null) {
            // Lets this holder recognize the records of its predecessors, even if their clocks were ahead.
            acquiredAt = Math.max(acquiredAt, Math.max(previous.acquiredAt(), previous.heartbeatAt()));
            // No id was issued from an unconfirmed claim, so its ceiling does not count.
            inheritedFloor =
                    Math.max(inheritedFloor, previous.owner().equals(owner) ? previous.floor() : previous.ceiling());
        }
        // The floor includes this generator's last id, so that its ids keep increasing when its worker changes.
        long floor = Math.max(inheritedFloor, attempt.lastIdMillis());
        long ceiling = repository.computeCeiling(floor, attempt.now());
        if (ceiling <= floor) { // A capped ceiling can be below the floor if the previous holder had a longer lease.
            ceiling = floor + config.leaseMillis();
        }
        LeaseRecord claim =
                repository.newRecord(worker, owner, config.fixed(), floor, ceiling, acquiredAt, attempt.now());
        String expectedToken = previous == null ? null : previous.token();
        lastClaimedWorker = worker;
        LeaseRecord stored = repository.writeRecord(expectedToken, claim);
        records.compute(worker, (_, _) -> stored);
        rejectionCount = LeaseRepository.hasToken(stored, expectedToken) ? rejectionCount + 1 : 0;
        if (rejectionCount >= MAX_REJECTIONS) {
            throw repository.newRejectedException(MAX_REJECTIONS, "claims of a free worker");
        }
        if (!LeaseRepository.hasToken(stored, claim.token())) {
            return null;
        }
        logLead(attempt, worker, previous, inheritedFloor);
        return claim;
    }

    private static void logLead(Attempt attempt, int worker, @Nullable LeaseRecord previous, long inheritedFloor) {
        long localMillis = attempt.now().localMillis();
        if (inheritedFloor < localMillis + MIN_LOGGED_LEAD_MILLIS || inheritedFloor <= attempt.lastIdMillis()) {
            return;
        }
        String cause;
        if (previous != null && inheritedFloor > attempt.minimumFloor()) {
            cause = "its previous holder, " + LeaseRepository.describeHolder(previous) + ", left that ceiling";
        } else if (NamespaceHeader.isFence(attempt.header())) {
            cause = "the lease store may have lost writes";
        } else {
            cause = "the namespace was created at that time, by the lease store's clock";
        }
        LOG.log(
                Level.WARNING,
                "The ids of worker " + worker + " start " + Duration.ofMillis(inheritedFloor - localMillis)
                        + " ahead of the clock, because " + cause
                        + ". They are unique and increasing, and their times are accurate once the clock has caught up.");
    }
}
