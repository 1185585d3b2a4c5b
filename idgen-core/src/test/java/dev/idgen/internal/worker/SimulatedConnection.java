package dev.idgen.internal.worker;

import dev.idgen.IdGenException;
import dev.idgen.internal.store.Incarnation;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** The network between one node of a {@link Simulation} and the store. */
final class SimulatedConnection implements LeaseStore {
    private final Simulation simulation;
    private final LeaseStore store;
    private final Mutation mutation;
    private Map<String, String> lastIncarnation = Map.of();
    private boolean lastCallWasClaim;

    boolean disconnected;

    SimulatedConnection(Simulation simulation, LeaseStore store, Mutation mutation) {
        this.simulation = simulation;
        this.store = store;
        this.mutation = mutation;
    }

    private <T> T callWithFaults(Supplier<T> operation) {
        simulation.maybePreemptCaller(25);
        maybeFail();
        T result = operation.get();
        simulation.maybePreemptCaller(25);
        maybeFail();
        return result;
    }

    private void maybeFail() {
        if (simulation.shouldInjectFault(disconnected ? 1 : 40)) {
            throw new IdGenException("The connection was reset.", "Try again.");
        }
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        return callWithFaults(() -> store.readAll(namespace).stream()
                .map(record -> mutation.filterRead(record, store))
                .toList());
    }

    @Override
    public LeaseRecord read(String namespace, int worker) {
        lastCallWasClaim &= worker != LeaseRecord.HEADER;
        return callWithFaults(() -> mutation.filterRead(store.read(namespace, worker), store));
    }

    @Override
    public boolean compareAndSet(String expectedToken, LeaseRecord record) {
        LeaseRecord stored = store.read(record.namespace(), record.worker());
        boolean isHeader = record.worker() == LeaseRecord.HEADER;
        lastCallWasClaim = !isHeader && (stored == null || !stored.owner().equals(record.owner()));
        if (mutation == Mutation.NO_HOLDER_FENCE
                && isHeader
                && stored != null
                && Incarnation.fromHeader(stored).matches(Incarnation.fromHeader(record))) {
            return true;
        }
        if (simulation.shouldInjectFault(12)) {
            simulation.delayWrite(() -> store.compareAndSet(expectedToken, record));
            throw new IdGenException("The write timed out.", "It may still be applied.");
        }
        // A client that retries by itself reports a conflict with its own first attempt.
        boolean retried = simulation.shouldInjectFault(20);
        return callWithFaults(() -> store.compareAndSet(expectedToken, record) && !retried);
    }

    @Override
    public Map<String, String> readIncarnation() {
        if (!simulation.losesWrites || mutation == Mutation.NO_INCARNATION) {
            return Map.of();
        }
        if (mutation != Mutation.NO_CHECK_AFTER_CLAIM || !lastCallWasClaim) {
            lastIncarnation = callWithFaults(store::readIncarnation);
        }
        return lastIncarnation;
    }

    @Override
    public boolean wasEmptied() {
        return mutation != Mutation.NO_EMPTIED_CHECK && callWithFaults(store::wasEmptied);
    }

    @Override
    public boolean isInProcess() {
        return !simulation.losesWrites;
    }

    @Override
    public OptionalLong currentTimeMillis() {
        return simulation.storeReportsTime ? callWithFaults(store::currentTimeMillis) : OptionalLong.empty();
    }
}
