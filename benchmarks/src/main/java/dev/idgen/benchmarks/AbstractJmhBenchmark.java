package dev.idgen.benchmarks;

import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The settings that the JMH benchmarks inherit. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 5, time = 400, timeUnit = TimeUnit.MILLISECONDS)
@Fork(1)
public abstract class AbstractJmhBenchmark {
    /**
     * Waits until the clock has passed the timestamps of a burst of {@code idCount} ids. It spins, because a core runs
     * slower just after a sleep.
     */
    static void waitForClock(int idCount) {
        long deadlineNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(2L + idCount / 4096);
        while (System.nanoTime() < deadlineNanos) {
            Thread.onSpinWait();
        }
    }
}
