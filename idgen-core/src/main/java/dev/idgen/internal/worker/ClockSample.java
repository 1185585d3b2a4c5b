package dev.idgen.internal.worker;

/**
 * The local time and the store's time at the same instant, in Unix milliseconds.
 *
 * @param storeMillis equal to {@code localMillis} if the store does not report its time
 * @param driftMillis a lower bound for how far the local clock is ahead of the store's, or behind it if negative. A
 *     slow round trip makes the bound weaker
 * @param ceilingCapped whether a ceiling may be at most one lease above {@code storeMillis}, because the store can lose it
 * @param hasStoreTime whether the store reported its time
 * @param startNanos the monotonic time before the clocks were read
 */
record ClockSample(
        long localMillis,
        long storeMillis,
        long driftMillis,
        boolean ceilingCapped,
        boolean hasStoreTime,
        long startNanos) {}
