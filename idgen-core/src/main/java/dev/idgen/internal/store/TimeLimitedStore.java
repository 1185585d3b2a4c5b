package dev.idgen.internal.store;

import dev.idgen.IdGenException;
import dev.idgen.StoreFailureException;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * Runs each store call on a background thread with a timeout, because a call on a dead connection can block for hours.
 * It also converts the exceptions of those calls to {@link StoreFailureException}.
 */
public final class TimeLimitedStore implements LeaseStore {
    /** A call that ignores its interrupt blocks its thread. This limits the number of blocked threads. */
    private static final int MAX_THREADS = 32;

    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
    private static final String REMEDY = "Check that the store is up and can be reached from this machine.";

    private final LeaseStore store;
    private final boolean ownsStore;
    private final Duration timeout;
    private final ExecutorService executor = new ThreadPoolExecutor(
            0, MAX_THREADS, 1, TimeUnit.MINUTES, new SynchronousQueue<>(), DaemonThreads.newFactory("idgen-store"));

    /** {@link #close} closes {@code store} only if {@code ownsStore} is true. */
    public TimeLimitedStore(LeaseStore store, boolean ownsStore) {
        this(store, ownsStore, DEFAULT_TIMEOUT);
    }

    public TimeLimitedStore(LeaseStore store, boolean ownsStore, Duration timeout) {
        this.store = store;
        this.ownsStore = ownsStore;
        this.timeout = timeout;
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        return callWithTimeout(() -> store.readAll(namespace));
    }

    @Override
    public @Nullable LeaseRecord read(String namespace, int worker) {
        return callWithTimeout(() -> Optional.ofNullable(store.read(namespace, worker)))
                .orElse(null);
    }

    @Override
    public boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record) {
        return callWithTimeout(() -> store.compareAndSet(expectedToken, record));
    }

    @Override
    public OptionalLong currentTimeMillis() {
        return callWithTimeout(store::currentTimeMillis);
    }

    @Override
    public long timeStepMillis() {
        return store.timeStepMillis();
    }

    @Override
    public Map<String, String> readIncarnation() {
        return callWithTimeout(store::readIncarnation);
    }

    @Override
    public boolean wasEmptied() {
        return callWithTimeout(store::wasEmptied);
    }

    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return callWithTimeout(() -> store.readOtherNamespaces(namespace, worker));
    }

    @Override
    public boolean isInProcess() {
        return callWithTimeout(store::isInProcess);
    }

    @Override
    public boolean canForget() {
        return store.canForget();
    }

    @Override
    public void close() {
        executor.shutdownNow();
        if (ownsStore) {
            store.close();
        }
    }

    private <T> T callWithTimeout(Callable<T> operation) {
        Future<T> future;
        try {
            future = executor.submit(operation);
        } catch (RejectedExecutionException e) {
            throw executor.isShutdown()
                    ? DaemonThreads.newClosedException()
                    : new StoreFailureException(
                            "The lease store has " + MAX_THREADS + " pending calls, which is the maximum.", REMEDY, e);
        }
        try {
            return future.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw translateFailure(Objects.requireNonNullElse(e.getCause(), e));
        } catch (TimeoutException e) {
            throw new StoreFailureException(
                    "The lease store did not respond within " + timeout.toMillis() + " ms.", REMEDY, e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new StoreFailureException("A call to the lease store was interrupted.", "Try again.", e);
        } finally {
            future.cancel(true);
        }
    }

    private static IdGenException translateFailure(Throwable failure) {
        if (!(failure instanceof IdGenException described)) {
            return new StoreFailureException("The lease store failed: " + failure + ".", REMEDY, failure);
        }
        // A third-party store may throw the base class. Its cause is kept, since a TimeoutException makes it retryable.
        return described.getClass() == IdGenException.class
                ? new StoreFailureException(described.problem(), described.remedy(), described.getCause())
                : described;
    }
}
