package dev.idgen;

import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.allocation.Issuer;
import dev.idgen.internal.allocation.RangeAdvancer;
import dev.idgen.internal.allocation.RangeSource;
import dev.idgen.internal.store.Namespaces;
import dev.idgen.internal.store.TimeLimitedStore;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.internal.util.Platform;
import dev.idgen.internal.worker.DatabaseWorkers;
import dev.idgen.internal.worker.FenceMonitor;
import dev.idgen.internal.worker.FleetInspector;
import dev.idgen.internal.worker.LeaseConfig;
import dev.idgen.internal.worker.LeaseOptions;
import dev.idgen.internal.worker.LeaseStatistics;
import dev.idgen.internal.worker.LeaseThread;
import dev.idgen.internal.worker.StatusReporter;
import dev.idgen.internal.worker.UnleasedWorker;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Issues Snowflake ids with a worker number that it leases from a store.
 *
 * {@snippet :
 * try (SnowflakeGenerator generator = SnowflakeGenerator.builder().store(new JdbcLeaseStore(dataSource)).build()) {
 *     long id = generator.nextId();
 * }
 * }
 *
 * <p>Generators that share a store and a namespace never issue the same id, regardless of clock changes, pauses, crashes
 * and network partitions. One generator's ids strictly increase. Build one per process and share it between threads.
 */
public final class SnowflakeGenerator implements ManagedGenerator {

    private final LeaseConfig config;
    private final IdClock clock;
    private final Issuer issuer;
    private final RangeAdvancer advancer;
    private final Duration maxObservedLead;
    private final LongPredicate isExplainedByFence;
    private final @Nullable LeaseStore store;
    private final DatabaseWorkers databaseWorkers;
    private final LeaseStatistics statistics = new LeaseStatistics();
    private volatile boolean closed;

    private SnowflakeGenerator(Builder builder, LeaseConfig config) {
        LayoutMath layoutMath = config.layoutMath();
        this.config = config;
        this.clock = new IdClock(builder.clock, layoutMath, builder.maxClockRegression);
        this.store = builder.store == null ? null : new TimeLimitedStore(builder.store, builder.ownsStore);
        this.databaseWorkers = new DatabaseWorkers(store, config, clock::readUnixMillis);
        Executor acquisitionExecutor = databaseWorkers.claimBeforeAcquisitions(builder.acquisitionExecutor);
        this.issuer = new Issuer(layoutMath, clock, Platform.SYSTEM, acquisitionExecutor, this::createRangeSource);
        this.advancer = new RangeAdvancer(issuer, clock, layoutMath, store != null && !store.canForget());
        this.maxObservedLead = builder.maxObservedLead;
        this.isExplainedByFence =
                store == null ? _ -> false : new FenceMonitor(store, config.namespace(), clock)::explainsLead;
    }

    private RangeSource createRangeSource(Issuer issuer) {
        return store == null
                ? new UnleasedWorker(issuer, clock, config)
                : new LeaseThread(issuer, store, config, clock, statistics);
    }

    /** Returns a builder, which needs a {@link Builder#store store}, a {@link Builder#workerId fixed worker} or both. */
    public static Builder builder() {
        return new Builder();
    }

    @Override
    public long nextId() {
        return issuer.nextId();
    }

    @Override
    public long[] nextIds(int count) {
        return issuer.nextIds(count);
    }

    /**
     * A non-blocking {@link #nextId()} for event loops. The result is empty if the call would have to wait for the
     * clock, a renewal or an acquisition.
     *
     * @throws NoIdAvailableException if no id can be issued safely, or the generator is closed
     */
    public OptionalLong tryNextId() {
        OptionalLong id = issuer.tryNextId();
        if (id.isEmpty() && closed) {
            throw DaemonThreads.newClosedException();
        }
        return id;
    }

    /**
     * Returns an id that contains a tenant or region number. Ids increase within each tenant. {@link #nextId()} uses
     * tenant 0.
     *
     * @throws IllegalArgumentException if {@code tenant} does not fit in the layout's tenant bits
     */
    public long nextId(int tenant) {
        return config.layout().withTenant(nextId(), tenant);
    }

    /**
     * Reserves ids for a bulk import in constant time and memory. They are greater than every earlier id and less than
     * every later one. A large block therefore puts this generator's id time ahead of the clock, by one second for
     * every {@link IdLayout#idsPerSecond} ids per worker. The call may wait up to 10 seconds for a renewal.
     *
     * @throws IllegalArgumentException unless {@code count} is 1 to {@value IdBlock#MAX_SIZE}
     * @throws InvalidConfigurationException if there is no store, or the store {@link LeaseStore#canForget can lose data}
     * @throws NoIdAvailableException if the lease cannot be extended over the block, or id time would be more than
     *     {@link Builder#maxClockDrift} ahead of the clock
     */
    public IdBlock reserve(long count) {
        return advancer.reserveBlock(count, Duration.ofMillis(config.maxDriftMillis()));
    }

    /**
     * Makes every later id greater than {@code id}, which another node with the same layout issued. Without a durable
     * store, the call waits until the clock reaches the time of that id.
     *
     * @throws IllegalArgumentException if {@code id} is invalid in this layout, or more than {@link
     *     Builder#maxObservedLead} ahead of the clock. After the store has lost writes, the namespace's ids can be minutes
     *     ahead, and that lead is accepted in addition
     * @throws NoIdAvailableException if neither the lease nor the clock reaches the time of {@code id}, or the thread is
     *     interrupted while it waits
     */
    public void observe(long id) {
        advancer.advancePastId(id, maxObservedLead, isExplainedByFence);
    }

    @Override
    public IdLayout layout() {
        return config.layout();
    }

    /**
     * Acquires a worker now, unless one is held. If no candidate has been released, the call waits up to one lease.
     *
     * @throws NoIdAvailableException if no worker is free, the clock is unusable, the generator is closed or the thread is interrupted
     * @throws StoreFailureException if the store fails
     * @throws InvalidConfigurationException if the namespace has another layout
     */
    @Override
    public void acquire() {
        issuer.acquire();
    }

    @Override
    public void suspend() {
        issuer.getSource().suspend();
    }

    @Override
    public void close() {
        closed = true;
        issuer.getSource().close();
    }

    /** Returns the generator's state and counters. It performs no I/O. */
    public GeneratorStatus status() {
        return StatusReporter.createStatus(issuer, clock, config, store == null ? null : statistics, closed);
    }

    /**
     * Reads the namespace's lease records from the store, sorted by worker. The list is empty without a store.
     *
     * @throws StoreFailureException if the store fails
     */
    public List<LeaseRecord> leases() {
        return store == null ? List.of() : FleetInspector.readLeases(store, config.namespace());
    }

    /**
     * Reads the same records as {@link #leases}, with the standing of each and the number of free workers.
     *
     * @throws StoreFailureException if the store fails
     */
    public Fleet fleet() {
        long localMillis = clock.readUnixMillis();
        long storeMillis =
                store == null ? localMillis : store.currentTimeMillis().orElse(localMillis);
        return FleetInspector.createFleet(leases(), config, storeMillis);
    }

    /**
     * Records in the store that a database's {@code idgen_next_id()} uses these workers, so that no generator ever does.
     * idgen-hibernate calls this at start-up. A generator that holds no worker yet does it before it acquires one.
     *
     * @throws InvalidConfigurationException if one of them is this generator's fixed worker, or another generator holds it
     */
    public void excludeDatabaseWorkers(List<Integer> workers) {
        databaseWorkers.addWorkers(workers);
        List<Integer> heldWorkers = status().workers();
        if (heldWorkers.stream().anyMatch(workers::contains)) {
            suspend();
            acquire();
        } else if (!heldWorkers.isEmpty()) {
            databaseWorkers.claimAll();
        }
    }

    /**
     * Collects a generator's settings. A method throws {@link InvalidConfigurationException} for a value outside its
     * range, and {@link #build} checks the settings against each other.
     */
    public static final class Builder {
        private static final Duration MAX_CLOCK_TOLERANCE = Duration.ofDays(365_000);
        private static final int MAX_WORKER_COUNT = 64;

        private IdLayout layout = IdLayout.DEFAULT;
        private InstantSource clock = InstantSource.system();
        private @Nullable LeaseStore store;
        private boolean ownsStore;
        private @Nullable String namespace;
        private @Nullable Integer workerId;
        private @Nullable Integer datacenterId;
        private @Nullable Duration leaseDuration;
        private @Nullable Duration maxClockRegression;
        private Duration maxClockDrift = Duration.ofHours(1);
        private Duration maxObservedLead = Duration.ofMinutes(1);
        private int workerCount = 1;
        private boolean acquireOnFirstUse;
        private Executor acquisitionExecutor = Runnable::run;

        private Builder() {}

        /** The store that workers are leased from. The generator closes it only if {@link #managedBy} is called. */
        public Builder store(LeaseStore store) {
            this.store = Objects.requireNonNull(store);
            return this;
        }

        /**
         * For frameworks: the generator closes its store, and passes each acquisition that a caller starts to {@code
         * acquisitionExecutor}, which must run it on the caller's thread.
         */
        public Builder managedBy(Executor acquisitionExecutor) {
            this.acquisitionExecutor = Objects.requireNonNull(acquisitionExecutor);
            this.ownsStore = true;
            return this;
        }

        /** Ids are unique among the generators of one namespace. The default is {@code default}. Case is ignored. */
        public Builder namespace(String namespace) {
            this.namespace = Namespaces.normalize(namespace);
            return this;
        }

        /** All generators of a namespace must have the same layout. The default is {@link IdLayout#DEFAULT}. */
        public Builder layout(IdLayout layout) {
            this.layout = Objects.requireNonNull(layout);
            return this;
        }

        /** Acquires exactly this worker, numbered within the datacenter if one is set. The default is any free worker. */
        public Builder workerId(int workerId) {
            this.workerId = workerId;
            return this;
        }

        /**
         * Leases 1 to 64 workers, which multiplies the number of ids per tick. With a {@link #workerId}, they are the
         * {@code count} consecutive workers that start at {@code workerId * count}.
         */
        public Builder workerCount(int count) {
            if (count < 1 || count > MAX_WORKER_COUNT) {
                throw new InvalidConfigurationException(
                        "idgen.worker.count is " + count + ".", "Set it to 1 to " + MAX_WORKER_COUNT + ".");
            }
            this.workerCount = count;
            return this;
        }

        /** Acquires only workers of this datacenter. */
        public Builder datacenterId(int datacenterId) {
            this.datacenterId = datacenterId;
            return this;
        }

        /**
         * How far ahead each renewal extends the lease, from 100 ms to one day. The default is 5 minutes. It is 1 minute
         * with a {@link #datacenterId}, and 20 seconds with a {@link #workerId} or a store that can lose data.
         */
        public Builder leaseDuration(Duration duration) {
            this.leaseDuration = LeaseOptions.requireInRange(
                    "idgen.lease.duration", duration, Duration.ofMillis(100), LeaseOptions.MAX_LEASE);
            return this;
        }

        /** The wall clock. The default is the system clock. */
        public Builder clock(InstantSource clock) {
            this.clock = Objects.requireNonNull(clock);
            return this;
        }

        /** Calls fail while the clock is more than this behind an earlier reading. By default there is no limit. */
        public Builder maxClockRegression(Duration regression) {
            this.maxClockRegression = LeaseOptions.requireInRange(
                    "idgen.clock.max-regression", regression, Duration.ZERO, MAX_CLOCK_TOLERANCE);
            return this;
        }

        /** Acquisitions and renewals fail while the clock is more than this ahead of the store's. The default is an hour. */
        public Builder maxClockDrift(Duration drift) {
            this.maxClockDrift = LeaseOptions.requireInRange(
                    "idgen.clock.max-drift", drift, Duration.ofMillis(1), MAX_CLOCK_TOLERANCE);
            return this;
        }

        /** How far ahead of the clock an id may be for {@link SnowflakeGenerator#observe}. The default is a minute. */
        public Builder maxObservedLead(Duration lead) {
            this.maxObservedLead = LeaseOptions.requireInRange(
                    "idgen.clock.max-observed-lead", lead, Duration.ZERO, Duration.ofDays(1));
            return this;
        }

        /** Makes {@link #build} perform no I/O. The first id, or {@link SnowflakeGenerator#acquire}, acquires the worker. */
        public Builder acquireOnFirstUse() {
            this.acquireOnFirstUse = true;
            return this;
        }

        /**
         * Builds the generator and {@linkplain SnowflakeGenerator#acquire acquires} its worker.
         *
         * @throws InvalidConfigurationException if the settings contradict each other or the namespace's layout
         * @throws StoreFailureException if the store fails
         * @throws NoIdAvailableException if no worker is free or the clock is unusable
         */
        public SnowflakeGenerator build() {
            LeaseOptions options = new LeaseOptions(
                    store, namespace, datacenterId, workerId, workerCount, leaseDuration, maxClockDrift);
            SnowflakeGenerator generator = null;
            try {
                generator = new SnowflakeGenerator(this, options.resolve(layout, layout.getMath()));
                if (!acquireOnFirstUse) {
                    generator.acquire();
                }
                return generator;
            } catch (RuntimeException | Error e) {
                if (generator != null) {
                    generator.close();
                } else if (ownsStore && store != null) {
                    store.close();
                }
                throw e;
            }
        }
    }
}
