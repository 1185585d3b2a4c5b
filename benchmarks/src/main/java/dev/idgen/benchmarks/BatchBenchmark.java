package dev.idgen.benchmarks;

import dev.idgen.IdGenerator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Measures {@code nextIds(1000)} after an idle period. The other libraries have no batch call, so a loop fills their
 * array.
 */
public class BatchBenchmark extends AbstractJmhBenchmark {
    private static final int BATCH_SIZE = 1000;

    @Param({"IDGEN", "COSID", "MYBATIS_PLUS", "TSID_1024"})
    public GeneratorKind kind;

    private IdGenerator generator;

    @Setup
    public void createGenerator() {
        generator = kind.createGenerator();
        // With a pause before each call, JMH's warm-up makes too few calls to trigger JIT compilation.
        for (int i = 0; i < 50_000; i++) {
            generator.nextIds(100);
        }
    }

    @Setup(Level.Invocation)
    public void pauseBetweenBatches() {
        waitForClock(BATCH_SIZE);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH_SIZE)
    public long[] nextIds() {
        return generator.nextIds(BATCH_SIZE);
    }

    /** The baseline: only the allocation of the array, which does not depend on {@link #kind}. */
    @Benchmark
    @OperationsPerInvocation(BATCH_SIZE)
    public long[] allocateArray() {
        return new long[BATCH_SIZE];
    }
}
