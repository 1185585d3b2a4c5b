package dev.idgen.internal.allocation;

import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The ticks that the last renewal allows a {@link Range} to use.
 *
 * @param reserveStart id time follows the clock up to this tick. The ticks after it, up to {@code limit}, are the
 *     <em>reserve</em>, which is used slot by slot while renewals fail
 * @param limit the highest tick that an id may have
 * @param clockTooFarAhead whether the local clock is unusable, so that {@code reserveStart} is the store's time and
 *     replaces the clock
 * @param renewalDeadlineNanos the monotonic time until which callers wait for newer bounds. It is null until the first
 *     caller needs them
 */
public record RangeBounds(
        long reserveStart, long limit, boolean clockTooFarAhead, AtomicReference<@Nullable Long> renewalDeadlineNanos) {

    public static RangeBounds of(long reserveStart, long limit) {
        return new RangeBounds(reserveStart, limit, false, new AtomicReference<>());
    }

    /** The deadline has already passed, because no renewal would reach the local clock's time. */
    public static RangeBounds forClockTooFarAhead(long reserveStart, long limit, long nowNanos) {
        return new RangeBounds(reserveStart, limit, true, new AtomicReference<>(nowNanos));
    }
}
