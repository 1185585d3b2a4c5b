package dev.idgen.internal.allocation;

import dev.idgen.internal.util.LayoutMath;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The state of one acquisition: the ticks (floor, limit] in which its workers may issue ids, and the position of the
 * last id. The initial position is the last slot of the floor, so the first id has a later tick. The package
 * documentation explains why concurrent use is safe.
 */
public final class Range {
    /** The position of a sealed range. Its tick is far below any clock value, so the fast path rejects it for free. */
    static final long SEALED = Long.MIN_VALUE;

    final PositionEncoder encoder;
    private final long initialPosition;
    private final AtomicLong position;
    /** Counting ids would slow down every call, so their number is derived from the positions that were skipped. */
    private final AtomicLong skippedCount = new AtomicLong();

    private long positionBeforeSeal;
    private volatile RangeBounds bounds;

    Range(PositionEncoder encoder, long floor, RangeBounds bounds) {
        this.encoder = encoder;
        this.initialPosition = encoder.getLastPosition(floor);
        this.position = new AtomicLong(initialPosition);
        this.bounds = bounds;
    }

    /** The placeholder that a generator has before its first acquisition. */
    static Range createSealed(LayoutMath layout) {
        Range range = new Range(new PositionEncoder(layout, List.of(0)), -1, RangeBounds.of(-1, -1));
        range.seal();
        return range;
    }

    public List<Integer> getWorkers() {
        return encoder.workers;
    }

    long getPosition() {
        return position.get();
    }

    boolean isAfterInitialPosition(long position) {
        return position > initialPosition;
    }

    /** Claims every position after {@code expected} up to {@code target}. Fails if the position has changed. */
    boolean tryAdvance(long expected, long target) {
        return position.compareAndSet(expected, target);
    }

    /** Same as {@link #tryAdvance}, where only the last {@code idCount} positions become ids. */
    boolean trySkipTo(long expected, long target, long idCount) {
        // Counted before the move, so that a concurrent reader may see too few issued ids but never too many.
        long skipped = encoder.toOrdinal(target) - encoder.toOrdinal(expected) - idCount;
        skippedCount.addAndGet(skipped);
        boolean advanced = tryAdvance(expected, target);
        if (!advanced) {
            skippedCount.addAndGet(-skipped);
        }
        return advanced;
    }

    public RangeBounds getBounds() {
        return bounds;
    }

    /** The store must have confirmed the new limit, and it must not be lower than the current one. */
    public void updateBounds(RangeBounds confirmedBounds) {
        bounds = confirmedBounds;
    }

    /** Permanently stops issuing. Returns the tick of the last id, or the floor if no id was issued. */
    public synchronized long seal() {
        long last = position.getAndSet(SEALED);
        if (last != SEALED) {
            positionBeforeSeal = last;
        }
        return encoder.getTick(positionBeforeSeal);
    }

    public boolean isSealed() {
        return getPosition() == SEALED;
    }

    /** The tick of the last id, or the floor if no id was issued. */
    public long getLastTick() {
        return encoder.getTick(getLastIdPosition());
    }

    private synchronized long getLastIdPosition() {
        long last = getPosition();
        return last == SEALED ? positionBeforeSeal : last;
    }

    /** The number of unused positions in the reserve: a lower bound for the ids that are available without a renewal. */
    public long countRemainingReserve() {
        long last = getPosition();
        if (last == SEALED) {
            return 0;
        }
        RangeBounds current = bounds;
        long start = Math.max(last, encoder.getLastPosition(current.reserveStart()));
        long end = encoder.getLastPosition(current.limit());
        return Math.max(0, encoder.toOrdinal(end) - encoder.toOrdinal(start));
    }

    /** The result can be too low, or negative, while another thread is in {@link #trySkipTo}. */
    long countIssued() {
        return encoder.toOrdinal(getLastIdPosition()) - encoder.toOrdinal(initialPosition) - skippedCount.get();
    }
}
