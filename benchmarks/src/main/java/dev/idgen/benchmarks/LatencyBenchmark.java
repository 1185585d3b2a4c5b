package dev.idgen.benchmarks;

import dev.idgen.IdGenerator;
import dev.idgen.testing.Threads;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.LongAccumulator;

/** Times every call of threads that never pause. It does not use JMH, which cannot run 10,000 virtual threads. */
public final class LatencyBenchmark {
    private static final int ID_COUNT = 4_000_000;
    private static final int VIRTUAL_THREAD_COUNT = 10_000;

    private LatencyBenchmark() {}

    static void main() throws Exception {
        System.out.printf("%-16s %8s %12s %10s %12s%n", "", "threads", "M ids/s", "p99 ns", "p99.99 ns");
        for (GeneratorKind kind : List.of(
                GeneratorKind.IDGEN, GeneratorKind.COSID, GeneratorKind.IDGEN_8_WORKERS, GeneratorKind.TSID_1024)) {
            IdGenerator generator = kind.createGenerator();
            for (int threadCount : new int[] {1, 2, 64, VIRTUAL_THREAD_COUNT}) {
                measureLatencies(generator, threadCount); // Warm-up.
                System.out.printf("%-16s %8d %s%n", kind, threadCount, measureLatencies(generator, threadCount));
            }
        }
    }

    private static String measureLatencies(IdGenerator generator, int threadCount) throws Exception {
        ExecutorService executor = threadCount == VIRTUAL_THREAD_COUNT
                ? Executors.newVirtualThreadPerTaskExecutor()
                : Executors.newFixedThreadPool(threadCount);
        int idsPerThread = ID_COUNT / threadCount;
        long[] nanos = new long[idsPerThread * threadCount];
        LongAccumulator startNanos = new LongAccumulator(Math::min, Long.MAX_VALUE);
        LongAccumulator endNanos = new LongAccumulator(Math::max, Long.MIN_VALUE);
        Threads.runConcurrently(executor, threadCount, threadIndex -> {
            long sum = 0;
            long before = System.nanoTime();
            startNanos.accumulate(before);
            for (int i = threadIndex * idsPerThread; i < (threadIndex + 1) * idsPerThread; i++) {
                sum += generator.nextId();
                long after = System.nanoTime();
                nanos[i] = after - before;
                before = after;
            }
            endNanos.accumulate(before);
            return sum;
        });
        Arrays.sort(nanos);
        return String.format(
                "%12.2f %10d %12d",
                nanos.length * 1e3 / (endNanos.get() - startNanos.get()),
                nanos[(int) (nanos.length * 0.99)],
                nanos[(int) (nanos.length * 0.9999)]);
    }
}
