package dev.idgen.internal.worker;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.time.Instant;
import java.util.Collection;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Claims workers for a database's {@code idgen_next_id()} in a generator's own store. The record's ceiling is the
 * layout's end, so no generator can issue an id with that worker afterwards.
 */
public final class DatabaseWorkers {
    /** Generators that start together write the same claim, and all but one read it back. */
    private static final int MAX_ATTEMPTS = 3;

    private final @Nullable LeaseStore store;
    private final LeaseConfig config;
    private final LongSupplier localMillis;
    private final Queue<Integer> unclaimedWorkers = new ConcurrentLinkedQueue<>();

    public DatabaseWorkers(@Nullable LeaseStore store, LeaseConfig config, LongSupplier localMillis) {
        this.store = store;
        this.config = config;
        this.localMillis = localMillis;
    }

    /** Registers workers for {@link #claimAll}, without any I/O. */
    public void addWorkers(Collection<Integer> workers) {
        for (int worker : workers) {
            WorkerPool.of(config.layout(), null)
                    .requireInRange(worker, " of the database", "Pass a worker in that range.");
            if (config.fixed()
                    && worker >= config.firstCandidate()
                    && worker < config.firstCandidate() + config.workerCount()) {
                throw newConflictException(worker, "it is this generator's fixed worker");
            }
        }
        unclaimedWorkers.addAll(workers);
    }

    /** Wraps a generator's acquisition executor. */
    public Executor claimBeforeAcquisitions(Executor executor) {
        return acquisition -> executor.execute(() -> {
            claimAll();
            acquisition.run();
        });
    }

    /** A worker stays registered until its claim succeeds, so a failure also fails the next acquisition. */
    public void claimAll() {
        for (Integer worker; store != null && (worker = unclaimedWorkers.peek()) != null; ) {
            claimWorker(store, worker);
            unclaimedWorkers.remove(worker);
        }
    }

    private void claimWorker(LeaseStore leaseStore, int worker) {
        for (int attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
            LeaseRecord previous = leaseStore.read(config.namespace(), worker);
            if (previous != null && previous.owner().equals(LeaseRecord.DATABASE_OWNER)) {
                return;
            }
            long now = leaseStore.currentTimeMillis().orElseGet(localMillis);
            if (previous != null && previous.ceiling() >= now + leaseStore.timeStepMillis()) {
                throw newConflictException(
                        worker, previous.host() + " has leased it until " + Instant.ofEpochMilli(previous.ceiling()));
            }
            LeaseRecord claim = new LeaseRecord(
                    config.namespace(),
                    worker,
                    Platform.SYSTEM.newToken(),
                    LeaseRecord.DATABASE_OWNER,
                    previous == null ? 0 : previous.ceiling(),
                    config.layout().end().toEpochMilli(),
                    false,
                    config.layout().toString(),
                    LeaseRecord.DATABASE_OWNER,
                    "idgen_next_id()",
                    now,
                    now);
            if (leaseStore.compareAndSet(previous == null ? null : previous.token(), claim)) {
                return;
            }
        }
        throw new StoreFailureException(
                "The lease store rejected the claim of worker " + worker + " for the database.",
                "Check that the store is writable.");
    }

    private InvalidConfigurationException newConflictException(int worker, String reason) {
        return new InvalidConfigurationException(
                "The database's idgen_next_id() uses worker " + worker + " of namespace '" + config.namespace()
                        + "', but " + reason + ". Their ids could collide.",
                "Give the database an unused worker with idgen-migrate sql-ids --worker N.");
    }
}
