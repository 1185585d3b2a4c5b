package dev.idgen.migrate.internal.execution;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Retries an operation that conflicts with the application's locks, with exponential backoff and a deadline. */
public final class RetryPolicy {
    private static final long INITIAL_BACKOFF_MILLIS = 10;
    private static final long MAX_BACKOFF_MILLIS = 2_000;
    private static final Duration MOMENTARY_WAIT = Duration.ofMillis(500);
    private static final Duration MESSAGE_INTERVAL = Duration.ofSeconds(10);

    /** Set during an online run, so that every wait appears in its status, whichever class is waiting. */
    public static final ScopedValue<Listener> LISTENER = ScopedValue.newInstance();

    /** Receives the waits of all threads of an online run. */
    public interface Listener {
        /** Receives what the current thread is waiting for, or null when the wait has ended. */
        void updateWait(@Nullable String description);

        void report(String message);
    }

    private final MigrationSettings settings;

    public RetryPolicy(MigrationSettings settings) {
        this.settings = settings;
    }

    /** Like {@link #retryUntil(String, BooleanSupplier, Supplier)}, where the blockers cannot be listed. */
    public void retryUntil(String description, BooleanSupplier attempt) {
        retryUntil(description, attempt, List::of);
    }

    /**
     * Repeats {@code attempt} until it returns true. Throws when the retry timeout has elapsed.
     *
     * @param description what is awaited, such as "a lock on orders", for messages
     */
    public void retryUntil(String description, BooleanSupplier attempt, Supplier<List<Blocker>> findBlockers) {
        Wait wait = beginWait();
        try {
            for (long backoffMillis = INITIAL_BACKOFF_MILLIS;
                    !attempt.getAsBoolean();
                    backoffMillis = Math.min(backoffMillis * 2, MAX_BACKOFF_MILLIS)) {
                wait.check(() -> Blocker.describeWait(description, findBlockers.get()));
                if (LISTENER.isBound()) {
                    LISTENER.get().updateWait(wait.description.isEmpty() ? description : wait.description);
                }
                sleep(Duration.ofMillis(backoffMillis));
            }
        } finally {
            if (LISTENER.isBound()) {
                LISTENER.get().updateWait(null);
            }
        }
    }

    public Wait beginWait() {
        return new Wait();
    }

    /** One wait, which is reported periodically and ends with an exception at the retry timeout. */
    public final class Wait {
        private final long startNanos = System.nanoTime();
        private Duration nextMessageAfter = Duration.ofSeconds(2);
        private String description = "";

        /** Calls {@code describe}, which may query the database, only if the wait is not momentary. */
        public void check(Supplier<String> describe) {
            Duration elapsed = Duration.ofNanos(System.nanoTime() - startNanos);
            boolean timedOut = elapsed.compareTo(settings.retryTimeout()) > 0;
            if (timedOut || elapsed.compareTo(MOMENTARY_WAIT) > 0) {
                description = describe.get();
            }
            if (timedOut) {
                throw new IdGenException(
                        "Timed out after %s s waiting for %s (--patience=%s, --lock-timeout=%s)."
                                .formatted(
                                        elapsed.toSeconds(),
                                        description,
                                        formatDuration(settings.retryTimeout()),
                                        formatDuration(settings.lockTimeout())),
                        "End the blocking transaction, or raise the limit or --patience, and run the command again.");
            }
            if (elapsed.compareTo(nextMessageAfter) > 0) {
                nextMessageAfter = elapsed.plus(MESSAGE_INTERVAL);
                Consumer<String> output = LISTENER.isBound() ? LISTENER.get()::report : settings.progress()::message;
                output.accept("Waiting for " + description + ".");
            }
        }

        /** Returns the latest description, which is empty at first. */
        public String getDescription() {
            return description;
        }
    }

    /** Runs {@code work}. Returns false if it throws an exception that {@code isRetryable} accepts. */
    public static boolean tryExecute(Runnable work, Predicate<UncheckedSqlException> isRetryable) {
        try {
            work.run();
            return true;
        } catch (UncheckedSqlException e) {
            if (isRetryable.test(e)) {
                return false;
            }
            throw e;
        }
    }

    public static void sleep(Duration duration) {
        try {
            TimeUnit.NANOSECONDS.sleep(duration.toNanos());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw createInterruptedException(e);
        }
    }

    public static IdGenException createInterruptedException(InterruptedException cause) {
        return new IdGenException("Interrupted.", "Run the command again to resume.", cause);
    }

    /** Formats {@code duration} as the command line accepts it. */
    public static String formatDuration(Duration duration) {
        if (duration.toMillisPart() != 0) {
            return duration.toMillis() + "ms";
        }
        return duration.toSecondsPart() != 0 || duration.isZero()
                ? duration.toSeconds() + "s"
                : duration.toMinutes() + "m";
    }
}
