package dev.idgen.internal.allocation;

import dev.idgen.IdGenerator;
import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.util.IdArrays;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.internal.util.Platform;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/**
 * Issues ids from the current {@link Range}, following the clock.
 *
 * <p>{@link #nextId} is the fast path, which takes the next slot of the current tick. {@link #claimPositions} handles
 * every other case. The <em>lead</em> is the number of ticks by which an id is ahead of the clock.
 */
public final class Issuer {
    /** The maximum lead during a burst. A caller that would exceed it waits for the clock. */
    static final Duration MAX_LEAD = Duration.ofMillis(5);

    /** How long an interrupted caller still waits for a worker, a renewal or the clock. */
    public static final long INTERRUPT_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);

    private static final long POLL_INTERVAL_NANOS = TimeUnit.MICROSECONDS.toNanos(100);
    private static final long RENEWAL_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(1);
    /** A clock that does not advance for this long is treated like one that stepped back. */
    static final long STALLED_CLOCK_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(3);

    private static final long NO_POSITION = -1;

    private final LayoutMath layout;
    private final IdClock clock;
    private final Platform platform;
    private final Executor acquisitionExecutor;
    private final RangeSource source;
    private final int startSlotBound;
    private final long maxLead;
    private final long maxFastPathLead;
    private final long tickNanos;
    private final LongAdder overflowCount = new LongAdder();
    private final LongAdder totalWaitNanos = new LongAdder();
    private final AtomicLong requestedTick = new AtomicLong(-1);
    private volatile Range range;
    private volatile long lastThrottledTickNanos;

    // Guarded by this.
    private Range previousRange;
    private long issuedBeforePreviousRange;
    private long highestIssuedCount;

    /**
     * Creates an issuer whose range is sealed, so that its first call acquires a worker.
     *
     * @param acquisitionExecutor runs {@link RangeSource#acquire} on the calling thread. A framework can intercept it
     * @param sourceFactory creates the source, which needs a reference to this issuer
     */
    public Issuer(
            LayoutMath layout,
            IdClock clock,
            Platform platform,
            Executor acquisitionExecutor,
            Function<Issuer, RangeSource> sourceFactory) {
        this.layout = layout;
        this.clock = clock;
        this.platform = platform;
        this.acquisitionExecutor = acquisitionExecutor;
        // A random start in the first quarter of the sequence distributes id % n evenly and leaves most slots usable.
        this.startSlotBound = Math.max(1, (1 << layout.sequenceBits()) / 4);
        this.maxLead = layout.countTicks(MAX_LEAD);
        this.maxFastPathLead = Math.min(maxLead, clock.getMaxRegressionTicks());
        this.tickNanos = TimeUnit.MILLISECONDS.toNanos(layout.tickMillis());
        this.range = Range.createSealed(layout);
        this.previousRange = range;
        this.lastThrottledTickNanos = platform.nanoTime() - tickNanos;
        this.source = sourceFactory.apply(this);
    }

    public long nextId() {
        long now = clock.readTick();
        Range current = range;
        PositionEncoder encoder = current.encoder;
        long last = current.getPosition();
        long lead = encoder.getTick(last) - now;
        if (lead >= 0
                && lead <= maxFastPathLead
                && encoder.countRemainingSlots(last) > 0
                && current.tryAdvance(last, last + 1)) {
            return encoder.toId(last + 1);
        }
        return nextIdOnSlowPath();
    }

    private long nextIdOnSlowPath() {
        while (true) {
            Range current = range;
            long position = claimPositions(current, 1, true);
            if (position != NO_POSITION) {
                return current.encoder.toId(position);
            }
        }
    }

    public OptionalLong tryNextId() {
        Range current = range;
        long position = claimPositions(current, 1, false);
        return position == NO_POSITION ? OptionalLong.empty() : OptionalLong.of(current.encoder.toId(position));
    }

    public long[] nextIds(int count) {
        long[] ids = IdArrays.allocate(count, IdGenerator.MAX_BATCH);
        int filledCount = 0;
        while (filledCount < count) {
            Range current = range;
            long first = claimPositions(current, count - filledCount, true);
            if (first != NO_POSITION) {
                int claimedCount = Math.min(count - filledCount, current.encoder.countRemainingSlots(first) + 1);
                current.encoder.writeIds(ids, filledCount, first, claimedCount);
                filledCount += claimedCount;
            }
        }
        return ids;
    }

    /**
     * Claims up to {@code maxCount} consecutive positions within one tick.
     *
     * @return the first position, or {@link #NO_POSITION} if the range is sealed (retry on the new current range) or if
     *     the call would block and {@code mayBlock} is false
     */
    private long claimPositions(Range current, int maxCount, boolean mayBlock) {
        PositionEncoder encoder = current.encoder;
        long waitedNanos = 0;
        while (true) {
            long last = current.getPosition();
            if (last == Range.SEALED) {
                if (mayBlock) {
                    acquire();
                }
                return NO_POSITION;
            }

            // 1. Choose the position: a random slot if the clock has reached a new tick, otherwise the next one.
            // The clock is read after the position, so a pause of this thread cannot appear as an excessive lead.
            long now = clock.readAndRecordTick();
            long lastTick = encoder.getTick(last);
            clock.checkRegression(now, lastTick);
            RangeBounds bounds = current.getBounds();
            long cappedNow = Math.min(now, bounds.reserveStart());
            long first = lastTick < cappedNow
                    ? encoder.toPosition(cappedNow, platform.nextRandomInt(startSlotBound))
                    : encoder.getNextPosition(last);
            long tick = Math.max(cappedNow, encoder.getTickOfNextPosition(last));

            // 2. Check its tick against the layout and the lease.
            if (isOutsideLayout(bounds, now, lastTick, tick)) {
                throw clock.newOutsideLayoutException(now < 0 ? now : Math.max(now, tick));
            }
            boolean needsRenewal = now > bounds.reserveStart() || tick > bounds.limit();
            if (needsRenewal && waitedNanos < RENEWAL_TIMEOUT_NANOS && shouldWaitForRenewal(bounds)) {
                if (!mayBlock) {
                    return NO_POSITION;
                }
                waitedNanos += waitOnePollInterval();
                continue;
            }
            if (tick > bounds.limit()) {
                throw newNotRenewedException("its reserve of ids is exhausted");
            }

            // 3. Claim positions in the current tick.
            int count = Math.min(maxCount, encoder.countRemainingSlots(first) + 1);
            if (tick == lastTick) {
                if (current.tryAdvance(last, last + count)) {
                    return first;
                }
                continue;
            }

            // 4. Or enter a new tick. A burst that has just reached maxLead waits for the clock. A larger lead means
            // that the clock is behind, so id time is only throttled to one tick per tick of the monotonic clock.
            long lead = tick - now;
            boolean throttled = (bounds.clockTooFarAhead() ? tick - cappedNow : lead) > maxLead;
            if ((lead == maxLead + 1 && waitedNanos < STALLED_CLOCK_TIMEOUT_NANOS)
                    || (throttled && platform.nanoTime() - lastThrottledTickNanos < tickNanos)) {
                if (!mayBlock) {
                    return NO_POSITION;
                }
                waitedNanos += waitOnePollInterval();
            } else if (current.trySkipTo(last, first + count - 1, count)) {
                if (throttled) {
                    lastThrottledTickNanos = platform.nanoTime();
                }
                if (lastTick >= cappedNow && current.isAfterInitialPosition(last)) {
                    overflowCount.increment();
                }
                return first;
            }
        }
    }

    /**
     * A clock before the epoch is an error only if there is no earlier id to continue from. A clock after the layout's
     * end is an error only once the lease reaches that end.
     */
    private boolean isOutsideLayout(RangeBounds bounds, long now, long lastTick, long tick) {
        return (now < 0 && lastTick < 0)
                || (bounds.limit() == layout.getMaxTick() && Math.max(now, tick) > bounds.limit());
    }

    /** Whether a call on this open range would fail at the tick {@code now}, unless a renewal succeeded. */
    public boolean wouldFail(Range openRange, long now) {
        long last = openRange.getPosition();
        long lastTick = openRange.encoder.getTick(last);
        long tick = openRange.encoder.getTickOfNextPosition(last);
        RangeBounds bounds = openRange.getBounds();
        return tick > bounds.limit()
                || isOutsideLayout(bounds, now, lastTick, tick)
                || clock.getRegressionTicks(now, lastTick) > clock.getMaxRegressionTicks();
    }

    /**
     * Whether the renewal deadline of these bounds is still in the future. The first caller sets it and requests the
     * renewal. All callers share that deadline, so that an outage delays them once and not on every call.
     */
    boolean shouldWaitForRenewal(RangeBounds bounds) {
        Long deadline = bounds.renewalDeadlineNanos().get();
        if (deadline != null) {
            return platform.nanoTime() - deadline < 0;
        }
        if (bounds.renewalDeadlineNanos().compareAndSet(null, platform.nanoTime() + RENEWAL_TIMEOUT_NANOS)) {
            source.requestRenewal();
        }
        return true;
    }

    private long waitOnePollInterval() {
        return waitNanos(POLL_INTERVAL_NANOS);
    }

    /** Returns the elapsed nanoseconds. */
    long waitNanos(long nanos) {
        long startNanos = platform.nanoTime();
        platform.parkNanos(nanos);
        long elapsedNanos = platform.nanoTime() - startNanos;
        totalWaitNanos.add(elapsedNanos);
        return elapsedNanos;
    }

    NoIdAvailableException newNotRenewedException(String consequence) {
        RuntimeException failure = source.getLastFailure();
        return new NoIdAvailableException(
                "The lease on worker " + range.getWorkers().getFirst() + " could not be renewed, and " + consequence
                        + ".",
                "Calls succeed again after the next successful renewal."
                        + (failure == null ? "" : " The last attempt failed: " + failure.getMessage()),
                failure);
    }

    /** Makes the next renewal extend the lease beyond this tick, which is ahead of both the clock and the last id. */
    void requestLeaseUntil(long tick) {
        requestedTick.accumulateAndGet(tick, Math::max);
    }

    /** The tick that a renewal must extend the lease beyond, in addition to the clock's. */
    public long getRequiredTick() {
        return Math.max(range.getLastTick(), requestedTick.get());
    }

    /** Seals the current range and opens a new one, which starts above both {@code floor} and every issued id. */
    public synchronized Range openRange(List<Integer> workers, long floor, RangeBounds bounds) {
        Range oldRange = range;
        Range newRange = new Range(new PositionEncoder(layout, workers), Math.max(floor, oldRange.seal()), bounds);
        range = newRange;
        // A caller may still be in trySkipTo on oldRange, so its count is added to the total only at the next call.
        issuedBeforePreviousRange += previousRange.countIssued();
        previousRange = oldRange;
        return newRange;
    }

    /** Blocks until the range is open. */
    public void acquire() {
        acquisitionExecutor.execute(source::acquire);
    }

    public Range getRange() {
        return range;
    }

    public RangeSource getSource() {
        return source;
    }

    /** Never decreases, although {@link Range#countIssued} can. */
    public synchronized long countIssued() {
        long count = issuedBeforePreviousRange + previousRange.countIssued() + range.countIssued();
        highestIssuedCount = Math.max(highestIssuedCount, count);
        return highestIssuedCount;
    }

    public long getOverflowCount() {
        return overflowCount.sum();
    }

    public long getTotalWaitNanos() {
        return totalWaitNanos.sum();
    }
}
