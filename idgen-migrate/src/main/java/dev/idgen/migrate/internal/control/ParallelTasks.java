package dev.idgen.migrate.internal.control;

import dev.idgen.migrate.internal.execution.RetryPolicy;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Runs tasks on worker threads, and stops all of them at the first failure. */
final class ParallelTasks {
    private static final long POLL_INTERVAL_MILLIS = 50;

    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

    /**
     * Returns or throws only when every task has ended. Meanwhile it calls {@code poll} periodically, and after a
     * failure {@code cancel} instead.
     */
    void runAll(List<Runnable> tasks, Runnable poll, Runnable cancel) {
        CountDownLatch running = new CountDownLatch(tasks.size());
        for (Runnable task : tasks) {
            Thread.ofPlatform().name("idgen-migrate-worker").daemon().start(() -> {
                try {
                    task.run();
                } catch (RuntimeException | Error e) {
                    failure.compareAndSet(null, e);
                } finally {
                    running.countDown();
                }
            });
        }
        boolean interrupted = false;
        for (boolean done = false; !done; ) {
            try {
                done = running.await(POLL_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
                if (failure.get() == null) {
                    poll.run();
                } else {
                    cancel.run();
                }
            } catch (InterruptedException e) {
                interrupted = true;
                failure.compareAndSet(null, RetryPolicy.createInterruptedException(e));
            } catch (RuntimeException | Error e) {
                failure.compareAndSet(null, e);
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        switch (failure.getAndSet(null)) {
            case null -> {}
            case RuntimeException exception -> throw exception;
            case Throwable error -> throw (Error) error;
        }
    }

    /** Ends the calling task if another has failed. */
    void throwIfFailed() {
        if (failure.get() != null) {
            throw new CancellationException("Another task of the run has failed.");
        }
    }
}
