package dev.idgen.internal.util;

import java.util.function.Consumer;

/** A proxy whose target cannot be resolved yet. */
public interface Deferred<T> {
    /** Runs {@code action} before the first call reaches the target. Racing threads may each run it. */
    void whenResolved(Consumer<T> action);
}
