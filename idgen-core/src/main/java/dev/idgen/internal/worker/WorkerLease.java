package dev.idgen.internal.worker;

import dev.idgen.internal.util.Loggers;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseRecord;
import java.lang.System.Logger.Level;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The lease protocol for one worker. All times are Unix milliseconds.
 *
 * <p>The store keeps a <em>ceiling</em> for each worker: the latest id time that any holder was allowed to use. A holder
 * issues ids only above the ceiling that it read when acquiring (its <em>floor</em>), and up to the last ceiling that
 * the store confirmed. Every write is a compare-and-set, and only a release lowers a ceiling, after the range was
 * sealed. Therefore the ranges of two holders never overlap, regardless of their clocks. If the store loses writes, the
 * fence in the {@link NamespaceHeader} replaces the lost ceilings.
 */
final class WorkerLease {
    private static final System.Logger LOG = Loggers.GENERATOR;
    /** Enough to detect that the record was lost or was changed by this holder's delayed write, and then write it. */
    private static final int MAX_WRITE_ATTEMPTS = 4;

    sealed interface RenewalResult {}

    record Renewed() implements RenewalResult {}

    /** The store lost writes, which may include a successor's. The confirmed range stays usable. */
    record Abandoned() implements RenewalResult {}

    /** Another generator holds the worker. The confirmed range stays usable up to the floor of {@code successor}. */
    record TakenOver(LeaseRecord successor) implements RenewalResult {}

    private final LeaseRepository repository;
    private final NamespaceHeader header;
    private final LeaseConfig config;
    private final Platform platform;

    /** The last record that the store confirmed, or null while no worker is held. */
    private @Nullable LeaseRecord heldRecord;
    /** The token of every renewal until one is confirmed. It distinguishes a delayed write from an older record. */
    private @Nullable String pendingToken;

    private @Nullable WorkerClaim claim;

    WorkerLease(LeaseRepository repository, NamespaceHeader header, LeaseConfig config, Platform platform) {
        this.repository = repository;
        this.header = header;
        this.config = config;
        this.platform = platform;
    }

    boolean isHeld() {
        return heldRecord != null;
    }

    LeaseRecord getRecord() {
        return Objects.requireNonNull(heldRecord);
    }

    /** Whether this lease holds a substitute for its fixed worker, and the fixed worker has been released. */
    boolean canReturnToFixedWorker() {
        if (!config.fixed() || getRecord().fixed()) {
            return false;
        }
        LeaseRecord record = repository.readRecord(config.firstCandidate());
        return record == null || record.isReleased();
    }

    void resetSelector() {
        if (claim != null) {
            claim.resetSelector();
        }
    }

    /**
     * Makes one attempt to acquire a worker. {@link #isHeld} reports whether it succeeded.
     *
     * @param running whether the generator is replacing a lost worker
     * @return the milliseconds until the next attempt or a renewal is due
     */
    long tryAcquire(ClockSample now, long lastIdMillis, boolean running) {
        if (claim == null) {
            claim = new WorkerClaim(repository, header, config, platform, null);
        }
        LeaseRecord claimed = claim.tryClaim(now, lastIdMillis, running);
        if (claimed == null) {
            return claim.computeRetryMillis();
        }
        claim = null;
        heldRecord = claimed;
        pendingToken = null;
        LOG.log(Level.INFO, "Leased worker " + claimed.worker() + " of namespace '" + config.namespace() + "'.");
        return config.getHeartbeatMillis();
    }

    /** Raises the ceiling to one lease above the later of the local time and {@code requiredMillis}. */
    RenewalResult renew(ClockSample now, long requiredMillis) {
        LeaseRecord confirmed = getRecord();
        long targetCeiling = repository.computeCeiling(requiredMillis, now);
        String expectedToken = confirmed.token();
        for (int attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
            String token = Objects.requireNonNullElseGet(pendingToken, platform::newToken);
            pendingToken = token;
            LeaseRecord renewal = LeaseRepository.copyRecord(
                    confirmed,
                    token,
                    confirmed.owner(),
                    Math.max(targetCeiling, confirmed.ceiling()),
                    now.storeMillis());
            LeaseRecord stored = repository.writeRecord(expectedToken, renewal);
            if (stored != null && stored.token().equals(token)) {
                // Either this write or an earlier, delayed one of this holder was applied.
                if (mayHaveLostSuccessor(confirmed, now)) {
                    return abandonWorker(confirmed);
                }
                confirmed = stored;
                heldRecord = stored;
                pendingToken = null;
                if (stored.equals(renewal)) {
                    return new Renewed();
                }
            } else if (stored != null && isSuccessor(stored, confirmed)) {
                heldRecord = null;
                return new TakenOver(stored);
            } else if (!LeaseRepository.hasToken(stored, expectedToken)) {
                writeFence(confirmed, stored);
                if (repository.hasLeaseElapsed(confirmed, repository.sampleClocks())) {
                    return abandonWorker(confirmed);
                }
            }
            expectedToken = stored == null ? null : stored.token();
        }
        throw repository.newRejectedException(MAX_WRITE_ATTEMPTS, "renewals of worker " + confirmed.worker());
    }

    /**
     * Any other record is an older one of this holder, or a predecessor's. Neither the floor nor {@code acquiredAt} ever
     * decreases from one holder to the next, so a successor on an intact store is never mistaken for a predecessor.
     */
    private static boolean isSuccessor(LeaseRecord stored, LeaseRecord confirmed) {
        boolean isPredecessor = stored.floor() <= confirmed.floor()
                && stored.heartbeatAt() <= confirmed.acquiredAt()
                && (stored.floor() < confirmed.floor() || stored.acquiredAt() < confirmed.acquiredAt());
        return !isPredecessor && !stored.owner().equals(confirmed.owner());
    }

    /**
     * A renewal also succeeds if the store has lost a successor's claim, and nothing else. There can be a successor only
     * if the lease had elapsed. This runs after the write, because the thread can pause at any time before it.
     */
    private boolean mayHaveLostSuccessor(LeaseRecord confirmed, ClockSample now) {
        if (!header.hasIncarnationChanged() && !repository.hasLeaseElapsed(confirmed, now)) {
            return false;
        }
        LeaseRecord headerRecord = header.refresh();
        return NamespaceHeader.isFence(headerRecord)
                && headerRecord.ceiling() > Math.max(confirmed.floor(), confirmed.heartbeatAt())
                && repository.hasLeaseElapsed(confirmed, repository.sampleClocks());
    }

    private void writeFence(LeaseRecord confirmed, @Nullable LeaseRecord stored) {
        LOG.log(
                Level.WARNING,
                "The store has lost " + (stored == null ? "the record" : "writes to the record") + " of worker "
                        + confirmed.worker() + ".");
        // A store that can forget loses the header with the records, and the ceiling of a new header is a fence there.
        if (stored != null || !repository.canForget()) {
            header.reportLoss(repository.sampleClocks().storeMillis());
        }
        header.refresh();
    }

    /** Extending this holder's range could extend it into that of a successor whose record was lost. */
    private RenewalResult abandonWorker(LeaseRecord confirmed) {
        heldRecord = null;
        claim = new WorkerClaim(repository, header, config, platform, confirmed);
        LOG.log(
                Level.WARNING,
                "The lease on worker " + confirmed.worker()
                        + " had expired, and the store may have lost a successor's record. Acquiring a new lease.");
        return new Abandoned();
    }

    /**
     * Clears the owner and lowers the ceiling to the last id's time. The range must already be sealed. If the write
     * fails, the lease expires instead.
     */
    void release(long lastIdMillis) {
        LeaseRecord confirmed = heldRecord;
        heldRecord = null;
        claim = null;
        if (confirmed == null) {
            return;
        }
        try {
            writeRelease(confirmed, Math.max(confirmed.floor(), lastIdMillis));
        } catch (RuntimeException e) {
            LOG.log(
                    Level.WARNING,
                    "Worker " + confirmed.worker() + " was not released. It becomes free when its lease expires. "
                            + e.getMessage());
        }
    }

    private void writeRelease(LeaseRecord confirmed, long ceiling) {
        LeaseRecord release = LeaseRepository.copyRecord(
                confirmed, platform.newToken(), LeaseRepository.NO_OWNER, ceiling, confirmed.heartbeatAt());
        String expectedToken = confirmed.token();
        for (int attempt = 0; attempt < MAX_WRITE_ATTEMPTS; attempt++) {
            LeaseRecord stored = repository.writeRecord(expectedToken, release);
            if (stored != null && (stored.token().equals(release.token()) || isSuccessor(stored, confirmed))) {
                return;
            }
            if (stored == null
                    || !(stored.token().equals(expectedToken) || stored.token().equals(pendingToken))) {
                // This may be the last generator that can detect the loss.
                writeFence(confirmed, stored);
            }
            if (stored == null || !stored.owner().equals(confirmed.owner())) {
                return;
            }
            expectedToken = stored.token();
        }
    }
}
