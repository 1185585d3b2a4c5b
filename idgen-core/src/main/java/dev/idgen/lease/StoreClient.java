package dev.idgen.lease;

import dev.idgen.IdGenException;
import dev.idgen.StoreFailureException;
import java.util.concurrent.Callable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Manages a store's client, which is either borrowed from the application or owned by the store.
 *
 * <p>An owned client is opened on first use and replaced after a failure. Otherwise a client may keep a broken
 * connection or back off for minutes, which is longer than a lease.
 *
 * @param <C> the client's type
 */
public final class StoreClient<C> implements AutoCloseable {
    private final String server;
    private final Callable<C> opener;
    private final Consumer<C> closer;
    private @Nullable C current;
    private boolean closed;

    /** An operation on the client. If it throws an {@link IdGenException}, the client is not replaced. */
    public interface Operation<C, T> {
        T apply(C client) throws Exception;
    }

    private StoreClient(String server, Callable<C> opener, Consumer<C> closer) {
        this.server = server;
        this.opener = opener;
        this.closer = closer;
    }

    /** Creates an owned client. {@code server} appears in error messages, so it must not contain a password. */
    public static <C> StoreClient<C> owned(String server, Callable<C> opener, Consumer<C> closer) {
        return new StoreClient<>(server, opener, closer);
    }

    /** Wraps the application's client, which is never closed. */
    public static <C> StoreClient<C> borrowed(String server, C client) {
        return new StoreClient<>(server, () -> client, _ -> {});
    }

    /** Runs the operation, and wraps any exception other than an {@link IdGenException} in a {@link
     * StoreFailureException}. */
    public <T> T call(Operation<C, T> operation) {
        C client = null;
        try {
            client = getOrOpenClient();
            return operation.apply(client);
        } catch (IdGenException e) {
            throw e;
        } catch (Exception e) {
            // Clears the interrupt flag, which would abort the closing of the client.
            boolean interrupted = Thread.interrupted() || e instanceof InterruptedException;
            discard(client);
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            throw new StoreFailureException(
                    "The lease store, " + server + ", failed: " + getRootCause(e) + ".",
                    "Check that it is running and reachable from this machine, and check the credentials and certificates.",
                    e);
        }
    }

    private synchronized C getOrOpenClient() throws Exception {
        if (closed) {
            throw new StoreFailureException(
                    "The lease store, " + server + ", is closed.", "Close it after its generators.");
        }
        if (current == null) {
            current = opener.call();
        }
        return current;
    }

    private void discard(@Nullable C client) {
        synchronized (this) {
            if (client == null || !client.equals(current)) {
                return;
            }
            current = null;
        }
        closer.accept(client);
    }

    private static Throwable getRootCause(Throwable failure) {
        Throwable cause = failure.getCause();
        return cause == null ? failure : getRootCause(cause);
    }

    @Override
    public void close() {
        C client;
        synchronized (this) {
            closed = true;
            client = current;
        }
        discard(client);
    }
}
