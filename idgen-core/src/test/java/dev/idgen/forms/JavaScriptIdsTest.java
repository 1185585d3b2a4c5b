package dev.idgen.forms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdLayout;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class JavaScriptIdsTest {
    private Instant now = Instant.parse("2027-01-08T12:00:00Z");
    private final JavaScriptIds ids = new JavaScriptIds(IdLayout.DEFAULT, () -> now);

    @Test
    void idsUpToOneDayAheadRequireStringsAndTheBoundFollowsTheClock() {
        long lastId = IdLayout.DEFAULT.lastIdAt(now.plus(Duration.ofDays(1)));

        assertThat(ids.requiresString(1L << 53)).isTrue();
        assertThat(ids.requiresString(lastId)).isTrue();
        assertThat(ids.requiresString(lastId + 1)).isFalse();
        now = now.plusMillis(1);
        assertThat(ids.requiresString(lastId + 1)).isTrue();
    }

    @Test
    void ceilingGuardIdsRequireStrings() {
        assertThat(ids.requiresString(9_000_000_000_000_000_000L)).isTrue();
        assertThat(ids.requiresString(8_999_999_999_999_999_999L)).isFalse();
    }

    @Test
    void countsSentinelsAndNanosecondTimestampsStayNumbers() {
        long nanos = now.toEpochMilli() * 1_000_000;
        for (long value : new long[] {0, (1L << 53) - 1, -(1L << 55), Long.MIN_VALUE, Long.MAX_VALUE, nanos}) {
            assertThat(ids.requiresString(value)).as("%d", value).isFalse();
        }
    }

    @Test
    void clockOutsideTheLayoutIsNoError() {
        now = Instant.EPOCH;
        assertThat(ids.requiresString(1L << 60)).isFalse();
        now = IdLayout.DEFAULT.end();
        assertThat(ids.requiresString(1L << 60)).isTrue();
    }
}
