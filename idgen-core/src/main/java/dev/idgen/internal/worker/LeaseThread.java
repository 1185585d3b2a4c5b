package dev.idgen.internal.worker;

import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.allocation.Issuer;
import dev.idgen.internal.allocation.RangeSource;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.internal.util.Loggers;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseStore;
import java.lang.System.Logger.Level;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The range source for leased workers. It runs a {@link LeaseKeeper} on a dedicated thread, so that no store call joins
 * a caller's transaction. A <em>cycle</em> is one call of {@link LeaseKeeper#maintainLeases}, and schedules the next.
 */
public final class LeaseThread implements RangeSource {
    private static final System.Logger LOG = Loggers.GENERATOR;
    private static final long CLOSE_TIMEOUT_SECONDS = 5;
    private static final int FAILURES_BETWEEN_WARNINGS = 60;
    /** An acquisition fails after this many timeouts. */
    private static final int MAX_TIMEOUTS = 7;
    /** The maximum backoff after a timeout, as a multiple of the retry interval. */
    private static final int MAX_BACKOFF_MULTIPLIER = 30;

    private final Issuer issuer;
    private final LeaseKeeper keeper;
    private final LeaseStore store;
    private final LeaseStatistics statistics;
    private final long retryMillis;
    private final ScheduledThreadPoolExecutor executor =
            new ScheduledThreadPoolExecutor(1, DaemonThreads.newFactory("idgen-lease"));

    // Guarded by this, which is never held during a store call.
    private @Nullable CompletableFuture<Boolean> pendingAcquisition;
    private @Nullable Future<?> nextCycle;
    private int timeoutCount;
    private boolean closed;

    // Confined to the lease thread, as is the keeper.
    private long consecutiveFailureCount;

    /** {@link #close} closes {@code store}. */
    public LeaseThread(Issuer issuer, LeaseStore store, LeaseConfig config, IdClock clock, LeaseStatistics statistics) {
        this.issuer = issuer;
        LeaseRepository repository = new LeaseRepository(store, config, clock, Platform.SYSTEM);
        this.keeper = new LeaseKeeper(issuer, store, repository, config, clock, Platform.SYSTEM, statistics);
        this.store = store;
        this.statistics = statistics;
        this.retryMillis = config.getRetryMillis();
        executor.setRemoveOnCancelPolicy(true);
    }

    /** Concurrent callers wait for the same acquisition. An interrupt ends the caller's wait, but not the acquisition. */
    @Override
    public void acquire() {
        CompletableFuture<Boolean> acquisition;
        synchronized (this) {
            if (closed) {
                throw DaemonThreads.newClosedException();
            }
            if (!issuer.getRange().isSealed()) {
                return;
            }
            if (pendingAcquisition == null) {
                pendingAcquisition = new CompletableFuture<>();
                timeoutCount = 0;
                scheduleCycle(0);
            }
            acquisition = pendingAcquisition;
        }
        try {
            acquisition.get();
        } catch (ExecutionException _) {
            DaemonThreads.await(acquisition);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            // A responsive store still serves an interrupted caller, as the normal path does.
            if (DaemonThreads.await(acquisition
                    .copy()
                    .completeOnTimeout(false, Issuer.INTERRUPT_TIMEOUT_NANOS, TimeUnit.NANOSECONDS))) {
                return;
            }
            RuntimeException failure = getLastFailure();
            throw new NoIdAvailableException(
                    "The thread was interrupted while it waited for a worker.",
                    "Try again." + (failure == null ? "" : " The last attempt failed: " + failure.getMessage()),
                    e);
        }
    }

    @Override
    public void requestRenewal() {
        scheduleCycle(0);
    }

    private synchronized void scheduleCycle(long delayMillis) {
        cancelNextCycle();
        nextCycle = closed ? null : executor.schedule(this::runCycle, delayMillis, TimeUnit.MILLISECONDS);
    }

    private synchronized void cancelNextCycle() {
        if (nextCycle != null) {
            nextCycle.cancel(false);
            nextCycle = null;
        }
    }

    private void runCycle() {
        synchronized (this) {
            if (!keeper.isRunning() && pendingAcquisition == null) {
                return;
            }
            // This cycle also serves any request that arrived since it was dequeued.
            cancelNextCycle();
        }
        long delayMillis = retryMillis;
        Throwable failure = null;
        try {
            delayMillis = keeper.maintainLeases();
            if (consecutiveFailureCount > 0 && getLastFailure() == null) {
                consecutiveFailureCount = 0;
                LOG.log(Level.INFO, "The lease is being renewed again.");
            }
        } catch (RuntimeException | Error e) { // Renewals must continue even after an OutOfMemoryError.
            failure = e;
            if (keeper.isRunning() && consecutiveFailureCount++ % FAILURES_BETWEEN_WARNINGS == 0) {
                LOG.log(Level.WARNING, "The lease was not renewed. Retrying. " + e.getMessage());
            }
        } finally {
            finishCycle(delayMillis, failure);
        }
    }

    private synchronized void finishCycle(long defaultDelayMillis, @Nullable Throwable failure) {
        long delayMillis = defaultDelayMillis;
        if (!issuer.getRange().isSealed()) {
            completeAcquisition(failure);
        } else if (failure != null && isRetryable(failure) && ++timeoutCount < MAX_TIMEOUTS) {
            // Only a start-up backs off. In a running application, requests are blocked on this acquisition.
            delayMillis = keeper.isRunning() ? retryMillis : computeBackoffMillis();
            LOG.log(
                    Level.WARNING,
                    "Attempt " + timeoutCount + " of " + MAX_TIMEOUTS + " to acquire a worker failed. Retrying in "
                            + delayMillis + " ms. " + failure.getMessage());
        } else if (failure != null) {
            completeAcquisition(failure);
        }
        // Keep a cycle that a caller requested while this one ran.
        if (nextCycle == null) {
            scheduleCycle(delayMillis);
        }
    }

    /** Only timeouts are retried: the store may be warming up, or overloaded because many processes start at once. */
    private synchronized boolean isRetryable(Throwable failure) {
        return pendingAcquisition != null && failure.getCause() instanceof TimeoutException;
    }

    /** Exponential backoff with full jitter, so that processes that timed out together do not retry together. */
    private synchronized long computeBackoffMillis() {
        long maxBackoffMillis = retryMillis * Math.min(4 << timeoutCount, MAX_BACKOFF_MULTIPLIER);
        return ThreadLocalRandom.current().nextLong(1 + maxBackoffMillis);
    }

    private synchronized void completeAcquisition(@Nullable Throwable failure) {
        if (pendingAcquisition != null) {
            if (failure == null) {
                pendingAcquisition.complete(true);
            } else {
                pendingAcquisition.completeExceptionally(failure);
            }
            pendingAcquisition = null;
        }
    }

    @Override
    public @Nullable RuntimeException getLastFailure() {
        return statistics.getLastFailure();
    }

    @Override
    public void suspend() {
        CompletableFuture<?> release;
        synchronized (this) {
            if (closed) {
                return;
            }
            release = submitRelease();
        }
        // Only the store calls' timeouts apply, because a checkpoint must not capture an acquisition in progress.
        release.join();
    }

    @Override
    public void close() {
        CompletableFuture<?> release;
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
            issuer.getRange().seal();
            completeAcquisition(DaemonThreads.newClosedException());
            release = submitRelease();
        }
        release.copy()
                .orTimeout(CLOSE_TIMEOUT_SECONDS, TimeUnit.SECONDS)
                .exceptionally(_ -> {
                    LOG.log(
                            Level.WARNING,
                            "The worker was not released within " + CLOSE_TIMEOUT_SECONDS
                                    + " s. It becomes free when its lease expires.");
                    return null;
                })
                .join();
        // Closing the store interrupts a blocked call. The queued release then seals any range that was just opened.
        executor.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        executor.shutdown();
        store.close();
    }

    private CompletableFuture<?> submitRelease() {
        return CompletableFuture.runAsync(keeper::releaseLeases, executor);
    }
}
