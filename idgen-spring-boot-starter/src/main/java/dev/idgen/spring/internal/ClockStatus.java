package dev.idgen.spring.internal;

import dev.idgen.GeneratorStatus;
import java.time.Duration;

/** Whether the timestamps of new ids are accurate. Ids are unique and increasing in every status. */
public enum ClockStatus {
    SYNCHRONIZED,
    /** The clock is still behind an earlier reading. */
    STEPPED_BACK,
    /** The clock differs from the lease store's by more than {@link #MAX_DRIFT}. */
    DRIFTING,
    /** Timestamps are more than {@link #MAX_LEAD} ahead of the clock, for example after a failover of the store. */
    AHEAD,
    /** Ids come from the reserve, so their timestamps are behind the clock. */
    LAGGING,
    /** The generator's ids contain no timestamp. */
    UNKNOWN;

    /** The threshold of the IdgenClockDriftHigh alert. */
    private static final Duration MAX_DRIFT = Duration.ofMillis(100);

    private static final Duration MAX_LEAD = Duration.ofSeconds(1);

    public static ClockStatus of(GeneratorStatus status) {
        GeneratorStatus.Lease lease = status.lease();
        if (status.clockSteppedBack()) {
            return STEPPED_BACK;
        }
        if (lease != null && lease.drift().abs().compareTo(MAX_DRIFT) > 0) {
            return DRIFTING;
        }
        if (status.lead().compareTo(MAX_LEAD) > 0) {
            return AHEAD;
        }
        return status.lead().isNegative() ? LAGGING : SYNCHRONIZED;
    }
}
