package dev.idgen.internal.worker;

import static dev.idgen.internal.worker.Simulation.LEASE_MILLIS;
import static dev.idgen.internal.worker.Simulation.NANOS_PER_MILLI;

import dev.idgen.IdGenException;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.allocation.Issuer;
import dev.idgen.internal.allocation.Range;
import dev.idgen.internal.allocation.RangeAdvancer;
import dev.idgen.internal.allocation.RangeBounds;
import dev.idgen.internal.allocation.RangeSource;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseRecord;
import java.time.Duration;
import java.time.Instant;
import java.util.SplittableRandom;

/** One generator of a {@link Simulation}, with its own clock and its own connection to the store. */
final class SimulatedNode extends Platform implements RangeSource {
    private static final int POOL_SIZE = 4;

    private final Simulation simulation;
    private final SplittableRandom random;

    final boolean fixed;
    final Issuer issuer;
    final RangeAdvancer advancer;
    final LeaseConfig config;
    final LeaseKeeper keeper;
    final SimulatedConnection connection;
    final LeaseStatistics statistics = new LeaseStatistics();
    long clockOffsetMillis;
    /** A cycle or a release is in progress further up the call stack. */
    boolean leaseThreadBusy;

    boolean renewalRequested;
    boolean releaseQueued;
    long highestReturnedId = -1;

    SimulatedNode(Simulation simulation, boolean fixed) {
        this.simulation = simulation;
        this.random = simulation.random;
        this.connection = new SimulatedConnection(simulation, simulation.store, simulation.mutation);
        this.clockOffsetMillis = random.nextInt(-LEASE_MILLIS, LEASE_MILLIS);
        this.fixed = fixed;
        int count = random.nextInt(4) == 0 ? 2 + random.nextInt(2) : 1;
        config = new LeaseConfig(
                simulation.layout,
                simulation.layoutMath,
                "default",
                new WorkerPool("the simulation", 0, POOL_SIZE),
                0,
                fixed ? count : POOL_SIZE,
                fixed,
                count,
                LEASE_MILLIS,
                2 * LEASE_MILLIS);
        IdClock clock = new IdClock(this::readClock, simulation.layoutMath, null);
        issuer = new Issuer(simulation.layoutMath, clock, this, Runnable::run, _ -> this);
        advancer = new RangeAdvancer(issuer, clock, simulation.layoutMath, true);
        LeaseRepository repository = new LeaseRepository(connection, config, clock, this) {
            @Override
            boolean hasLeaseElapsed(LeaseRecord record, ClockSample sample) {
                return simulation.mutation != Mutation.NO_EXPIRY_CHECK && super.hasLeaseElapsed(record, sample);
            }
        };
        keeper = new LeaseKeeper(issuer, connection, repository, config, clock, this, statistics);
    }

    long countRenewals() {
        return statistics.createSnapshot(config, simulation.nowNanos).renewals();
    }

    private Instant readClock() {
        Instant now = Instant.ofEpochMilli(simulation.getRealTimeMillis() + clockOffsetMillis);
        simulation.maybePreemptCaller(30);
        return now;
    }

    void tryIssueIds(int count) {
        try {
            issueIds(count);
        } catch (IdGenException e) {
            simulation.exhaustedReserveCount += e.getMessage().contains("reserve") ? 1 : 0;
        }
    }

    /** Reserves a block, or observes another node's id, which all later ids must then exceed. */
    void tryReserveOrObserve() {
        long observedId = simulation.nodes.get(random.nextInt(simulation.nodes.size())).highestReturnedId;
        try {
            if (observedId < 0 || random.nextBoolean()) {
                verifyIds(
                        highestReturnedId,
                        advancer.reserveBlock(1 + random.nextInt(500), Duration.ofSeconds(1)).stream()
                                .toArray());
            } else {
                advancer.advancePastId(observedId, Duration.ofDays(1), _ -> false);
                highestReturnedId = Math.max(highestReturnedId, observedId);
            }
        } catch (IdGenException _) {
            // The lease does not reach that far.
        }
    }

    void issueIds(int count) {
        verifyIds(highestReturnedId, count == 1 ? new long[] {issuer.nextId()} : issuer.nextIds(count));
    }

    private void verifyIds(long highestIdBeforeCall, long[] returnedIds) {
        long previousId = highestIdBeforeCall;
        for (long id : returnedIds) {
            if (!simulation.issuedIds.add(id)) {
                throw new AssertionError("Duplicate id: " + simulation.layout.decode(id));
            }
            if (id <= previousId) {
                throw new AssertionError("Id out of order: " + simulation.layout.decode(id));
            }
            previousId = id;
        }
        highestReturnedId = Math.max(highestReturnedId, previousId);
    }

    void tryRunCycle() {
        try {
            runCycle();
        } catch (IdGenException _) {
            // The next cycle retries.
        }
    }

    private long runCycle() {
        if (leaseThreadBusy) {
            throw new IdGenException("The lease thread is blocked.", "Retry later.");
        }
        leaseThreadBusy = true;
        renewalRequested = false;
        boolean wasIssuing = !issuer.getRange().isSealed();
        Range rangeBefore = issuer.getRange();
        try {
            long delayMillis = keeper.maintainLeases();
            simulation.takeoverCount += wasIssuing && rangeBefore != issuer.getRange() ? 1 : 0;
            if (simulation.mutation == Mutation.NO_LIMIT_CHECK) {
                issuer.getRange()
                        .updateBounds(
                                RangeBounds.of(simulation.layoutMath.getMaxTick(), simulation.layoutMath.getMaxTick()));
            }
            return delayMillis;
        } finally {
            simulation.floorByRange.computeIfAbsent(issuer.getRange(), Range::getLastTick);
            leaseThreadBusy = false;
            if (releaseQueued) {
                suspend();
            }
        }
    }

    @Override
    public void acquire() {
        while (issuer.getRange().isSealed()) {
            long delayMillis = runCycle();
            if (issuer.getRange().isSealed()) {
                simulation.nowNanos += delayMillis * NANOS_PER_MILLI;
                simulation.maybePreemptCaller(3);
            }
        }
    }

    @Override
    public void requestRenewal() {
        renewalRequested = true;
    }

    @Override
    public RuntimeException getLastFailure() {
        return statistics.getLastFailure();
    }

    @Override
    public void suspend() {
        if (leaseThreadBusy) {
            // As close() does while the lease thread is blocked: seal now, and release afterwards.
            issuer.getRange().seal();
            releaseQueued = true;
            return;
        }
        leaseThreadBusy = true;
        keeper.releaseLeases();
        releaseQueued = false;
        leaseThreadBusy = false;
    }

    @Override
    public void close() {
        suspend();
    }

    @Override
    public long nanoTime() {
        return simulation.nowNanos;
    }

    @Override
    public void parkNanos(long requestedNanos) {
        simulation.nowNanos += random.nextInt(8) == 0 ? 300 * NANOS_PER_MILLI : NANOS_PER_MILLI;
        if (renewalRequested && random.nextBoolean()) {
            tryRunCycle();
        }
        simulation.maybePreemptCaller(20);
    }

    @Override
    public int nextRandomInt(int bound) {
        simulation.maybePreemptCaller(20); // Between the check of the limit and the compare-and-set.
        return random.nextInt(bound);
    }

    @Override
    public String newToken() {
        return Long.toHexString(random.nextLong());
    }
}
