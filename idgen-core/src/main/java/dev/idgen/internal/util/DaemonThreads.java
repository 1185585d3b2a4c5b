package dev.idgen.internal.util;

import dev.idgen.IdGenException;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.NoIdAvailableException;
import dev.idgen.StoreFailureException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ThreadFactory;

/** Creates the background threads on which generators call their store, and waits for their results. */
public final class DaemonThreads {
    private DaemonThreads() {}

    /** The threads inherit no thread-locals, because a routing data source could select a tenant's database by one. */
    public static ThreadFactory newFactory(String name) {
        return task -> {
            Thread thread = Thread.ofPlatform()
                    .name(name)
                    .daemon()
                    .inheritInheritableThreadLocals(false)
                    .unstarted(task);
            thread.setContextClassLoader(DaemonThreads.class.getClassLoader());
            return thread;
        };
    }

    /** Waits for a background task. An {@link IdGenException} is rethrown with its type, message and cause. */
    public static <T> T await(CompletableFuture<T> task) {
        try {
            return task.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof IdGenException failure ? copyWithCallerStackTrace(failure) : e;
        }
    }

    private static IdGenException copyWithCallerStackTrace(IdGenException failure) {
        String problem = failure.problem();
        String remedy = failure.remedy();
        Throwable cause = failure.getCause();
        return switch (failure) {
            case InvalidConfigurationException _ -> new InvalidConfigurationException(problem, remedy, cause);
            case StoreFailureException _ -> new StoreFailureException(problem, remedy, cause);
            case NoIdAvailableException _ -> new NoIdAvailableException(problem, remedy, cause);
            // A third-party subclass cannot be copied without losing its type.
            default ->
                failure.getClass() == IdGenException.class ? new IdGenException(problem, remedy, cause) : failure;
        };
    }

    public static IdGenException newClosedException() {
        return new NoIdAvailableException(
                "The id generator is closed.", "Build one generator and keep it open while it is in use.");
    }
}
