package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Threads;
import java.net.ConnectException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import java.util.OptionalLong;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Stores that time out, report their time in whole seconds, or lose data. */
class UnreliableStoreTest {
    private final MemoryStore store = new MemoryStore() {
        @Override
        public boolean isInProcess() {
            return false;
        }
    };

    private final MemoryStore volatileStore = new MemoryStore() {
        @Override
        public OptionalLong currentTimeMillis() {
            return OptionalLong.of(System.currentTimeMillis());
        }

        @Override
        public boolean canForget() {
            return true;
        }
    };

    private static SnowflakeGenerator.Builder newBuilderForWorker1(LeaseStore store, int leaseSeconds) {
        return SnowflakeGenerator.builder().store(store).workerId(1).leaseDuration(Duration.ofSeconds(leaseSeconds));
    }

    @ParameterizedTest
    @CsvSource({"0, 0", "999, 0", "1500, 501", "-20, -20"})
    void driftIsALowerBoundWhenTheStoreReportsWholeSeconds(long clockOffsetMillis, long expectedDriftMillis) {
        Instant reportedTime = Instant.parse("2026-01-01T00:00:00Z");
        LeaseStore coarseStore = new MemoryStore() {
            @Override
            public OptionalLong currentTimeMillis() {
                return OptionalLong.of(reportedTime.toEpochMilli());
            }

            @Override
            public long timeStepMillis() {
                return 1000;
            }
        };
        try (SnowflakeGenerator generator = newBuilderForWorker1(coarseStore, 20)
                .clock(TestClock.stoppedAt(reportedTime.plusMillis(clockOffsetMillis)))
                .build()) {
            assertThat(generator.status().lease().drift()).hasMillis(expectedDriftMillis);
        }
    }

    /** Fails its first {@code failureCount} calls with {@code cause}, and records the time of each call. */
    private static final class InitiallyFailingStore extends MemoryStore {
        final List<Long> callNanos = new CopyOnWriteArrayList<>();
        private final int failureCount;
        private final Exception cause;

        InitiallyFailingStore(int failureCount, Exception cause) {
            this.failureCount = failureCount;
            this.cause = cause;
        }

        @Override
        public OptionalLong currentTimeMillis() {
            callNanos.add(System.nanoTime());
            if (callNanos.size() <= failureCount) {
                throw new IdGenException("No response.", "Retry later.", cause);
            }
            return OptionalLong.empty();
        }
    }

    @Test
    void startUpSucceedsAfterSixTimeouts() {
        try (SnowflakeGenerator generator = newBuilderForWorker1(
                        new InitiallyFailingStore(6, new TimeoutException()), 1)
                .build()) {
            assertThat(generator.status().lease().failures()).isEqualTo(6);
        }
    }

    @Test
    void startUpFailsAtTheSeventhTimeoutOrTheFirstOtherFailure() {
        assertThatThrownBy(newBuilderForWorker1(new InitiallyFailingStore(7, new TimeoutException()), 1)::build)
                .hasMessageContaining("No response");
        assertThatThrownBy(newBuilderForWorker1(new InitiallyFailingStore(1, new ConnectException()), 1)::build)
                .hasMessageContaining("No response");
    }

    @Test
    void generatorsThatTimeOutTogetherRetryWithJitter() throws Exception {
        // With this lease the first backoff is up to 2 s, and the retry interval is 250 ms.
        List<Long> backoffMillis = Threads.runConcurrently(50, i -> {
            InitiallyFailingStore overloadedStore = new InitiallyFailingStore(1, new TimeoutException());
            newBuilderForWorker1(overloadedStore, 5).build().close();
            return TimeUnit.NANOSECONDS.toMillis(overloadedStore.callNanos.get(1) - overloadedStore.callNanos.get(0));
        });

        assertThat(Collections.max(backoffMillis) - Collections.min(backoffMillis))
                .isGreaterThan(1000);
    }

    @Test
    void runningGeneratorThatLostItsWorkerRetriesWithoutBackoff() {
        LogCapture logs = new LogCapture();
        Supplier<List<String>> retryMessages = () -> logs.messages.stream()
                .filter(line -> line.startsWith("Attempt") && line.contains("The read timed out"))
                .toList();
        AtomicBoolean running = new AtomicBoolean();
        LeaseStore overloadedStore = new FaultInjectingStore(volatileStore) {
            @Override
            public LeaseRecord read(String namespace, int worker) {
                if (worker == LeaseRecord.HEADER
                        && running.get()
                        && retryMessages.get().size() < 3) {
                    throw new IdGenException("The read timed out.", "Retry later.", new TimeoutException());
                }
                return super.read(namespace, worker);
            }
        };
        try (logs;
                SnowflakeGenerator generator = SnowflakeGenerator.builder()
                        .store(overloadedStore)
                        .leaseDuration(Duration.ofSeconds(1))
                        .build()) {
            int worker = generator.layout().decode(generator.nextId()).worker();
            running.set(true);
            LeaseRecord competingRecord = new LeaseRecord(
                    "default",
                    worker,
                    "t",
                    "competitor",
                    0,
                    0,
                    false,
                    "",
                    "",
                    "",
                    0,
                    System.currentTimeMillis() + 1000);
            Conditions.waitUntil(() -> volatileStore.compareAndSet(
                    volatileStore.read("default", worker).token(), competingRecord));

            Conditions.waitUntil(
                    () -> generator.nextId() > 0 && !retryMessages.get().isEmpty());

            assertThat(retryMessages.get()).hasSize(3).allMatch(line -> line.contains("Retrying in 50 ms"));
        }
    }

    @Test
    void conflictingClaimTriesAnotherWorkerWithoutListingTheRecords() {
        AtomicInteger readAllCount = new AtomicInteger();
        AtomicInteger remainingConflicts = new AtomicInteger(3);
        LeaseStore contendedStore = new FaultInjectingStore(store) {
            @Override
            public List<LeaseRecord> readAll(String namespace) {
                readAllCount.incrementAndGet();
                return super.readAll(namespace);
            }

            @Override
            public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                if (record.worker() != LeaseRecord.HEADER && remainingConflicts.getAndDecrement() > 0) {
                    store.compareAndSet(
                            null,
                            new LeaseRecord(
                                    "default",
                                    record.worker(),
                                    "t",
                                    "competitor",
                                    0,
                                    record.ceiling(),
                                    false,
                                    "",
                                    "",
                                    "",
                                    0,
                                    0));
                }
                return super.compareAndSet(expectedToken, record);
            }
        };
        SnowflakeGenerator.builder().store(contendedStore).build().close();

        assertThat(readAllCount).hasValue(0);
        assertThat(store.readAll("default"))
                .filteredOn(record -> record.owner().equals("competitor"))
                .hasSize(3);
    }

    @Test
    void newGeneratorOnAClearedStoreWaitsForTheHolderToRecreateItsRecord() {
        try (SnowflakeGenerator holder = newBuilderForWorker1(store, 3).build()) {
            store.clear();

            assertThatThrownBy(newBuilderForWorker1(store, 3)::build).hasMessageContaining("is alive");
            assertThat(holder.status().lease().conflicts()).isZero();
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {200, 900, 60_000})
    void successorOnAClearedVolatileStoreStartsAboveAHolderWhoseClockIsAhead(long aheadMillis) {
        InstantSource fastClock = InstantSource.offset(InstantSource.system(), Duration.ofMillis(aheadMillis));
        FaultInjectingStore connection = new FaultInjectingStore(volatileStore);
        try (SnowflakeGenerator holder =
                newBuilderForWorker1(connection, 1).clock(fastClock).build()) {
            long ceiling = volatileStore.read("default", 1).ceiling();
            Conditions.waitUntil(() ->
                    holder.nextId() > 0 && volatileStore.read("default", 1).ceiling() > ceiling);
            connection.disconnect();
            long lostCeiling = volatileStore.read("default", 1).ceiling();
            volatileStore.clear();

            try (SnowflakeGenerator successor =
                    newBuilderForWorker1(volatileStore, 1).build()) {
                assertThat(volatileStore.read("default", 1).floor()).isGreaterThanOrEqualTo(lostCeiling);
                assertThat(successor.nextId()).isGreaterThan(holder.nextId());
            }
        }
    }

    @Test
    void expiredHolderOnAClearedStoreDoesNotEnterItsSuccessorsRange() {
        FaultInjectingStore expiredConnection = new FaultInjectingStore(store);
        FaultInjectingStore successorConnection = new FaultInjectingStore(store);
        try (SnowflakeGenerator expiredHolder =
                newBuilderForWorker1(expiredConnection, 1).build()) {
            expiredConnection.disconnect();
            try (SnowflakeGenerator successor =
                    newBuilderForWorker1(successorConnection, 1).build()) {
                successorConnection.disconnect();
                LeaseRecord successorRecord = store.read("default", 1);
                store.clear();
                expiredConnection.reconnect();

                Conditions.waitUntil(() -> store.read("default", 1) != null);
                assertThat(store.read("default", 1).floor()).isGreaterThanOrEqualTo(successorRecord.ceiling());
                Conditions.waitUntil(() -> expiredHolder.status().state() == GeneratorStatus.State.ACTIVE);
                assertThat(expiredHolder.nextId()).isGreaterThan(successor.nextId());
            }
        }
    }

    @Test
    void burstOnAVolatileStoreIsThrottledWhileTheClockIsFarAhead() {
        InstantSource fastClock = InstantSource.offset(InstantSource.system(), Duration.ofMinutes(1));
        try (SnowflakeGenerator generator =
                newBuilderForWorker1(volatileStore, 2).clock(fastClock).build()) {
            long lastId = 0;
            // More ids than fit in one lease.
            for (int batch = 0; batch < 100; batch++) {
                lastId = generator.nextIds(100_000)[99_999];
            }
            assertThat(IdLayout.DEFAULT.decode(lastId).time())
                    .isBefore(Instant.now().plusSeconds(1));
            assertThat(generator.status().state()).isEqualTo(GeneratorStatus.State.ACTIVE);
        }
    }

    @Test
    void observeOnAVolatileStoreNeverExceedsTheLease() {
        TestClock clock = TestClock.running();
        FaultInjectingStore connection = new FaultInjectingStore(volatileStore);
        try (SnowflakeGenerator holder =
                        newBuilderForWorker1(connection, 1).clock(clock).build();
                SnowflakeGenerator other =
                        SnowflakeGenerator.builder().workerId(2).clock(clock).build()) {
            connection.disconnect();
            clock.advance(Duration.ofSeconds(10));
            long idBeyondTheLease = other.nextId();

            assertThatThrownBy(() -> holder.observe(idBeyondTheLease)).hasMessageContaining("does not reach");
            assertThat(holder.nextId()).isLessThan(idBeyondTheLease);
        }
    }
}
