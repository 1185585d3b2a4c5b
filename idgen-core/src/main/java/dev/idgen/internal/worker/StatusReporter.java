package dev.idgen.internal.worker;

import dev.idgen.GeneratorStatus;
import dev.idgen.GeneratorStatus.State;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.allocation.Issuer;
import dev.idgen.internal.allocation.Range;
import dev.idgen.internal.allocation.RangeBounds;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Derives a {@link GeneratorStatus} from a generator's in-memory state. */
public final class StatusReporter {
    private StatusReporter() {}

    /** {@code statistics} is null for a generator without a store. */
    public static GeneratorStatus createStatus(
            Issuer issuer, IdClock clock, LeaseConfig config, @Nullable LeaseStatistics statistics, boolean closed) {
        Range range = issuer.getRange();
        long now = clock.readTick();
        boolean open = !range.isSealed();
        long idTick =
                Math.max(range.getLastTick(), Math.min(now, range.getBounds().reserveStart()));
        return new GeneratorStatus(
                closed ? State.CLOSED : determineState(issuer, range, now),
                open ? range.getWorkers() : List.of(),
                issuer.countIssued(),
                issuer.getOverflowCount(),
                Duration.ofNanos(issuer.getTotalWaitNanos()),
                statistics == null ? 0 : range.countRemainingReserve(),
                open ? config.layoutMath().toDuration(idTick - now) : Duration.ZERO,
                clock.getRegressionCount(),
                clock.getRegressionTicks(now, range.getLastTick()) > 0,
                statistics == null ? null : statistics.createSnapshot(config, System.nanoTime()));
    }

    private static State determineState(Issuer issuer, Range range, long now) {
        boolean lastAttemptFailed = issuer.getSource().getLastFailure() != null;
        if (range.isSealed()) {
            return lastAttemptFailed ? State.DOWN : State.IDLE;
        }
        if (issuer.wouldFail(range, now)) {
            return State.DOWN;
        }
        RangeBounds bounds = range.getBounds();
        // A clock that is too far ahead is past reserveStart even while renewals succeed.
        boolean renewalOverdue = now > bounds.reserveStart() && (!bounds.clockTooFarAhead() || lastAttemptFailed);
        return renewalOverdue ? State.ON_RESERVE : State.ACTIVE;
    }
}
