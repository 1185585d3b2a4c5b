package dev.idgen.test;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Issues the same ids on every run, without a store, a clock or a thread. Never use it in production: two instances
 * issue the same ids.
 */
public final class PredictableIds implements IdGenerator {
    private final AtomicLong next;

    /**
     * Counts from 132271570944000001, an id of 2026-01-01T00:00:00Z. Like a real one it fits neither an {@code int} nor
     * a JavaScript number, so a test still detects code that would truncate it.
     */
    public PredictableIds() {
        this(IdLayout.DEFAULT.firstIdAt(Instant.parse("2026-01-01T00:00:00Z")) + 1);
    }

    /**
     * Counts from {@code first}.
     *
     * @throws IllegalArgumentException if it is negative
     */
    public PredictableIds(long first) {
        IdLayout.DEFAULT.decode(first);
        this.next = new AtomicLong(first);
    }

    @Override
    public long nextId() {
        return next.getAndUpdate(Math::incrementExact);
    }

    @Override
    public IdLayout layout() {
        return IdLayout.DEFAULT;
    }
}
