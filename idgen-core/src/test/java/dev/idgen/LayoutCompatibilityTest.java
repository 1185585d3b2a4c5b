package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import cn.hutool.core.lang.Snowflake;
import com.baomidou.mybatisplus.core.toolkit.Sequence;
import dev.idgen.forms.Base32Ids;
import dev.idgen.lease.MemoryStore;
import io.hypersistence.tsid.TSID;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import me.ahoo.cosid.snowflake.MillisecondSnowflakeId;
import org.junit.jupiter.api.Test;

/** Continuing the ids of another library, and changing to a layout with more workers. */
class LayoutCompatibilityTest {
    private static final int WORKER = 5 * 32 + 12;

    private static void assertDecodesAndContinues(IdLayout layout, LongSupplier otherLibrary) {
        Instant startTime = Instant.now().minusSeconds(1);
        long[] foreignIds = LongStream.generate(otherLibrary).limit(20_000).toArray();

        for (long id : foreignIds) {
            assertThat(layout.decode(id).worker()).isEqualTo(WORKER);
            assertThat(layout.decode(id).time())
                    .isBetween(startTime, Instant.now().plusSeconds(1));
        }
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .store(new MemoryStore())
                .layout(layout)
                .build()) {
            long highestForeignId = Arrays.stream(foreignIds).max().orElseThrow();
            generator.observe(highestForeignId);
            long nextId = generator.nextId();

            assertThat(nextId).isGreaterThan(highestForeignId);
            assertThat(layout.decode(nextId).time()).isBefore(Instant.now().plusSeconds(1));
        }
    }

    @Test
    void continuesHutoolIds() {
        assertDecodesAndContinues(IdLayout.TWITTER, new Snowflake(12, 5)::nextId);
    }

    @Test
    void continuesMyBatisPlusIds() {
        assertDecodesAndContinues(IdLayout.TWITTER, new Sequence(12, 5)::nextId);
    }

    @Test
    void continuesCosIdIds() {
        assertDecodesAndContinues(IdLayout.COSID, new MillisecondSnowflakeId(WORKER)::generate);
    }

    @Test
    void continuesTsidIdsAndMatchesTheirTextFormat() {
        TSID.Factory factory = TSID.Factory.newInstance1024(WORKER);
        assertDecodesAndContinues(IdLayout.TSID, () -> factory.generate().toLong());

        TSID tsid = factory.generate();
        assertThat(Base32Ids.format(tsid.toLong())).isEqualTo(tsid.toString());
    }

    /** Sonyflake is written in Go, so these ids are computed with its formula. */
    @Test
    void continuesSonyflakeIds() {
        long epochTicks = Instant.parse("2014-09-01T00:00:00Z").toEpochMilli() / 10;
        LongSupplier sonyflake = () -> (System.currentTimeMillis() / 10 - epochTicks) << 24 | 200 << 16 | WORKER;

        assertDecodesAndContinues(IdLayout.SONYFLAKE, sonyflake);
        assertThat(IdLayout.SONYFLAKE.decode(sonyflake.getAsLong()).sequence()).isEqualTo(200);
    }

    @Test
    void widerWorkerFieldWithAnEarlierEpochProducesNoDuplicates() {
        assertThat(countDuplicatesBetweenLayouts(Duration.ofDays(30))).isZero();
    }

    @Test
    void widerWorkerFieldWithTheSameEpochProducesDuplicates() {
        assertThat(countDuplicatesBetweenLayouts(Duration.ZERO)).isPositive();
    }

    /** Both generators use every sequence number, on workers whose bits overlap: old worker 7 is new workers 28 to 31. */
    private static long countDuplicatesBetweenLayouts(Duration epochOffset) {
        MemoryStore store = new MemoryStore();
        TestClock clock = TestClock.stoppedAt(Instant.parse("2026-06-01T12:00:00Z"));
        IdLayout widerLayout = IdLayout.of(IdLayout.DEFAULT.epoch().minus(epochOffset), 5, 7, 10);
        try (SnowflakeGenerator oldGenerator = SnowflakeGenerator.builder()
                        .store(store)
                        .clock(clock)
                        .workerId(7)
                        .build();
                SnowflakeGenerator newGenerator = SnowflakeGenerator.builder()
                        .store(store)
                        .clock(clock)
                        .namespace("wide")
                        .layout(widerLayout)
                        .workerId(29)
                        .build()) {
            LongStream.Builder allIds = LongStream.builder();
            for (int millisecond = 0; millisecond < 50; millisecond++) {
                Arrays.stream(oldGenerator.nextIds(4096)).forEach(allIds);
                Arrays.stream(newGenerator.nextIds(1024)).forEach(allIds);
                clock.advance(Duration.ofMillis(1));
            }
            return 50 * (4096 + 1024) - allIds.build().distinct().count();
        }
    }
}
