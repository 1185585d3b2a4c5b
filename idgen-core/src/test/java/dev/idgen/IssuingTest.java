package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Threads;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Id allocation with running, stalled and regressing clocks. */
class IssuingTest {
    private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");
    private static final Duration MILLISECOND = Duration.ofMillis(1);

    private final TestClock clock = TestClock.stoppedAt(NOON);

    private static SnowflakeGenerator.Builder newBuilder(InstantSource clock) {
        return SnowflakeGenerator.builder().store(new MemoryStore()).clock(clock);
    }

    private static Instant decodeTime(long id) {
        return IdLayout.DEFAULT.decode(id).time();
    }

    private static void assertIncreasing(long[] issuedIds) {
        assertThat(issuedIds).isSorted();
        assertThat(Arrays.stream(issuedIds).distinct().count()).isEqualTo(issuedIds.length);
    }

    @Test
    void tryNextIdIsEmptyInsteadOfWaitingForAWorkerOrTheClock() {
        try (SnowflakeGenerator generator =
                newBuilder(clock).acquireOnFirstUse().build()) {
            assertThat(generator.tryNextId()).isEmpty();
            assertThat(generator.status().worker()).isNull();

            long firstId = generator.nextId();
            long[] laterIds = Stream.generate(generator::tryNextId)
                    .takeWhile(OptionalLong::isPresent)
                    .mapToLong(OptionalLong::getAsLong)
                    .toArray();

            assertIncreasing(laterIds);
            assertThat(laterIds[0]).isGreaterThan(firstId);
            assertThat(decodeTime(laterIds[laterIds.length - 1])).isEqualTo(NOON.plusMillis(5));
            assertThat(generator.status().waited()).isZero();
        }
    }

    @Test
    void tryNextIdIsEmptyInsteadOfWaitingForARenewal() {
        FaultInjectingStore connection = new FaultInjectingStore(new MemoryStore());
        try (SnowflakeGenerator generator = newBuilder(clock).store(connection).build()) {
            connection.disconnect();
            clock.advance(Duration.ofMinutes(10));

            assertThat(generator.tryNextId()).isEmpty();
            assertThat(generator.status().waited()).isZero();
        }
    }

    @Test
    void hundredPlatformThreadsGetAMillionDistinctIds() throws Exception {
        assertAMillionDistinctIds(Executors.newFixedThreadPool(100));
    }

    @Test
    void hundredVirtualThreadsGetAMillionDistinctIds() throws Exception {
        assertAMillionDistinctIds(Executors.newVirtualThreadPerTaskExecutor());
    }

    private static void assertAMillionDistinctIds(ExecutorService threads) throws Exception {
        try (SnowflakeGenerator generator = newBuilder(InstantSource.system()).build()) {
            List<long[]> issuedIds = Threads.runConcurrently(
                    threads,
                    100,
                    i -> i % 10 == 0
                            ? generator.nextIds(10_000)
                            : LongStream.generate(generator::nextId)
                                    .limit(10_000)
                                    .toArray());

            issuedIds.forEach(IssuingTest::assertIncreasing);
            assertThat(issuedIds.stream()
                            .flatMapToLong(Arrays::stream)
                            .distinct()
                            .count())
                    .isEqualTo(1_000_000);
            assertThat(generator.status().issued()).isEqualTo(1_000_000);
        }
    }

    @Test
    void idTimeIsBetweenCallStartAndFiveMillisecondsAfterCallEnd() throws Exception {
        try (SnowflakeGenerator generator = newBuilder(InstantSource.system()).build()) {
            List<Long> violationCounts = Threads.runConcurrently(
                    4,
                    thread -> LongStream.range(0, 100_000)
                            .filter(i -> {
                                long start = System.currentTimeMillis();
                                long id = i % 1000 == 0 ? generator.nextIds(10_000)[9_999] : generator.nextId();
                                long time = decodeTime(id).toEpochMilli();
                                return time < start || time > System.currentTimeMillis() + 5;
                            })
                            .count());

            assertThat(violationCounts).containsOnly(0L);
            assertThat(generator.status().overflows()).isPositive();
        }
    }

    @Test
    void sequenceOverflowLeadsTheClockByAtMostFiveMillisecondsAndThenBlocks() {
        try (SnowflakeGenerator generator = newBuilder(clock).build()) {
            int startSequence = IdLayout.DEFAULT.decode(generator.nextId()).sequence();
            long[] remainingIds = generator.nextIds(6 * 4096 - startSequence - 1);
            assertThat(decodeTime(remainingIds[remainingIds.length - 1])).isEqualTo(NOON.plusMillis(5));
            assertThat(generator.status().overflows()).isEqualTo(5);

            CompletableFuture<Long> next = CompletableFuture.supplyAsync(generator::nextId);
            Conditions.waitUntil(() -> generator.status().waited().toMillis() > 50);
            assertThat(next).isNotDone();
            clock.advance(MILLISECOND);

            assertThat(IdLayout.DEFAULT.decode(next.join()))
                    .extracting(IdLayout.Parts::time, IdLayout.Parts::sequence)
                    .containsExactly(NOON.plusMillis(6), 0);
        }
    }

    @Test
    void stalledClockDoesNotBlockTheCallerForever() {
        try (SnowflakeGenerator generator = newBuilder(clock).build()) {
            assertIncreasing(generator.nextIds(50_000));
        }
    }

    @Test
    void remaindersAreUniformInEachOfTwoAlternatingTables() {
        try (SnowflakeGenerator generator =
                newBuilder(clock).leaseDuration(Duration.ofDays(1)).build()) {
            long[][] tables = new long[2][100_000];
            for (int row = 0; row < 100_000; row++) {
                clock.advance(Duration.ofMillis(10));
                tables[0][row] = generator.nextId();
                tables[1][row] = generator.nextId();
            }
            for (long[] table : tables) {
                for (int modulus : new int[] {2, 3, 16, 100, 1000, 1024}) {
                    int[] buckets = new int[modulus];
                    Arrays.stream(table).forEach(id -> buckets[(int) (id % modulus)]++);
                    double mean = (double) table.length / modulus;
                    // A random deviation of seven standard deviations is practically impossible.
                    assertThat(Arrays.stream(buckets)
                                    .mapToDouble(count -> Math.abs(count - mean))
                                    .max()
                                    .orElseThrow())
                            .isLessThan(7 * Math.sqrt(mean));
                }
            }
        }
    }

    @Test
    void clockRegressionIsCountedAndThrottlesIdTimeToRealTime() {
        try (LogCapture logs = new LogCapture();
                SnowflakeGenerator generator = newBuilder(clock).build()) {
            long previousId = generator.nextId();
            clock.advance(Duration.ofHours(-1));

            assertThat(generator.nextId()).isEqualTo(previousId + 1);
            long start = System.nanoTime();
            long[] laterIds = generator.nextIds(200_000);
            Duration elapsed = Duration.ofNanos(System.nanoTime() - start);

            assertIncreasing(laterIds);
            assertThat(decodeTime(laterIds[laterIds.length - 1]))
                    .isBeforeOrEqualTo(NOON.plus(elapsed).plusMillis(1));
            assertThat(generator.status().clockStepsBack()).isOne();
            assertThat(generator.status().clockSteppedBack()).isTrue();
            assertThat(logs.messages).anyMatch(line -> line.contains("stepped back by 3600000 ms"));

            clock.advance(Duration.ofHours(1).plusSeconds(1));
            assertThat(decodeTime(generator.nextId())).isEqualTo(NOON.plusSeconds(1));
            assertThat(generator.status().clockSteppedBack()).isFalse();
        }
    }

    @Test
    void regressionToBeforeTheEpochFailsNoCall() {
        try (SnowflakeGenerator generator = newBuilder(clock).build()) {
            long previousId = generator.nextId();
            clock.advance(Duration.between(NOON, Instant.EPOCH));

            assertThat(generator.nextId()).isEqualTo(previousId + 1);
            generator.suspend();
            assertThat(generator.nextId()).isGreaterThan(previousId + 1);
        }
    }

    @Test
    void onlyARegressionAboveMaxRegressionFails() {
        try (SnowflakeGenerator generator =
                newBuilder(clock).maxClockRegression(Duration.ofMillis(2)).build()) {
            long previousId = generator.nextId();
            clock.advance(Duration.ofMillis(-2));
            assertThat(generator.nextId()).isGreaterThan(previousId);

            clock.advance(Duration.ofMillis(-1));
            assertThatThrownBy(generator::nextId)
                    .isInstanceOf(NoIdAvailableException.class)
                    .hasMessageContainingAll("3 ms behind", "max-regression allows 2 ms");
            assertThat(generator.status().state()).isEqualTo(GeneratorStatus.State.DOWN);

            clock.advance(Duration.ofMillis(3));
            assertThat(generator.nextId()).isGreaterThan(previousId);
        }
    }

    @Test
    void lastMillisecondOfTheLayoutIsUsableAndTheNextFails() {
        TestClock clockAtEnd = TestClock.stoppedAt(IdLayout.DEFAULT.end());
        try (SnowflakeGenerator generator =
                newBuilder(clockAtEnd).workerId(1023).build()) {
            int startSequence = IdLayout.DEFAULT.decode(generator.nextId()).sequence();
            assertThat(generator.nextIds(4095 - startSequence)).endsWith(Long.MAX_VALUE);
            assertThatThrownBy(generator::nextId).hasMessageContaining("2094-09-07T15:47:35.552Z is outside");
        }
        try (SnowflakeGenerator generator = newBuilder(clockAtEnd).build()) {
            generator.nextId();
            clockAtEnd.advance(MILLISECOND);
            assertThatThrownBy(generator::nextId)
                    .isInstanceOf(NoIdAvailableException.class)
                    .hasMessageContaining("is outside the id layout");
        }
    }

    @Test
    void warnsDailyInTheLastYearOfTheLayout() {
        TestClock clockNearEnd = TestClock.stoppedAt(IdLayout.DEFAULT.end().minus(Duration.ofDays(367)));
        try (LogCapture logs = new LogCapture();
                SnowflakeGenerator generator = newBuilder(clockNearEnd).build()) {
            generator.nextId();
            assertThat(logs.messages).noneMatch(line -> line.contains("layout ends"));

            for (int halfDays = 0; halfDays < 5; halfDays++) {
                clockNearEnd.advance(Duration.ofHours(12));
                generator.nextId();
            }
            assertThat(logs.messages)
                    .filteredOn(line -> line.contains("layout ends at 2094"))
                    .hasSize(2);
        }
    }

    @Test
    void failsToStartBeforeTheEpoch() {
        InstantSource clockBeforeEpoch =
                InstantSource.fixed(IdLayout.DEFAULT.epoch().minusMillis(1));

        assertThatThrownBy(newBuilder(clockBeforeEpoch)::build)
                .hasMessageContaining("2024-12-31T23:59:59.999Z is outside");
        assertThatThrownBy(SnowflakeGenerator.builder().workerId(1).clock(clockBeforeEpoch)::build)
                .hasMessageContaining("outside");
    }

    @Test
    void nextIdsRejectsCountsOutOfRange() {
        try (SnowflakeGenerator generator = newBuilder(clock).build()) {
            assertThat(generator.nextIds(0)).isEmpty();
            assertThatIllegalArgumentException().isThrownBy(() -> generator.nextIds(-1));
            assertThatIllegalArgumentException()
                    .isThrownBy(() -> generator.nextIds(Integer.MAX_VALUE))
                    .withMessageContaining("0 to 10000000");
        }
    }

    @Test
    void interruptedCallerGetsItsIdsAndKeepsItsInterruptFlag() {
        try (SnowflakeGenerator generator =
                newBuilder(InstantSource.system()).acquireOnFirstUse().build()) {
            Thread.currentThread().interrupt();
            long[] issuedIds = generator.nextIds(100_000);

            assertThat(Thread.interrupted()).isTrue();
            assertIncreasing(issuedIds);
        }
    }

    @Test
    void nextIdAllocatesNoMemory() {
        var threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        try (SnowflakeGenerator generator = newBuilder(InstantSource.system()).build()) {
            generator.nextIds(100_000);
            long bytesBefore = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < 1_000_000; i++) {
                generator.nextId();
            }
            assertThat(threads.getCurrentThreadAllocatedBytes() - bytesBefore).isLessThan(10_000);
        }
    }
}
