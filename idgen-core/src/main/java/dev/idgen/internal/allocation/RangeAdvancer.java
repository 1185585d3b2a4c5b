package dev.idgen.internal.allocation;

import dev.idgen.IdBlock;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.util.LayoutMath;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.LongPredicate;

/** Advances an issuer's range by many ticks at once, to reserve a block of ids or to pass another node's id. */
public final class RangeAdvancer {
    /** How long a call waits for a renewal from a store that is slow but has not failed. */
    private static final long RENEWAL_TIMEOUT_NANOS = TimeUnit.SECONDS.toNanos(10);
    /** The longest single wait for the clock, after which a step of the clock or a sealed range is noticed. */
    private static final long MAX_CLOCK_WAIT_MILLIS = 50;

    private final Issuer issuer;
    private final IdClock clock;
    private final LayoutMath layout;
    private final boolean hasDurableStore;

    private record Block(PositionEncoder encoder, long firstOrdinal, long size) implements IdBlock {
        @Override
        public long get(long index) {
            return encoder.toId(encoder.fromOrdinal(firstOrdinal + Objects.checkIndex(index, size)));
        }
    }

    /** Ids may be far ahead of the clock only if {@code hasDurableStore}: the store keeps its ceilings on a restart. */
    public RangeAdvancer(Issuer issuer, IdClock clock, LayoutMath layout, boolean hasDurableStore) {
        this.issuer = issuer;
        this.clock = clock;
        this.layout = layout;
        this.hasDurableStore = hasDurableStore;
    }

    /** Claims {@code count} consecutive positions, the last of which is at most {@code maxLead} ahead of the clock. */
    public IdBlock reserveBlock(long count, Duration maxLead) {
        if (count < 1 || count > IdBlock.MAX_SIZE) {
            throw new IllegalArgumentException("Cannot reserve " + count + " ids: count must be 1 to "
                    + IdBlock.MAX_SIZE + ". Reserve more ids in several blocks.");
        }
        if (!hasDurableStore) {
            throw new InvalidConfigurationException(
                    "reserve requires a durable lease store: a block is ahead of the clock, so without a stored ceiling"
                            + " a later process could issue its ids again.",
                    "Use a lease store other than Redis, or use nextIds.");
        }
        long waitedNanos = 0;
        while (true) {
            Range range = issuer.getRange();
            PositionEncoder encoder = range.encoder;
            long last = range.getPosition();
            if (last == Range.SEALED) {
                issuer.acquire();
                continue;
            }
            long now = clock.readAndRecordTick();
            clock.checkRegression(now, encoder.getTick(last));
            RangeBounds bounds = range.getBounds();
            if (now > bounds.reserveStart()
                    && waitedNanos < RENEWAL_TIMEOUT_NANOS
                    && issuer.shouldWaitForRenewal(bounds)) {
                waitedNanos += waitInterruptibly(1, waitedNanos);
                continue;
            }
            long cappedNow = bounds.limit() == layout.getMaxTick() ? now : Math.min(now, bounds.reserveStart());
            long startTick = Math.max(encoder.getTick(last), cappedNow);
            clock.requireInLayout(startTick);
            long firstOrdinal =
                    Math.max(encoder.toOrdinal(last) + 1, encoder.toOrdinal(encoder.toPosition(startTick, 0)));
            long lastOrdinal = firstOrdinal + count - 1;
            long endTick = encoder.getTickOfOrdinal(lastOrdinal);
            clock.requireInLayout(endTick);
            if (endTick - now > layout.countTicks(maxLead)) {
                throw new NoIdAvailableException(
                        "A block of " + count + " ids would put id time " + layout.toDuration(endTick - now)
                                + " ahead of the clock, and idgen.clock.max-drift allows " + maxLead + ".",
                        "Reserve fewer ids at a time, or lease more workers with idgen.worker.count.");
            }
            if (shouldWaitForLease(bounds, endTick, waitedNanos)) {
                waitedNanos += waitInterruptibly(1, waitedNanos);
            } else if (range.trySkipTo(last, encoder.fromOrdinal(lastOrdinal), count)) {
                return new Block(encoder, firstOrdinal, count);
            }
        }
    }

    /**
     * Skips every position whose id is at most {@code id}, which may be up to {@code maxLead} ahead of the clock.
     *
     * @param isExcessAllowed tests the milliseconds by which the id exceeds {@code maxLead}. It may call the store
     */
    public void advancePastId(long id, Duration maxLead, LongPredicate isExcessAllowed) {
        long tick = layout.extractTick(id);
        long waitedNanos = 0;
        long clockWaitNanos = 0;
        long clockTimeoutNanos = 0;
        while (true) {
            Range range = issuer.getRange();
            long last = range.getPosition();
            if (last == Range.SEALED) {
                issuer.acquire();
                continue;
            }
            long lastTick = range.encoder.getTick(last);
            long target = tick < lastTick ? last : range.encoder.findLastPositionAtMost(id, tick);
            if (target <= last) {
                return;
            }
            long leadMillis = tick > lastTick ? (tick - clock.readTick()) * layout.tickMillis() : 0;
            if (leadMillis > maxLead.toMillis() && !isExcessAllowed.test(leadMillis - maxLead.toMillis())) {
                throw new IllegalArgumentException("The id " + id + " is from " + layout.toInstant(tick) + ", "
                        + Duration.ofMillis(leadMillis)
                        + " ahead of this clock, and idgen.clock.max-observed-lead allows " + maxLead
                        + ". Check the sender's clock and layout, or raise that setting.");
            }
            if (!hasDurableStore && leadMillis > Issuer.MAX_LEAD.toMillis()) {
                // Without a stored ceiling, a later process starts at the clock. So wait for the clock.
                if (clockTimeoutNanos == 0) {
                    clockTimeoutNanos = TimeUnit.MILLISECONDS.toNanos(leadMillis) + Issuer.STALLED_CLOCK_TIMEOUT_NANOS;
                } else if (clockWaitNanos > clockTimeoutNanos) {
                    throw new NoIdAvailableException(
                            "The clock did not reach " + layout.toInstant(tick) + ", the time of the id " + id
                                    + ", within " + TimeUnit.NANOSECONDS.toMillis(clockWaitNanos) + " ms.",
                            "Check whether the clock has stopped or stepped back. With a durable lease store, observe"
                                    + " does not wait for the clock.");
                }
                // The clock can be anywhere within its current tick.
                long waitMillis = leadMillis - Issuer.MAX_LEAD.toMillis() - layout.tickMillis();
                clockWaitNanos += waitInterruptibly(Math.clamp(waitMillis, 1, MAX_CLOCK_WAIT_MILLIS), clockWaitNanos);
            } else if (shouldWaitForLease(range.getBounds(), tick, waitedNanos)) {
                waitedNanos += waitInterruptibly(1, waitedNanos);
            } else if (range.trySkipTo(last, target, 0)) {
                return;
            }
        }
    }

    /** Returns the elapsed nanoseconds. Clears the interrupt flag meanwhile, because an interrupted thread cannot park. */
    private long waitInterruptibly(long millis, long waitedNanos) {
        if (waitedNanos >= Issuer.INTERRUPT_TIMEOUT_NANOS
                && Thread.currentThread().isInterrupted()) {
            throw new NoIdAvailableException(
                    "The thread was interrupted while it waited for the clock or a renewal.", "Try again.");
        }
        boolean interrupted = Thread.interrupted();
        long elapsedNanos = issuer.waitNanos(TimeUnit.MILLISECONDS.toNanos(millis));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return elapsedNanos;
    }

    /**
     * Whether to wait for a renewal before advancing to {@code tick}. While the store responds, the lease is extended
     * first, which keeps the reserve intact. During an outage the reserve is used.
     *
     * @throws NoIdAvailableException if the wait is over and {@code tick} is above the limit
     */
    private boolean shouldWaitForLease(RangeBounds bounds, long tick, long waitedNanos) {
        // No renewal can extend a lease that reaches the end of the layout.
        if (tick <= bounds.reserveStart() || bounds.limit() == layout.getMaxTick()) {
            return false;
        }
        issuer.requestLeaseUntil(tick);
        boolean exceedsLimit = tick > bounds.limit();
        if (waitedNanos < RENEWAL_TIMEOUT_NANOS
                && (issuer.shouldWaitForRenewal(bounds)
                        || (exceedsLimit && issuer.getSource().getLastFailure() == null))) {
            return true;
        }
        if (exceedsLimit) {
            throw issuer.newNotRenewedException("it does not reach " + layout.toInstant(tick));
        }
        return false;
    }
}
