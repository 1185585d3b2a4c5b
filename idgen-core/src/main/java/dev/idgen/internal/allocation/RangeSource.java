package dev.idgen.internal.allocation;

import org.jspecify.annotations.Nullable;

/** Acquires workers for an {@link Issuer}, and opens, extends and seals its {@link Range}. */
public interface RangeSource {
    /** Blocks until the issuer has an open range, or throws the reason why none can be opened. */
    void acquire();

    /** Requests a higher limit and returns immediately. */
    void requestRenewal();

    /** The failure of the last acquisition or renewal, or null if it succeeded. */
    @Nullable
    RuntimeException getLastFailure();

    /** Seals the range and releases its workers. */
    void suspend();

    /** Same as {@link #suspend}, and makes every later {@link #acquire} fail. */
    void close();
}
