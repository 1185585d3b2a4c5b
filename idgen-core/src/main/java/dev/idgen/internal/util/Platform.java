package dev.idgen.internal.util;

import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.LockSupport;

/** The monotonic clock, thread parking and randomness. Deterministic tests replace them in a subclass. */
public class Platform {
    public static final Platform SYSTEM = new Platform();

    protected Platform() {}

    public long nanoTime() {
        return System.nanoTime();
    }

    /** May return early. It neither throws on an interrupt nor clears the interrupt flag. */
    public void parkNanos(long nanos) {
        LockSupport.parkNanos(nanos);
    }

    /** A random number from 0 to {@code bound - 1}. */
    public int nextRandomInt(int bound) {
        return ThreadLocalRandom.current().nextInt(bound);
    }

    /** Uses the operating system's randomness, so that two processes restored from one checkpoint get different tokens. */
    public String newToken() {
        return UUID.randomUUID().toString();
    }
}
