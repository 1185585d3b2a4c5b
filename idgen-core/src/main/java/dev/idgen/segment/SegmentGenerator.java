package dev.idgen.segment;

import dev.idgen.IdGenException;
import dev.idgen.IdGenerator;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.ManagedGenerator;
import dev.idgen.internal.store.Namespaces;
import dev.idgen.internal.store.TimeLimitedStore;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.internal.util.IdArrays;
import dev.idgen.lease.LeaseStore;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Issues small, dense ids from blocks of a counter in a store. Ids do not depend on a clock.
 *
 * <p>Generators that share a store and a namespace never issue the same id, and one generator's ids strictly increase.
 * Ids of different generators are unordered. The next block is fetched in the background once half of the current one
 * is used, and sized to last about half a minute; a longer outage of the store fails calls. A restart leaves a gap.
 *
 * <p>The generator polls the counter, so that it can raise it again after a restore or a failover of the store.
 */
public final class SegmentGenerator implements ManagedGenerator {
    private static final System.Logger LOG = System.getLogger(SegmentGenerator.class.getName());
    private static final long MIN_BLOCK_SIZE = 100;
    private static final long MAX_BLOCK_SIZE = 1L << 30;
    /** A short burst must not leave a huge gap, so a block is at most this many times the previous one. */
    private static final long MAX_GROWTH_FACTOR = 4;

    private static final Duration STARTUP_RETRY_TIMEOUT = Duration.ofSeconds(60);
    private static final Duration RETRY_TIMEOUT = Duration.ofSeconds(10);
    private static final long CLOSE_TIMEOUT_SECONDS = 5;
    private static final double TARGET_BLOCK_DURATION_NANOS = TimeUnit.SECONDS.toNanos(30);

    private final LeaseStore store;
    private final SharedCounter counter;
    private final List<LongSupplier> lowerBounds;
    private final Executor acquisitionExecutor;
    private final ScheduledExecutorService fetcher =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.newFactory("idgen-segments"));
    private volatile Block currentBlock = new Block(0, 0);

    // Guarded by this, which is never held during a store call.
    private @Nullable CompletableFuture<Block> nextBlock;
    /** Null before the first fetch and while suspended. */
    private @Nullable Future<?> pollTask;

    private boolean closed;

    // Accessed only by the fetcher thread.
    private long highestAllocatedId = -1;
    private long blockSize;
    private long lastFetchNanos;
    private boolean lastFetchFailed;
    private boolean lastPollFailed;

    /** A caller owns the id to which it increments {@code last}, unless that exceeds {@code end}. */
    private static final class Block {
        final AtomicLong last;
        final long end;
        /** A caller that gets an id above this starts the prefetch, or retries a failed one. */
        volatile long prefetchThreshold;

        Block(long base, long size) {
            this.last = new AtomicLong(base);
            this.end = base + size;
            this.prefetchThreshold = base + size / 2;
        }
    }

    private SegmentGenerator(Builder builder) {
        this.store = new TimeLimitedStore(builder.store, builder.ownsStore);
        this.counter = new SharedCounter(store, builder.namespace);
        this.lowerBounds = List.copyOf(builder.lowerBounds);
        this.acquisitionExecutor = builder.acquisitionExecutor;
    }

    /**
     * Returns a builder. The generator does not close the store.
     *
     * @throws InvalidConfigurationException if the store {@linkplain LeaseStore#canForget can lose its data}
     */
    public static Builder builder(LeaseStore store) {
        if (store.canForget()) {
            throw new InvalidConfigurationException(
                    "Segments require a durable store, but this store can lose its data in a restart.",
                    "Use the jdbc store.");
        }
        return new Builder(store);
    }

    @Override
    public long nextId() {
        while (true) {
            Block block = currentBlock;
            long id = block.last.incrementAndGet();
            if (id <= block.prefetchThreshold || handleThresholdCrossed(block, id, id)) {
                return id;
            }
        }
    }

    @Override
    public long[] nextIds(int count) {
        long[] ids = IdArrays.allocate(count, IdGenerator.MAX_BATCH);
        int filled = 0;
        while (filled < count) {
            Block block = currentBlock;
            long last = block.last.addAndGet(count - filled);
            long id = last - (count - filled) + 1;
            if (last <= block.prefetchThreshold || handleThresholdCrossed(block, id, last)) {
                for (int end = filled + (int) (Math.min(last, block.end) - id + 1); filled < end; filled++) {
                    ids[filled] = id++;
                }
            }
        }
        return ids;
    }

    /** Returns true if {@code first} is in the block, and starts a prefetch. Otherwise waits for a later block. */
    private boolean handleThresholdCrossed(Block block, long first, long last) {
        if (first > block.end) {
            block.last.set(block.end); // Keeps failing calls from overflowing the counter.
            acquisitionExecutor.execute(() -> replaceBlock(block));
            return false;
        }
        // Checks again after half of the remaining ids, in case this prefetch fails.
        block.prefetchThreshold = Math.min(block.end, last + (block.end - last) / 2);
        prefetchAfter(block);
        return true;
    }

    private synchronized void prefetchAfter(Block block) {
        if (currentBlock == block && !closed && (nextBlock == null || nextBlock.isCompletedExceptionally())) {
            nextBlock = CompletableFuture.supplyAsync(this::fetchBlock, fetcher);
            if (pollTask == null) {
                long interval = SharedCounter.POLL_INTERVAL_MILLIS;
                pollTask = fetcher.scheduleWithFixedDelay(this::pollCounter, interval, interval, TimeUnit.MILLISECONDS);
            }
        }
    }

    private void replaceBlock(Block exhausted) {
        CompletableFuture<Block> fetch;
        synchronized (this) {
            prefetchAfter(exhausted);
            fetch = currentBlock == exhausted ? nextBlock : null;
        }
        Block fetched = fetch == null ? null : DaemonThreads.await(fetch);
        synchronized (this) {
            if (closed) {
                throw DaemonThreads.newClosedException();
            }
            if (fetched != null && currentBlock == exhausted) {
                currentBlock = fetched;
                nextBlock = null;
            }
        }
    }

    private Block fetchBlock() {
        try {
            if (highestAllocatedId < 0) {
                highestAllocatedId =
                        lowerBounds.stream().mapToLong(LongSupplier::getAsLong).reduce(0, Math::max);
            }
            long now = System.nanoTime();
            double growth =
                    Math.min(MAX_GROWTH_FACTOR, TARGET_BLOCK_DURATION_NANOS / Math.max(1, now - lastFetchNanos));
            long size = Math.clamp((long) (blockSize * growth), MIN_BLOCK_SIZE, MAX_BLOCK_SIZE);
            Duration retryTimeout = blockSize == 0 ? STARTUP_RETRY_TIMEOUT : RETRY_TIMEOUT;
            long base = counter.allocateBlock(size, highestAllocatedId, retryTimeout);
            highestAllocatedId = base + size;
            blockSize = size;
            lastFetchNanos = now;
            lastFetchFailed = false;
            return new Block(base, size);
        } catch (IdGenException e) {
            if (!lastFetchFailed && !isClosed()) {
                LOG.log(Level.WARNING, "Fetching the next block of ids failed. " + e.getMessage());
            }
            lastFetchFailed = true;
            throw e;
        }
    }

    private synchronized boolean isClosed() {
        return closed;
    }

    private void pollCounter() {
        if (blockSize == 0) {
            return; // No block was allocated.
        }
        try {
            counter.raiseToHighestSeen();
            lastPollFailed = false;
        } catch (IdGenException e) {
            if (!lastPollFailed) {
                LOG.log(Level.WARNING, "Checking the segment counter failed. " + e.getMessage());
            }
            lastPollFailed = true;
        }
    }

    /** Cancels the periodic poll. Returns a last poll, which runs after any pending fetch. */
    private synchronized CompletableFuture<?> stopPolling() {
        if (pollTask == null) {
            return CompletableFuture.completedFuture(null);
        }
        pollTask.cancel(false);
        pollTask = null;
        return CompletableFuture.runAsync(this::pollCounter, fetcher);
    }

    @Override
    public void acquire() {
        Block block = currentBlock;
        if (block.last.get() >= block.end) {
            acquisitionExecutor.execute(() -> replaceBlock(block));
        }
    }

    /** Discards the rest of the current block and the prefetched block. */
    @Override
    public void suspend() {
        CompletableFuture<?> lastPoll;
        synchronized (this) {
            discardBlocks();
            lastPoll = stopPolling();
        }
        lastPoll.join();
    }

    private synchronized void discardBlocks() {
        Block discarded = currentBlock;
        currentBlock = new Block(0, 0);
        nextBlock = null;
        // A caller that still references the old block must find it exhausted.
        discarded.last.accumulateAndGet(discarded.end, Math::max);
    }

    @Override
    public void close() {
        CompletableFuture<?> lastPoll;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            if (nextBlock != null) {
                nextBlock.completeExceptionally(DaemonThreads.newClosedException());
            }
            discardBlocks();
            lastPoll = stopPolling();
        }
        counter.cancelWaits();
        lastPoll.completeOnTimeout(null, CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .join();
        // Queued tasks still run, and fail at once, so that a concurrent suspend() returns.
        fetcher.shutdown();
        store.close();
    }

    /** Configures a {@link SegmentGenerator}. */
    public static final class Builder {
        private final LeaseStore store;
        private final List<LongSupplier> lowerBounds = new ArrayList<>();
        private String namespace = "segments";
        private Executor acquisitionExecutor = Runnable::run;
        private boolean ownsStore;
        private boolean acquireOnFirstUse;

        private Builder(LeaseStore store) {
            this.store = store;
        }

        /** Each namespace has its own counter. The default is {@code segments}; case is ignored. */
        public Builder namespace(String namespace) {
            this.namespace = Namespaces.normalize(namespace);
            return this;
        }

        /** Issues only ids above {@code id}. If several lower bounds are set, the highest applies. */
        public Builder startAbove(long id) {
            lowerBounds.add(() -> id);
            return this;
        }

        /**
         * Issues only ids above a column's maximum, which is read once, before the first block. Every other source of
         * values for the column must have stopped by then.
         *
         * @param column {@code table.column} or {@code schema.table.column}, with SQL quotes where needed
         */
        public Builder startAbove(DataSource dataSource, String column) {
            lowerBounds.add(new ColumnMaximum(dataSource, column));
            return this;
        }

        /** Makes {@link #build} do no I/O: the first id fetches the first block. */
        public Builder acquireOnFirstUse() {
            this.acquireOnFirstUse = true;
            return this;
        }

        /**
         * For frameworks: the generator closes the store, and passes each wait for a block to {@code
         * acquisitionExecutor}, which must run it on the calling thread.
         */
        public Builder managedBy(Executor acquisitionExecutor) {
            this.acquisitionExecutor = acquisitionExecutor;
            this.ownsStore = true;
            return this;
        }

        /**
         * Builds the generator and fetches its first block.
         *
         * @throws IdGenException if the block cannot be fetched
         */
        public SegmentGenerator build() {
            SegmentGenerator generator = new SegmentGenerator(this);
            if (!acquireOnFirstUse) {
                try {
                    generator.acquire();
                } catch (RuntimeException e) {
                    generator.close();
                    throw e;
                }
            }
            return generator;
        }
    }
}
