package dev.idgen;

import org.jspecify.annotations.Nullable;

/** The generator cannot issue an id: no worker is free, its lease or layout is exhausted, its clock is unusable, or it is closed. */
public final class NoIdAvailableException extends IdGenException {
    private static final long serialVersionUID = 1;

    public NoIdAvailableException(String problem, String remedy) {
        super(problem, remedy);
    }

    public NoIdAvailableException(String problem, String remedy, @Nullable Throwable cause) {
        super(problem, remedy, cause);
    }
}
