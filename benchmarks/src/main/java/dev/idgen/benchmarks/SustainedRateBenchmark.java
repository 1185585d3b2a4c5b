package dev.idgen.benchmarks;

import dev.idgen.IdGenerator;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/**
 * Measures one thread that never pauses. With accurate timestamps, one worker is limited to 4,096 ids per millisecond,
 * or 244 ns per id.
 */
public class SustainedRateBenchmark extends AbstractJmhBenchmark {
    @Param({"IDGEN", "IDGEN_8_WORKERS", "COSID", "TSID_1024", "IDGEN_SEGMENTS", "COSID_SEGMENTS", "ATOMIC_COUNTER"})
    public GeneratorKind kind;

    private IdGenerator generator;

    @Setup
    public void createGenerator() {
        generator = kind.createGenerator();
    }

    @Benchmark
    public long nextId() {
        return generator.nextId();
    }
}
