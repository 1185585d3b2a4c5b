package dev.idgen;

import org.jspecify.annotations.Nullable;

/** The lease store is unreachable, timed out or refused an operation. */
public final class StoreFailureException extends IdGenException {
    private static final long serialVersionUID = 1;

    public StoreFailureException(String problem, String remedy) {
        super(problem, remedy);
    }

    public StoreFailureException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem, remedy, cause);
    }
}
