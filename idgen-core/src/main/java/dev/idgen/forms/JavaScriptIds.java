package dev.idgen.forms;

import dev.idgen.IdLayout;
import dev.idgen.internal.util.GuardConstants;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Objects;

/** Decides which longs a JSON writer must write as strings, so that JavaScript does not round an id. Thread-safe. */
public final class JavaScriptIds {
    /** JavaScript's {@code Number.MAX_SAFE_INTEGER}. */
    private static final long MAX_SAFE_INTEGER = (1L << 53) - 1;
    /** Covers other nodes' clocks, and id times that are ahead of the clock after a failover of the lease store. */
    private static final Duration MAX_LEAD = Duration.ofDays(1);
    /** The ceiling guard never counts this far. Larger values are sentinels such as {@link Long#MAX_VALUE}. */
    private static final long CEILING_END = 9_200_000_000_000_000_000L;

    /** The highest possible id at one reading of the clock. */
    private record UpperBound(long clockMillis, long maxId) {}

    private final IdLayout layout;
    private final InstantSource clock;
    private volatile UpperBound upperBound = new UpperBound(Long.MIN_VALUE, 0);

    /** Recognizes the ids of {@code layout} at the time of {@code clock}, usually {@link InstantSource#system()}. */
    public JavaScriptIds(IdLayout layout, InstantSource clock) {
        this.layout = Objects.requireNonNull(layout, "layout");
        this.clock = Objects.requireNonNull(clock, "clock");
    }

    /** Returns whether {@code value} is outside the range in which a JavaScript number identifies an integer. */
    public static boolean exceedsSafeRange(long value) {
        return value > MAX_SAFE_INTEGER || value < -MAX_SAFE_INTEGER;
    }

    /**
     * Returns whether {@code value} {@linkplain #exceedsSafeRange exceeds the safe range} and can be an id: it decodes to
     * a time at most one day ahead of the clock, or is in the range of the migration tool's ceiling guard.
     */
    public boolean requiresString(long value) {
        if (value <= MAX_SAFE_INTEGER) {
            return false;
        }
        if (value >= GuardConstants.CEILING_START && value < CEILING_END) {
            return true;
        }
        // Only a value above the cached bound costs a clock read.
        return value <= upperBound.maxId() || value <= refreshMaxId();
    }

    private long refreshMaxId() {
        long nowMillis = clock.millis();
        UpperBound bound = upperBound;
        if (nowMillis > bound.clockMillis()) {
            Instant latest = Instant.ofEpochMilli(nowMillis).plus(MAX_LEAD);
            long maxId = latest.isBefore(layout.epoch())
                    ? 0
                    : layout.lastIdAt(latest.isAfter(layout.end()) ? layout.end() : latest);
            bound = new UpperBound(nowMillis, maxId);
            upperBound = bound;
        }
        return bound.maxId();
    }
}
