package dev.idgen.internal.worker;

import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.util.Loggers;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseRecord;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Selects the worker to claim during one acquisition. It remembers tokens between calls: a token that changes proves
 * that its holder is alive, and a holder whose token stays the same for one lease is considered dead.
 *
 * <p>A wrong selection takes a worker from a live holder. It cannot cause a duplicate id, because the new holder starts
 * above the stored ceiling.
 */
final class WorkerSelector {
    private static final System.Logger LOG = Loggers.GENERATOR;

    // The penalties of a free worker. Each outweighs the sum of the lower ones.
    /** The holder of a fixed worker may restart. */
    private static final int FIXED_PENALTY = 1;
    /** A ceiling ahead of the clock gives ids a future time. */
    private static final int FUTURE_CEILING_PENALTY = 2;
    /** The holder may be alive, and the store may have lost its renewals. */
    private static final int UNRELEASED_PENALTY = 4;
    /** Both namespaces may write the same table, as in a roll-out that changes the namespace. */
    private static final int OTHER_NAMESPACE_PENALTY = 8;

    /** Limits the store calls if other namespaces hold nearly all workers. */
    private static final int MAX_OTHER_NAMESPACE_LOOKUPS = 64;

    private record TokenObservation(String token, long observedAtNanos) {}

    private record HeaderObservation(long createdAt, long observedAtNanos) {}

    private final LeaseRepository repository;
    private final LeaseConfig config;
    private final Platform platform;
    private final Map<Integer, TokenObservation> firstObservations = new HashMap<>();
    private final Map<Integer, Boolean> heldInOtherNamespace = new HashMap<>();
    private @Nullable HeaderObservation headerObservation;
    private boolean waitLogged;

    WorkerSelector(LeaseRepository repository, LeaseConfig config, Platform platform) {
        this.repository = repository;
        this.config = config;
        this.platform = platform;
    }

    /** Whether the header is younger than {@code gracePeriodMillis}, by both the store's and the monotonic clock. */
    boolean isInGracePeriod(LeaseRecord header, ClockSample now, long gracePeriodMillis) {
        if (gracePeriodMillis == 0 || now.storeMillis() > header.acquiredAt() + gracePeriodMillis) {
            return false;
        }
        if (headerObservation == null || headerObservation.createdAt() != header.acquiredAt()) {
            headerObservation = new HeaderObservation(header.acquiredAt(), platform.nanoTime());
        }
        if (hasElapsed(gracePeriodMillis, headerObservation.observedAtNanos())) {
            return false;
        }
        logWaitOnce(
                gracePeriodMillis,
                "the store is new or lost its data, and running holders may not have recreated their records yet");
        return true;
    }

    /** Whether {@link #selectWorker} has found a held worker, so that probing has already failed. */
    boolean hasObservedHolders() {
        return !firstObservations.isEmpty();
    }

    /** Whether this worker is free, and no other candidate could be a better one. */
    boolean hasNoPenalty(int worker, @Nullable LeaseRecord record, ClockSample now) {
        return computePenalty(worker, record, now) == 0 && !discoverOtherHolder(worker, now);
    }

    /**
     * Selects a random worker among the free candidates with the lowest penalty.
     *
     * @param latestIdMillis the latest time that a current id is expected to have
     * @return empty if the caller should read the records again later
     * @throws NoIdAvailableException once the holder of every candidate has been observed to renew
     */
    OptionalInt selectWorker(Map<Integer, LeaseRecord> records, ClockSample now, long latestIdMillis) {
        long maxCeiling = Math.min(
                latestIdMillis + config.maxDriftMillis() + config.leaseMillis(), config.getLastLayoutMillis() - 1);
        int farAheadCount = 0;
        List<Integer> bestWorkers = new ArrayList<>();
        int lowestPenalty = Integer.MAX_VALUE;
        boolean allHoldersAlive = true;
        int endCandidate = config.firstCandidate() + config.candidateCount();
        for (int worker = config.firstCandidate(); worker < endCandidate; worker++) {
            LeaseRecord record = records.get(worker);
            // Ids would stay far ahead of the clock, so only a request for a fixed worker accepts such a ceiling.
            if (record != null && !config.fixed() && record.ceiling() > maxCeiling) {
                farAheadCount++;
                continue;
            }
            if (record != null && !isFree(record, now)) {
                allHoldersAlive &= isHolderAlive(record);
                continue;
            }
            int penalty = computePenalty(worker, record, now);
            if (penalty < lowestPenalty) {
                lowestPenalty = penalty;
                bestWorkers.clear();
            }
            if (penalty == lowestPenalty) {
                bestWorkers.add(worker);
            }
        }
        if (!bestWorkers.isEmpty()) {
            int worker = bestWorkers.get(platform.nextRandomInt(bestWorkers.size()));
            return discoverOtherHolder(worker, now)
                    ? selectWorker(records, now, latestIdMillis)
                    : OptionalInt.of(worker);
        }
        LeaseRecord first = Objects.requireNonNull(records.get(config.firstCandidate()));
        if (allHoldersAlive) {
            throw config.fixed() ? newFixedWorkerHeldException(first) : newPoolExhaustedException(farAheadCount);
        }
        logWaitOnce(
                config.leaseMillis(),
                config.fixed()
                        ? "worker " + first.worker() + " was not released by " + LeaseRepository.describeHolder(first)
                        : "all " + config.candidateCount() + " workers are held, and a holder may have crashed");
        return OptionalInt.empty();
    }

    /** A request for a fixed worker ignores expiry by the wall clock, and relies only on the token. */
    private boolean isFree(LeaseRecord record, ClockSample now) {
        boolean expired = config.hasExpired(record, now.storeMillis());
        return record.isReleased() || (expired && !config.fixed()) || isTokenUnchangedFor(config.leaseMillis(), record);
    }

    private int computePenalty(int worker, @Nullable LeaseRecord record, ClockSample now) {
        int penalty = heldInOtherNamespace.getOrDefault(worker, false) ? OTHER_NAMESPACE_PENALTY : 0;
        if (record != null) {
            penalty += record.isReleased() ? 0 : UNRELEASED_PENALTY;
            penalty += record.ceiling() >= now.localMillis() ? FUTURE_CEILING_PENALTY : 0;
            penalty += record.fixed() ? FIXED_PENALTY : 0;
        }
        return penalty;
    }

    /** Looks a worker up in the other namespaces, at most once. Returns true if that raised its penalty. */
    private boolean discoverOtherHolder(int worker, ClockSample now) {
        if (config.fixed()
                || heldInOtherNamespace.containsKey(worker)
                || heldInOtherNamespace.size() >= MAX_OTHER_NAMESPACE_LOOKUPS) {
            return false;
        }
        boolean held = repository.readOtherNamespaces(worker).stream()
                .anyMatch(other -> other.isReleased()
                        ? other.ceiling() >= now.localMillis()
                        : !config.hasExpired(other, now.storeMillis()));
        heldInOtherNamespace.put(worker, held);
        return held;
    }

    boolean isHolderAlive(LeaseRecord record) {
        return !record.isReleased() && hasTokenChanged(record);
    }

    private boolean isTokenUnchangedFor(long millis, LeaseRecord record) {
        return !hasTokenChanged(record)
                && hasElapsed(millis, getFirstObservation(record).observedAtNanos());
    }

    private boolean hasElapsed(long millis, long startNanos) {
        return platform.nanoTime() - startNanos >= TimeUnit.MILLISECONDS.toNanos(millis);
    }

    private boolean hasTokenChanged(LeaseRecord record) {
        return !getFirstObservation(record).token().equals(record.token());
    }

    private TokenObservation getFirstObservation(LeaseRecord record) {
        return firstObservations.computeIfAbsent(
                record.worker(), _ -> new TokenObservation(record.token(), platform.nanoTime()));
    }

    private void logWaitOnce(long maxWaitMillis, String reason) {
        if (!waitLogged) {
            waitLogged = true;
            LOG.log(Level.INFO, "Waiting up to " + maxWaitMillis + " ms for a worker: " + reason + ".");
        }
    }

    private NoIdAvailableException newFixedWorkerHeldException(LeaseRecord record) {
        return new NoIdAvailableException(
                "Worker " + record.worker() + " of namespace '" + config.namespace() + "' is held by "
                        + LeaseRepository.describeHolder(record) + ", which acquired it at "
                        + Instant.ofEpochMilli(record.acquiredAt()) + " and is alive.",
                "Unset IDGEN_WORKER_ID and IDGEN_WORKER_PODNAME to lease a free worker (a Deployment with a fixed worker"
                        + " cannot roll out an update), or give each StatefulSet its own idgen.worker.offset.");
    }

    private NoIdAvailableException newPoolExhaustedException(int farAheadCount) {
        int candidateCount = config.candidateCount();
        return new NoIdAvailableException(
                "No worker is free: all " + candidateCount + " (" + config.firstCandidate() + " to "
                        + (config.firstCandidate() + candidateCount - 1) + ") of namespace '" + config.namespace()
                        + "' have live holders"
                        + (farAheadCount == 0
                                ? "."
                                : ", except " + farAheadCount
                                        + " with a ceiling more than idgen.clock.max-drift ahead of the clock."),
                candidateCount < config.layout().workers()
                        ? "Run fewer generators in this datacenter, or unset idgen.datacenter.id to lease from all "
                                + config.layout().workers() + " workers."
                        : "Share one generator in each process, run fewer, or move to a layout with more worker bits.");
    }
}
