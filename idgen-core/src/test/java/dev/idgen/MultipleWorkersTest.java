package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class MultipleWorkersTest {
    private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");

    private final MemoryStore store = new MemoryStore();
    private final TestClock clock = TestClock.stoppedAt(NOON);

    @Test
    void eightWorkersIssueEightTimesTheIdsPerMillisecond() {
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .store(store)
                .clock(clock)
                .workerCount(8)
                .build()) {
            long[] issuedIds =
                    LongStream.generate(generator::nextId).limit(7 * 4096 + 1).toArray();

            assertThat(issuedIds).isSorted().doesNotHaveDuplicates();
            assertThat(IdLayout.DEFAULT.decode(issuedIds[issuedIds.length - 1]).time())
                    .isEqualTo(NOON);
            assertThat(Arrays.stream(issuedIds)
                            .mapToObj(id -> IdLayout.DEFAULT.decode(id).worker())
                            .distinct())
                    .containsExactlyElementsOf(generator.status().workers())
                    .containsExactlyElementsOf(
                            generator.leases().stream().map(LeaseRecord::worker).toList())
                    .hasSize(8);
        }
        assertThat(store.readAll("default")).allMatch(LeaseRecord::isReleased);
    }

    @Test
    void randomWorkerCountsAndLayoutsIssueIncreasingIdsAndCountThem() {
        Random random = new Random(2);
        for (int round = 0; round < 100; round++) {
            IdLayout layout = Layouts.createRandomWithWorkerFirst(random);
            int workerCount = 1 + random.nextInt(8);
            try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                    .store(new MemoryStore())
                    .layout(layout)
                    .clock(clock)
                    .workerCount(workerCount)
                    .build()) {
                LongStream.Builder allIds = LongStream.builder();
                for (int call = 0; call < 30; call++) {
                    clock.advance(layout.tick().multipliedBy(2));
                    allIds.add(generator.nextId());
                    Arrays.stream(generator.nextIds(random.nextInt(workerCount << layout.sequenceBits() >> 1)))
                            .forEach(allIds);
                    generator.reserve(1 + random.nextInt(workerCount << layout.sequenceBits())).stream()
                            .forEach(allIds);
                }
                long[] issuedIds = allIds.build().toArray();

                assertThat(Arrays.equals(
                                issuedIds,
                                Arrays.stream(issuedIds).distinct().sorted().toArray()))
                        .isTrue();
                assertThat(Arrays.stream(issuedIds)
                                .mapToObj(id -> layout.decode(id).worker())
                                .distinct())
                        .isSubsetOf(generator.status().workers());
                assertThat(generator.status().issued()).isEqualTo(issuedIds.length);
            }
        }
    }

    @Test
    void partialAcquisitionIsReleasedWhenTooFewWorkersAreFree() {
        SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder()
                .store(store)
                .datacenterId(0)
                .workerCount(20)
                .leaseDuration(Duration.ofSeconds(2));
        try (SnowflakeGenerator first = builder.build()) {
            assertThatThrownBy(builder::build).hasMessageContaining("No worker is free");

            assertThat(first.leases()).filteredOn(lease -> !lease.isReleased()).hasSize(20);
        }
    }

    @Test
    void withoutAStoreEveryFixedWorkerIsRegistered() {
        try (SnowflakeGenerator generator =
                SnowflakeGenerator.builder().workerId(100).workerCount(4).build()) {
            assertThat(generator.status().workers()).containsExactly(400, 401, 402, 403);
            assertThatThrownBy(SnowflakeGenerator.builder().workerId(402)::build)
                    .hasMessageContaining("Worker 402 is in use");
        }
    }
}
