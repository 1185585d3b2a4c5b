package dev.idgen.internal.worker;

import dev.idgen.IdLayout;
import dev.idgen.Layouts;
import dev.idgen.internal.allocation.Range;
import dev.idgen.internal.store.Incarnation;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.RestorableStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.BooleanSupplier;

/**
 * A deterministic simulation of several nodes, which runs the real issuer and lease classes on one thread from a seed.
 *
 * <p>Wherever a node reads a clock, waits or calls the store, it can be preempted while time passes and other events
 * run, including events on the same node. That models pauses and concurrent callers. The other faults are clock steps,
 * failed writes, delayed writes, lost responses, disconnections and crashes. Optionally the store also loses writes that
 * it has acknowledged, within the limits that docs/guarantees.md states.
 */
final class Simulation {
    static final long NANOS_PER_MILLI = 1_000_000;
    static final int LEASE_MILLIS = 100;
    private static final int MAX_PREEMPTION_DEPTH = 3;
    private static final int MAX_LOSSES = 6;

    final SplittableRandom random;
    final Mutation mutation;
    final IdLayout layout;
    final LayoutMath layoutMath;
    final RestorableStore store = new RestorableStore(this::getRealTimeMillis);
    final List<SimulatedNode> nodes = new ArrayList<>();
    private final List<Runnable> delayedWrites = new ArrayList<>();
    final Map<Range, Long> floorByRange = new LinkedHashMap<>();
    long nowNanos;
    private int preemptionDepth;
    private boolean faultsEnabled = true;
    private Map<String, LeaseRecord> backup;

    final boolean losesWrites;
    final boolean storeReportsTime;
    final Set<Long> issuedIds = new HashSet<>();
    int takeoverCount;
    int exhaustedReserveCount;
    int appliedDelayedWriteCount;
    int lossCount;

    Simulation(long seed, Mutation mutation, boolean losesWrites) {
        this.losesWrites = losesWrites;
        this.random = new SplittableRandom(seed);
        this.mutation = mutation;
        // Four ids per tick, always starting at sequence 0, so two holders that use the same tick issue the same id.
        this.layout = IdLayout.of(IdLayout.DEFAULT.epoch(), 0, 11, 2).toBuilder()
                .timeBits(41)
                .tick(Duration.ofMillis(random.nextInt(4) == 0 ? 3 : 1))
                .build();
        this.layoutMath = Layouts.getMath(layout);
        this.storeReportsTime = losesWrites || random.nextBoolean();
    }

    /** Throws an AssertionError on a duplicate, overlapping ranges, an id out of order, or a fleet that does not recover. */
    Simulation runEvents(int eventCount) {
        for (int i = 2 + random.nextInt(5); i > 0; i--) {
            nodes.add(new SimulatedNode(this, random.nextInt(4) == 0));
        }
        for (int i = 0; i < eventCount; i++) {
            runRandomEvent();
        }
        verifyDisjointRanges();
        verifyRecovery();
        if (lossCount == 0 && NamespaceHeader.isFence(store.read("default", LeaseRecord.HEADER))) {
            throw new AssertionError("A fence was written although the store lost nothing");
        }
        return this;
    }

    private void runRandomEvent() {
        nowNanos += random.nextLong(2 * NANOS_PER_MILLI);
        SimulatedNode node = nodes.get(random.nextInt(nodes.size()));
        if (losesWrites && random.nextInt(60) == 0) {
            runStoreEvent(node);
        }
        int percentile = random.nextInt(100);
        if (percentile < 2) {
            node.tryReserveOrObserve();
        } else if (percentile < 50) {
            node.tryIssueIds(percentile < 40 ? 1 : 1 + random.nextInt(percentile == 49 ? 200 : 12));
        } else if (percentile < 75) {
            node.tryRunCycle();
        } else if (percentile < 80) {
            nowNanos += random.nextLong(2 * LEASE_MILLIS * NANOS_PER_MILLI);
        } else if (percentile < 86) {
            node.clockOffsetMillis = random.nextInt(-3 * LEASE_MILLIS, 3 * LEASE_MILLIS);
        } else if (percentile < 90) {
            node.connection.disconnected = !node.connection.disconnected;
        } else if (percentile < 93) {
            node.suspend();
        } else if (percentile < 96) {
            // Replaces the node. Its calls in progress continue, like those of a process that only appears to be dead.
            nodes.set(nodes.indexOf(node), new SimulatedNode(this, node.fixed));
        } else if (!delayedWrites.isEmpty()) {
            delayedWrites.remove(random.nextInt(delayedWrites.size())).run();
        }
    }

    /** A loss that also removes the fence of an earlier loss is outside the guarantee, so none is injected. */
    private void runStoreEvent(SimulatedNode node) {
        LeaseRecord header = store.read("default", LeaseRecord.HEADER);
        int eventType = random.nextInt(8);
        if (backup == null) {
            boolean isFenced =
                    header != null && Incarnation.fromHeader(header).matches(new Incarnation(store.readIncarnation()));
            backup = header != null && (lossCount == 0 || isFenced) ? store.createBackup() : null;
            return;
        }
        if (lossCount == 0 && eventType == 0) {
            store.truncate();
        } else if (lossCount == 0 && eventType <= 2 && preemptionDepth == 0) {
            restoreSnapshot(node);
        } else if (lossCount == 0 && eventType == 3 && preemptionDepth == 0) {
            dropTable();
        } else if (lossCount < MAX_LOSSES && eventType >= 6) {
            store.failOverTo(backup);
        } else {
            return;
        }
        lossCount++;
        backup = null;
    }

    /** A snapshot keeps the incarnation, so the guarantee holds only if a holder renews before anything else happens. */
    private void restoreSnapshot(SimulatedNode holder) {
        faultsEnabled = false;
        holder.clockOffsetMillis = 0;
        long renewalCount = holder.countRenewals();
        holder.tryRunCycle();
        if (holder.countRenewals() > renewalCount) {
            store.restoreBackup(backup);
            holder.tryRunCycle();
        }
        faultsEnabled = true;
    }

    /** A dropped table leaves no evidence, so the guarantee holds only if all nodes have stopped, with no id in the future. */
    private void dropTable() {
        nodes.replaceAll(node -> new SimulatedNode(this, node.fixed));
        delayedWrites.clear();
        for (long id : issuedIds) {
            long leadMillis = layout.decode(id).time().plus(layout.tick()).toEpochMilli() - getRealTimeMillis();
            nowNanos += Math.max(0, leadMillis) * NANOS_PER_MILLI;
        }
        store.clear();
        nodes.forEach(node -> node.clockOffsetMillis = -random.nextInt(5 * LEASE_MILLIS));
    }

    boolean shouldInjectFault(int inverseProbability) {
        return faultsEnabled && random.nextInt(inverseProbability) == 0;
    }

    void delayWrite(BooleanSupplier write) {
        delayedWrites.add(() -> appliedDelayedWriteCount += write.getAsBoolean() ? 1 : 0);
    }

    void maybePreemptCaller(int inverseProbability) {
        if (preemptionDepth < MAX_PREEMPTION_DEPTH && shouldInjectFault(inverseProbability)) {
            preemptionDepth++;
            for (int i = random.nextInt(12); i >= 0; i--) {
                runRandomEvent();
            }
            preemptionDepth--;
        }
    }

    /** Two holders that pass through the same tick of a worker issue the same id if both are called during it. */
    private void verifyDisjointRanges() {
        floorByRange.forEach((range, floor) -> floorByRange.forEach((other, otherFloor) -> {
            if (!range.equals(other)
                    && Math.max(floor, otherFloor) < Math.min(range.getLastTick(), other.getLastTick())
                    && !Collections.disjoint(range.getWorkers(), other.getWorkers())) {
                throw new AssertionError("Overlapping ranges of workers " + range.getWorkers());
            }
        }));
    }

    /** Once the faults end, any one survivor must issue again without a restart. */
    private void verifyRecovery() {
        faultsEnabled = false;
        SimulatedNode survivor = nodes.get(0);
        survivor.connection.disconnected = false;
        survivor.clockOffsetMillis = 0;
        // Every ceiling may be more than the maximum drift ahead, which makes a worker unavailable until then.
        nowNanos += 3000 * NANOS_PER_MILLI;
        for (int i = 0; i < LEASE_MILLIS; i++) {
            nowNanos += 3 * NANOS_PER_MILLI;
            survivor.tryRunCycle();
        }
        survivor.issueIds(20);
    }

    long getRealTimeMillis() {
        return layoutMath.epochMillis() + 1_000_000 + nowNanos / NANOS_PER_MILLI;
    }
}
