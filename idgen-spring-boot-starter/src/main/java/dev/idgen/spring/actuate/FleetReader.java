package dev.idgen.spring.actuate;

import dev.idgen.Fleet;
import dev.idgen.GeneratorStatus;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.internal.util.DaemonThreads;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Reads all lease records on demand. It caches the result, runs one read at a time and applies a timeout. */
final class FleetReader {
    private static final Duration MIN_SCRAPE_CACHE_DURATION = Duration.ofMinutes(1);
    /** The cache duration grows with the number of live leases, so a fleet of any size reads at most twice a second. */
    private static final Duration SCRAPE_CACHE_DURATION_PER_LEASE = Duration.ofMillis(500);

    private static final Duration SCRAPE_TIMEOUT = Duration.ofMillis(250);
    private static final Duration ENDPOINT_CACHE_DURATION = Duration.ofSeconds(1);
    private static final Duration ENDPOINT_TIMEOUT = Duration.ofSeconds(2);
    private static final Failure ENDPOINT_TIMED_OUT =
            new Failure("The lease store did not respond within " + ENDPOINT_TIMEOUT.toSeconds() + " s.");
    private static final ThreadFactory THREAD_FACTORY = DaemonThreads.newFactory("idgen-fleet");

    /** The outcome of a read. */
    sealed interface Result {}

    record Success(Fleet fleet) implements Result {}

    record Failure(String problem) implements Result {}

    private final SnowflakeGenerator generator;
    private final LongSupplier nanoTime;
    private @Nullable CompletableFuture<Result> currentRead;
    private long readStartNanos;
    private volatile Result lastResult = new Failure("No read of the lease store has completed.");
    private volatile long liveLeaseCount;

    FleetReader(SnowflakeGenerator generator, LongSupplier nanoTime) {
        this.generator = generator;
        this.nanoTime = nanoTime;
    }

    /** Returns null if the fleet is unknown. On a timeout it returns the previous result, and the read continues. */
    @Nullable
    Fleet readForScrape() {
        long cacheNanos = Math.max(
                MIN_SCRAPE_CACHE_DURATION.toNanos(), SCRAPE_CACHE_DURATION_PER_LEASE.toNanos() * liveLeaseCount);
        return readCached(cacheNanos, SCRAPE_TIMEOUT, lastResult) instanceof Success(Fleet fleet) ? fleet : null;
    }

    Result readForEndpoint() {
        return readCached(ENDPOINT_CACHE_DURATION.toNanos(), ENDPOINT_TIMEOUT, ENDPOINT_TIMED_OUT);
    }

    /** {@code timeout} counts from the start of the read, so all callers that share a read time out together. */
    private Result readCached(long cacheNanos, Duration timeout, Result timeoutResult) {
        GeneratorStatus.Lease lease = generator.status().lease();
        if (lease == null) {
            return new Failure("This generator has no lease store.");
        }
        // A read may create the lease table. That must not happen in a read-only service, or before schema migrations.
        if (lease.renewals() == 0) {
            return new Failure("This node does not read the lease store until it has leased a worker.");
        }
        CompletableFuture<Result> result;
        long remainingNanos;
        synchronized (this) {
            long nowNanos = nanoTime.getAsLong();
            if (currentRead == null || (currentRead.isDone() && nowNanos - readStartNanos >= cacheNanos)) {
                readStartNanos = nowNanos;
                currentRead = CompletableFuture.supplyAsync(
                        this::readFromStore,
                        task -> THREAD_FACTORY.newThread(task).start());
            }
            result = currentRead.copy();
            remainingNanos = readStartNanos + timeout.toNanos() - nowNanos;
        }
        return remainingNanos <= 0
                ? result.getNow(timeoutResult)
                : result.completeOnTimeout(timeoutResult, remainingNanos, TimeUnit.NANOSECONDS)
                        .join();
    }

    private Result readFromStore() {
        Result result;
        try {
            Fleet fleet = generator.fleet();
            liveLeaseCount = fleet.members().stream()
                    .filter(member -> member.standing() == Fleet.Standing.HELD)
                    .count();
            result = new Success(fleet);
        } catch (RuntimeException e) {
            result = new Failure(String.valueOf(e.getMessage()));
        }
        lastResult = result;
        return result;
    }
}
