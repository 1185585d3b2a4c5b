package dev.idgen.spring.web;

import dev.idgen.internal.util.DaemonThreads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;

/** Measures how much a counter grew in the last second. A timer samples it, which adds no work to issuing an id. */
final class RateSampler implements AutoCloseable {
    private static final int SAMPLES_PER_SECOND = 20;

    private final LongSupplier counter;
    private final Deque<Long> samples = new ArrayDeque<>();
    private final ScheduledExecutorService timer;
    private final Future<?> samplingTask;

    RateSampler(LongSupplier counter) {
        this.counter = counter;
        recordSample();
        timer = Executors.newSingleThreadScheduledExecutor(DaemonThreads.newFactory("idgen-rate"));
        long periodMillis = 1000 / SAMPLES_PER_SECOND;
        samplingTask = timer.scheduleAtFixedRate(this::recordSample, periodMillis, periodMillis, TimeUnit.MILLISECONDS);
    }

    private synchronized void recordSample() {
        samples.addLast(counter.getAsLong());
        if (samples.size() > SAMPLES_PER_SECOND) {
            samples.removeFirst();
        }
    }

    synchronized long getLastSecondCount() {
        return counter.getAsLong() - samples.getFirst();
    }

    @Override
    public void close() {
        samplingTask.cancel(false);
        timer.shutdown();
    }
}
