package dev.idgen;

import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;

/** A stopped or running clock that a test can advance, also by a negative duration. */
final class TestClock implements InstantSource {
    private final InstantSource base;
    private volatile long offsetMillis;

    private TestClock(InstantSource base) {
        this.base = base;
    }

    static TestClock stoppedAt(Instant time) {
        return new TestClock(InstantSource.fixed(time));
    }

    static TestClock running() {
        return new TestClock(InstantSource.system());
    }

    synchronized void advance(Duration duration) {
        offsetMillis += duration.toMillis();
    }

    @Override
    public Instant instant() {
        return Instant.ofEpochMilli(base.millis() + offsetMillis);
    }
}
