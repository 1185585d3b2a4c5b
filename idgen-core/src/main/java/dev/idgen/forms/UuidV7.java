package dev.idgen.forms;

import dev.idgen.IdLayout;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;

/**
 * Embeds an id in a version 7 UUID (RFC 9562): its time as the 48-bit timestamp, then its other fields, then random bits.
 * Such UUIDs are as unique as their ids and sort the same way. They are not secrets.
 */
public final class UuidV7 {
    /** The bits after the timestamp are 12 before the variant and 62 after it. */
    private static final int HIGH_BITS = 12;

    private static final long VERSION = 0x7000;
    private static final long VARIANT = Long.MIN_VALUE;

    private UuidV7() {}

    /**
     * Creates a UUID for a new id. Its last bits are random on each call, so store the result.
     *
     * @throws IllegalArgumentException if the id does not fit the layout, or is from after the year 10889
     */
    public static UUID of(long id, IdLayout layout) {
        long millis = layout.decode(id).time().toEpochMilli();
        if (millis >>> 48 != 0) {
            throw new IllegalArgumentException(
                    "The id " + id + " is from after the year 10889, the limit of a UUID's timestamp.");
        }
        int width = countNonTimeBits(layout);
        long payload = id << (Long.SIZE - width) | ThreadLocalRandom.current().nextLong() >>> width;
        long randomBits = ThreadLocalRandom.current().nextInt(1 << 10);
        return new UUID(
                millis << 16 | VERSION | payload >>> (Long.SIZE - HIGH_BITS),
                VARIANT | payload << HIGH_BITS >>> 2 | randomBits);
    }

    /**
     * Extracts the id from a UUID that {@link #of} created with the same layout.
     *
     * @throws IllegalArgumentException if the UUID has another version, or a time outside the layout's range
     */
    public static long toId(UUID uuid, IdLayout layout) {
        if (uuid.version() != 7 || uuid.variant() != 2) {
            throw new IllegalArgumentException(uuid + " contains no id: it is not a version 7 UUID.");
        }
        long high = uuid.getMostSignificantBits();
        long payload = high << (Long.SIZE - HIGH_BITS) | uuid.getLeastSignificantBits() << 2 >>> HIGH_BITS;
        return layout.firstIdAt(Instant.ofEpochMilli(high >>> 16)) | payload >>> (Long.SIZE - countNonTimeBits(layout));
    }

    private static int countNonTimeBits(IdLayout layout) {
        return layout.tenantBits() + layout.datacenterBits() + layout.machineBits() + layout.sequenceBits();
    }
}
