package dev.idgen.internal.allocation;

import dev.idgen.internal.util.LayoutMath;
import java.util.List;

/**
 * Maps positions to the ids of a set of workers, preserving order.
 *
 * <p>A <em>position</em> has a tick in its high bits and a <em>slot</em> in its low bits. The slots of a tick are the
 * sequence numbers of the lowest worker, then those of the next worker, and so on. With one worker, the slot is the
 * sequence number. An <em>ordinal</em> numbers the positions consecutively: positions have gaps between ticks unless the
 * number of workers is a power of two.
 */
final class PositionEncoder {
    final List<Integer> workers;
    private final int slotBits;
    private final long slotMask;
    private final int maxSlot;
    private final int sequenceBits;
    private final int sequenceMask;
    private final int timeShift;
    private final int sequenceShift;
    private final long[] shiftedWorkers;

    PositionEncoder(LayoutMath layout, List<Integer> workers) {
        this.workers = workers.stream().sorted().toList();
        this.sequenceBits = layout.sequenceBits();
        this.sequenceMask = (1 << sequenceBits) - 1;
        this.maxSlot = (workers.size() << sequenceBits) - 1;
        this.slotBits = Integer.SIZE - Integer.numberOfLeadingZeros(maxSlot);
        this.slotMask = (1L << slotBits) - 1;
        this.timeShift = layout.timeShift();
        this.sequenceShift = layout.sequenceShift();
        this.shiftedWorkers = this.workers.stream()
                .mapToLong(worker -> (long) worker << layout.workerShift())
                .toArray();
    }

    long getTick(long position) {
        return position >> slotBits;
    }

    long toPosition(long tick, int slot) {
        return tick << slotBits | slot;
    }

    long getLastPosition(long tick) {
        return toPosition(tick, maxSlot);
    }

    /** The number of positions after this one in the same tick. */
    int countRemainingSlots(long position) {
        return maxSlot - (int) (position & slotMask);
    }

    /** The number of positions after this one in the same tick and with the same worker. */
    private int countRemainingSequences(long position) {
        return ~(int) position & sequenceMask;
    }

    long getNextPosition(long position) {
        return countRemainingSlots(position) > 0 ? position + 1 : toPosition(getTick(position) + 1, 0);
    }

    /** The tick of the next position. It is correct after the layout's last position too, whose successor overflows. */
    long getTickOfNextPosition(long position) {
        return countRemainingSlots(position) > 0 ? getTick(position) : getTick(position) + 1;
    }

    long toOrdinal(long position) {
        return getTick(position) * (maxSlot + 1L) + (position & slotMask);
    }

    long getTickOfOrdinal(long ordinal) {
        return Long.divideUnsigned(ordinal, maxSlot + 1L);
    }

    long fromOrdinal(long ordinal) {
        return toPosition(getTickOfOrdinal(ordinal), (int) (ordinal % (maxSlot + 1L)));
    }

    long toId(long position) {
        int slot = (int) (position & slotMask);
        return getTick(position) << timeShift
                | shiftedWorkers[slot >>> sequenceBits]
                | (long) (slot & sequenceMask) << sequenceShift;
    }

    /** Writes the ids of {@code count} consecutive positions of one tick, starting at {@code ids[offset]}. */
    void writeIds(long[] ids, int offset, long firstPosition, int count) {
        long increment = 1L << sequenceShift;
        int written = 0;
        while (written < count) {
            int end = written + Math.min(count - written, countRemainingSequences(firstPosition + written) + 1);
            long id = toId(firstPosition + written);
            for (int i = offset + written; i < offset + end; i++) {
                ids[i] = id;
                id += increment;
            }
            written = end;
        }
    }

    /**
     * Finds by binary search the highest position whose id is at most {@code id}, whose tick is {@code tick}. The result
     * is the last position of the previous tick if all ids of this tick are greater.
     */
    long findLastPositionAtMost(long id, long tick) {
        int low = -1;
        int high = maxSlot + 1;
        while (high - low > 1) {
            int middle = (low + high) >> 1;
            if (toId(toPosition(tick, middle)) <= id) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low < 0 ? getLastPosition(tick - 1) : toPosition(tick, low);
    }
}
