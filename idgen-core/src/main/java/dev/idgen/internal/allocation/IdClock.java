package dev.idgen.internal.allocation;

import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.internal.util.Loggers;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Reads the wall clock in the layout's ticks, and detects regressions (steps back) and the end of the layout. */
public final class IdClock {
    private static final System.Logger LOG = Loggers.GENERATOR;
    /** After this many regressions, one is logged only when the count is a power of two. */
    private static final int ALWAYS_LOGGED_REGRESSIONS = 16;

    private static final int END_WARNING_DAYS = 366;

    private final InstantSource source;
    private final LayoutMath layout;
    private final long ticksPerDay;
    private final long maxRegressionTicks;
    private final AtomicLong lastObservedTick = new AtomicLong(Long.MIN_VALUE);
    private final AtomicLong regressionCount = new AtomicLong();
    private final AtomicLong nextEndWarningTick;
    private volatile long highestTickBeforeRegression = Long.MIN_VALUE;

    /** A null {@code maxRegression} allows regressions of any size. */
    public IdClock(InstantSource source, LayoutMath layout, @Nullable Duration maxRegression) {
        this.source = source;
        this.layout = layout;
        this.ticksPerDay = layout.countTicks(Duration.ofDays(1));
        this.maxRegressionTicks = maxRegression == null ? Long.MAX_VALUE : layout.countTicks(maxRegression);
        this.nextEndWarningTick = new AtomicLong(layout.getMaxTick() - END_WARNING_DAYS * ticksPerDay);
    }

    public long readUnixMillis() {
        return source.millis();
    }

    public long readTick() {
        return layout.toTick(source.millis());
    }

    /** Same as {@link #readTick}, and also records a regression and logs a daily warning in the layout's last year. */
    public long readAndRecordTick() {
        // The previous value is read first, so a lower clock value is a regression and not a stale read.
        long previous = lastObservedTick.get();
        long now = readTick();
        if (now != previous) {
            recordChange(previous, now);
        }
        return now;
    }

    private void recordChange(long previous, long now) {
        if (lastObservedTick.compareAndSet(previous, now) && now < previous) {
            highestTickBeforeRegression = Math.max(highestTickBeforeRegression, previous);
            long count = regressionCount.incrementAndGet();
            if (count <= ALWAYS_LOGGED_REGRESSIONS || Long.bitCount(count) == 1) {
                LOG.log(
                        Level.WARNING,
                        "The clock stepped back by " + formatTicks(previous - now) + " (occurrence " + count
                                + "). Ids stay unique and increasing, with times ahead of the clock.");
            }
        }
        long warningTick = nextEndWarningTick.get();
        if (now >= warningTick && nextEndWarningTick.compareAndSet(warningTick, now + ticksPerDay)) {
            LOG.log(Level.WARNING, "The id layout ends at " + layout.getEnd() + ". No id can be issued after that.");
        }
    }

    /** How many ticks {@code now} is behind the clock's value before a regression, or behind the last id if less. */
    public long getRegressionTicks(long now, long lastIdTick) {
        long highestUsedTick = Math.min(highestTickBeforeRegression, lastIdTick);
        return highestUsedTick > now ? highestUsedTick - now : 0;
    }

    long getMaxRegressionTicks() {
        return maxRegressionTicks;
    }

    void checkRegression(long now, long lastIdTick) {
        long regressionTicks = getRegressionTicks(now, lastIdTick);
        if (regressionTicks > maxRegressionTicks) {
            throw new NoIdAvailableException(
                    "The clock is " + formatTicks(regressionTicks)
                            + " behind an earlier reading, and idgen.clock.max-regression allows "
                            + formatTicks(maxRegressionTicks) + ".",
                    "Correct the clock, or unset that setting: ids stay unique without it.");
        }
    }

    public long getRegressionCount() {
        return regressionCount.get();
    }

    public void requireInLayout(long tick) {
        if (tick < 0 || tick > layout.getMaxTick()) {
            throw newOutsideLayoutException(tick);
        }
    }

    NoIdAvailableException newOutsideLayoutException(long tick) {
        return new NoIdAvailableException(
                "The time " + layout.toInstant(tick) + " is outside the id layout, which runs from its epoch "
                        + layout.toInstant(0) + " to " + layout.getEnd() + ".",
                "Correct the clock, or choose a layout that covers it with idgen.layout.*.");
    }

    private String formatTicks(long tickCount) {
        return layout.toDuration(tickCount).toMillis() + " ms";
    }
}
