package dev.idgen.benchmarks;

import dev.idgen.IdGenerator;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

/** Measures consecutive {@code nextId} calls after an idle period, as a request or an import makes them. */
public class BurstBenchmark extends AbstractJmhBenchmark {
    @Param({"CLOCK_READ", "IDGEN", "COSID", "HUTOOL", "MYBATIS_PLUS", "TSID_1024"})
    public GeneratorKind kind;

    @Param({"1000", "20000"})
    public int burstSize;

    private IdGenerator generator;

    @Setup
    public void createGenerator() {
        generator = kind.createGenerator();
    }

    @Setup(Level.Invocation)
    public void pauseBetweenBursts() {
        waitForClock(burstSize);
    }

    /** The score is microseconds for the whole burst. */
    @Benchmark
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public long nextId() {
        long sum = 0;
        for (int i = 0; i < burstSize; i++) {
            sum += generator.nextId();
        }
        return sum;
    }
}
