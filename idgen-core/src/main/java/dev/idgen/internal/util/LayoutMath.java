package dev.idgen.internal.util;

import java.time.Duration;
import java.time.Instant;

/**
 * The bit positions and time arithmetic of an id layout, kept out of the public API.
 *
 * <p>A <em>tick</em> is the value of an id's time field: the number of {@code tickMillis} intervals since the epoch.
 * Each shift is the number of bits below its field.
 */
public record LayoutMath(
        long epochMillis,
        long tickMillis,
        int timeBits,
        int sequenceBits,
        int timeShift,
        int workerShift,
        int sequenceShift) {

    /** The tick that contains this time. It is negative before the epoch. */
    public long toTick(long unixMillis) {
        // Avoids a division in nextId for the usual tick of 1 ms.
        return tickMillis == 1 ? unixMillis - epochMillis : Math.floorDiv(unixMillis - epochMillis, tickMillis);
    }

    /** The first millisecond of this tick. */
    public long toUnixMillis(long tick) {
        return epochMillis + tick * tickMillis;
    }

    public Instant toInstant(long tick) {
        return Instant.ofEpochMilli(toUnixMillis(tick));
    }

    /** The number of whole ticks in this duration. */
    public long countTicks(Duration duration) {
        return duration.toMillis() / tickMillis;
    }

    public Duration toDuration(long tickCount) {
        return Duration.ofMillis(tickCount * tickMillis);
    }

    public long getMaxTick() {
        return (1L << timeBits) - 1;
    }

    /** The last millisecond of the last tick. */
    public Instant getEnd() {
        return toInstant(getMaxTick() + 1).minusMillis(1);
    }

    /**
     * Reads an id's time field.
     *
     * @throws IllegalArgumentException if the id is negative or has more bits than the layout
     */
    public long extractTick(long id) {
        long tick = id >>> timeShift;
        if (tick > getMaxTick()) {
            long maxId = (1L << (timeBits + timeShift)) - 1;
            throw new IllegalArgumentException(id + " is not an id: ids run from 0 to " + maxId + ".");
        }
        return tick;
    }
}
