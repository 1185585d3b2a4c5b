package dev.idgen;

import dev.idgen.IdLayout.Field;
import dev.idgen.internal.util.LayoutMath;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.EnumSet;
import java.util.List;

/** Validates the values of an {@link IdLayout.Builder}. Each check throws {@link InvalidConfigurationException}. */
final class LayoutLimits {
    private static final Duration MIN_LIFETIME = Duration.ofDays(365);
    /** About 35,000 years. It keeps arithmetic in milliseconds far from overflow. */
    private static final long MAX_LIFETIME_MILLIS = 1L << 50;

    private static final long YEAR_10000_EPOCH_SECOND = 253402300800L;

    private LayoutLimits() {}

    static void checkEpoch(Instant epoch) {
        if (epoch.isBefore(Instant.EPOCH)
                || epoch.getEpochSecond() >= YEAR_10000_EPOCH_SECOND
                || !epoch.equals(epoch.truncatedTo(ChronoUnit.MILLIS))) {
            throw new InvalidConfigurationException(
                    "The epoch " + epoch + " is not a whole millisecond of the years 1970 to 9999.",
                    "Set idgen.layout.epoch to an instant such as 2025-01-01T00:00:00Z.");
        }
    }

    static void checkTick(Duration tick) {
        if (tick.compareTo(Duration.ofMillis(1)) < 0
                || tick.compareTo(Duration.ofSeconds(1)) > 0
                || !tick.equals(tick.truncatedTo(ChronoUnit.MILLIS))) {
            throw new InvalidConfigurationException(
                    "The tick is " + tick + ".", "Set idgen.layout.tick to 1 to 1000 whole milliseconds.");
        }
    }

    static void checkOrder(List<Field> order) {
        if (!order.containsAll(List.of(Field.WORKER, Field.SEQUENCE))
                || EnumSet.copyOf(order).size() != order.size()) {
            throw new InvalidConfigurationException(
                    "The order of fields is " + order + ".",
                    "In idgen.layout.order, name worker and sequence once each, and tenant at most once.");
        }
    }

    /** Returns {@code bits}. */
    static int checkWidth(String fieldName, int bits, int min, int max) {
        if (bits < min || bits > max) {
            throw new InvalidConfigurationException(
                    "The layout assigns " + bits + " bits to " + fieldName + ", which must have " + min + " to " + max
                            + ".",
                    "Change the widths in idgen.layout.*.");
        }
        return bits;
    }

    static void checkTimeBits(LayoutMath layout) {
        int min = countBitsFor(layout.countTicks(MIN_LIFETIME));
        int max = getMaxTimeBits(layout.timeShift(), layout.tickMillis());
        if (layout.timeBits() < min || layout.timeBits() > max) {
            throw new InvalidConfigurationException(
                    "The layout assigns " + layout.timeBits() + " bits to time and " + layout.timeShift()
                            + " to its other fields. With a tick of " + layout.tickMillis() + " ms, time needs " + min
                            + " bits to last a year, and can have " + max + " at most.",
                    "Change the widths or the tick in idgen.layout.*.");
        }
    }

    /** The bits that remain of 63 after {@code otherBits}, limited by the maximum lifetime. */
    static int getMaxTimeBits(int otherBits, long tickMillis) {
        return Math.min(Long.SIZE - 1 - otherBits, countBitsFor(MAX_LIFETIME_MILLIS / tickMillis + 1) - 1);
    }

    /** The number of bits that can represent {@code valueCount} different values. */
    private static int countBitsFor(long valueCount) {
        return Long.SIZE - Long.numberOfLeadingZeros(valueCount - 1);
    }
}
