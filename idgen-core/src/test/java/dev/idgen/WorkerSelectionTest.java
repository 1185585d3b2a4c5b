package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which worker a generator acquires, and at what cost. */
class WorkerSelectionTest {
    private static final IdLayout TWO_WORKERS = IdLayout.of(IdLayout.DEFAULT.epoch(), 0, 1, 14);

    private final MemoryStore store = new MemoryStore();
    private final List<SnowflakeGenerator> generators = new ArrayList<>();

    @AfterEach
    void closeGenerators() {
        generators.forEach(SnowflakeGenerator::close);
    }

    private SnowflakeGenerator.Builder newBuilder() {
        return SnowflakeGenerator.builder().store(store);
    }

    private SnowflakeGenerator startGenerator(SnowflakeGenerator.Builder builder) {
        generators.add(builder.build());
        return generators.getLast();
    }

    private void insertRecord(int worker, String owner, long ceiling) {
        store.compareAndSet(
                null, new LeaseRecord("default", worker, "token", owner, 0, ceiling, false, "", "old-host", "", 0, 0));
    }

    @Test
    void acquisitionDoesNotListAQuarterFullNamespace() {
        AtomicInteger listingCount = new AtomicInteger();
        LeaseStore countingStore = new FaultInjectingStore(store) {
            @Override
            public List<LeaseRecord> readAll(String namespace) {
                listingCount.incrementAndGet();
                return super.readAll(namespace);
            }
        };
        startGenerator(newBuilder().store(countingStore).workerId(3));
        for (int i = 0; i < 4; i++) {
            startGenerator(newBuilder().store(countingStore).workerCount(64));
        }

        assertThat(listingCount).hasValue(0);
    }

    @Test
    void workerThatExpiredWithoutAReleaseIsTakenLast() {
        insertRecord(0, "crashed", 0);
        insertRecord(1, "", System.currentTimeMillis() + 60_000);

        assertThat(startGenerator(newBuilder().layout(TWO_WORKERS)).status().worker())
                .isOne();
        assertThat(startGenerator(newBuilder().layout(TWO_WORKERS)).status().worker())
                .isZero();
    }

    @Test
    void workersOfAnotherNamespaceAreTakenOnlyIfNoOtherIsFree() {
        List<Integer> oldWorkers = startGenerator(
                        newBuilder().namespace("old").datacenterId(1).workerCount(24))
                .status()
                .workers();

        assertThat(startGenerator(newBuilder().datacenterId(1).workerCount(8))
                        .status()
                        .workers())
                .doesNotContainAnyElementsOf(oldWorkers);
        assertThat(startGenerator(newBuilder().datacenterId(1)).status().worker())
                .isIn(oldWorkers);
    }

    @Test
    void inheritedCeilingIsLoggedWithItsHolder() {
        insertRecord(7, "", System.currentTimeMillis() + Duration.ofMinutes(50).toMillis() + 30_000);

        try (LogCapture logs = new LogCapture()) {
            startGenerator(newBuilder().workerId(7));

            assertThat(logs.messages).anyMatch(line -> line.contains("start PT50M") && line.contains("old-host"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "crashed"})
    void ceilingBeyondMaxDriftIsAcceptedOnlyForAFixedWorker(String owner) {
        insertRecord(0, owner, System.currentTimeMillis() + Duration.ofHours(2).toMillis());
        SnowflakeGenerator.Builder builder = newBuilder().layout(TWO_WORKERS).leaseDuration(Duration.ofSeconds(1));
        startGenerator(builder);

        assertThatThrownBy(builder::build).hasMessageContainingAll("No worker is free", "except 1 with a ceiling");
        assertThat(startGenerator(builder.workerId(0)).status().lead()).isGreaterThan(Duration.ofHours(1));
    }

    @Test
    void workerWithACeilingAtTheEndOfTheLayoutIsNeverTaken() {
        insertRecord(
                7, "database", IdLayout.DEFAULT.decode(Long.MAX_VALUE).time().toEpochMilli());

        assertThatThrownBy(newBuilder().workerId(7)::build)
                .hasMessageContaining("reserved until the end of the layout");
        assertThat(store.read("default", 7).token()).isEqualTo("token");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void rollOutThatLowersTheWorkerCountEndsOnTheFixedWorkers(int newCount) {
        SnowflakeGenerator.Builder builder = newBuilder().leaseDuration(Duration.ofSeconds(3));
        List<SnowflakeGenerator> pods = new ArrayList<>();
        for (int ordinal = 0; ordinal < 3; ordinal++) {
            pods.add(startGenerator(builder.workerId(ordinal).workerCount(4)));
        }
        long[] lastIds = new long[3];

        for (int ordinal = 2; ordinal >= 0; ordinal--) {
            pods.get(ordinal).close();
            pods.set(ordinal, startGenerator(builder.workerId(ordinal).workerCount(newCount)));
            lastIds[ordinal] = pods.get(ordinal).nextId();
        }

        for (int ordinal = 0; ordinal < 3; ordinal++) {
            SnowflakeGenerator pod = pods.get(ordinal);
            List<Integer> expected = IntStream.range(ordinal * newCount, (ordinal + 1) * newCount)
                    .boxed()
                    .toList();
            Conditions.waitUntil(() -> pod.status().workers().equals(expected));
            assertThat(pod.nextId()).isGreaterThan(lastIds[ordinal]);
        }
        Conditions.waitUntil(() -> store.readAll("default").stream()
                        .filter(record -> !record.isReleased())
                        .count()
                == 3L * newCount);
    }

    @Test
    void secondGeneratorWithTheSameWorkerIdAndCountIsRejected() {
        SnowflakeGenerator.Builder builder =
                newBuilder().leaseDuration(Duration.ofSeconds(3)).workerId(1).workerCount(4);
        startGenerator(builder);

        assertThatThrownBy(builder::build).hasMessageContaining("is alive");
    }
}
