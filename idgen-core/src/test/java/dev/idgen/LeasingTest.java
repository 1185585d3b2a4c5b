package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.GeneratorStatus.State;
import dev.idgen.internal.store.TimeLimitedStore;
import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Threads;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The lease protocol on real threads. {@code SimulationTest} covers the interleavings. */
class LeasingTest {
    private static final Duration SECOND = Duration.ofSeconds(1);

    private final TestClock clock = TestClock.running();
    private final TestClock storeClock = TestClock.running();
    private final MemoryStore store = new MemoryStore() {
        @Override
        public OptionalLong currentTimeMillis() {
            return OptionalLong.of(storeClock.millis());
        }
    };
    private final FaultInjectingStore connection = new FaultInjectingStore(store);
    private final List<SnowflakeGenerator> startedGenerators = new ArrayList<>();

    @AfterEach
    void closeGenerators() {
        startedGenerators.forEach(SnowflakeGenerator::close);
    }

    private SnowflakeGenerator.Builder newBuilder(LeaseStore store) {
        return SnowflakeGenerator.builder().store(store).clock(clock);
    }

    private SnowflakeGenerator.Builder newBuilderWithPoolSize(int poolSize, LeaseStore store) {
        return newBuilder(store)
                .layout(IdLayout.of(IdLayout.DEFAULT.epoch(), 0, Integer.numberOfTrailingZeros(poolSize), 14));
    }

    private SnowflakeGenerator startGenerator(SnowflakeGenerator.Builder builder) {
        SnowflakeGenerator generator = builder.build();
        startedGenerators.add(generator);
        return generator;
    }

    private void advanceClocks(Duration time) {
        storeClock.advance(time);
        clock.advance(time);
    }

    private static long issueIdAndGetMillis(SnowflakeGenerator generator) {
        return generator.layout().decode(generator.nextId()).time().toEpochMilli();
    }

    @Test
    void identicalProcessesGetDistinctWorkers() {
        assertThat(List.of(
                        startGenerator(newBuilder(store)),
                        startGenerator(newBuilder(store)),
                        startGenerator(newBuilder(store))))
                .map(generator -> generator.status().worker())
                .doesNotHaveDuplicates();
    }

    @Test
    void defaultLeaseDurationDependsOnThePool() {
        assertThat(List.of(
                        startGenerator(newBuilder(store).workerId(0)),
                        startGenerator(newBuilder(store).datacenterId(1)),
                        startGenerator(newBuilder(store))))
                .map(generator -> generator.status().lease().duration().toSeconds())
                .containsExactly(20L, 60L, 300L);
        assertThat(startedGenerators.get(2).status().reserveLeft()).isEqualTo(245_760_000);
    }

    @Test
    void recordCountStaysBoundedAfterTwoThousandRestarts() {
        Deque<SnowflakeGenerator> openGenerators = new ArrayDeque<>();
        Set<Long> issuedIds = new HashSet<>();
        for (int i = 0; i < 2000; i++) {
            if (openGenerators.size() == 3) {
                openGenerators.remove().close();
            }
            openGenerators.add(startGenerator(newBuilderWithPoolSize(4, store)));
            issuedIds.add(openGenerators.getLast().nextId());
        }

        assertThat(issuedIds).hasSize(2000);
        assertThat(store.readAll("default")).hasSizeLessThanOrEqualTo(5);
    }

    @Test
    void afterAllHoldersCrashANewGeneratorWaitsForExpiryAndIssuesAboveTheCeiling() {
        for (int i = 0; i < 4; i++) {
            startGenerator(newBuilderWithPoolSize(4, connection).leaseDuration(SECOND));
        }
        connection.disconnect();
        List<LeaseRecord> abandonedRecords = store.readAll("default");

        SnowflakeGenerator fifth =
                startGenerator(newBuilderWithPoolSize(4, store).leaseDuration(SECOND));

        assertThat(issueIdAndGetMillis(fifth))
                .isGreaterThan(abandonedRecords.get(1 + fifth.status().worker()).ceiling());
    }

    @Test
    void acquisitionFailsWhenAllHoldersAreAlive() {
        startGenerator(newBuilderWithPoolSize(2, store).leaseDuration(SECOND));
        startGenerator(newBuilderWithPoolSize(2, store).leaseDuration(SECOND));

        assertThatThrownBy(newBuilderWithPoolSize(2, store)::build)
                .isInstanceOf(NoIdAvailableException.class)
                .hasMessageContaining("No worker is free: all 2 (0 to 1)");
    }

    @Test
    void liveHolderWhoseClockIsBehindKeepsItsWorker() {
        clock.advance(Duration.ofHours(-1));
        SnowflakeGenerator slowClockHolder =
                startGenerator(newBuilderWithPoolSize(1, store).leaseDuration(SECOND));

        assertThatThrownBy(newBuilderWithPoolSize(1, store).clock(storeClock)::build)
                .hasMessageContaining("No worker is free");
        assertThat(slowClockHolder.status().lease().drift())
                .isBetween(Duration.ofMinutes(-60), Duration.ofMinutes(-59));
    }

    @Test
    void prefersAWorkerThatWasNotFixedAndWhoseCeilingIsBehindTheClock() {
        newBuilderWithPoolSize(4, store).workerId(0).build().close();
        newBuilderWithPoolSize(4, store).workerId(1).build().close();
        TestClock fastClock = TestClock.running();
        fastClock.advance(Duration.ofMinutes(30));
        try (SnowflakeGenerator fastClockHolder =
                newBuilderWithPoolSize(4, store).clock(fastClock).build()) {
            fastClockHolder.nextId();
        }
        int workerWithFutureCeiling = store.read("default", 2) == null ? 3 : 2;

        assertThat(startGenerator(newBuilderWithPoolSize(4, store)).status().worker())
                .isEqualTo(5 - workerWithFutureCeiling);
        assertThat(startGenerator(newBuilderWithPoolSize(4, store)).status().worker())
                .isIn(0, 1);
    }

    @Test
    void holderPausedPastItsLeaseAcquiresAnotherWorkerAndFollowsTheClock() {
        SnowflakeGenerator paused = startGenerator(newBuilderWithPoolSize(2, store));
        SnowflakeGenerator other =
                startGenerator(newBuilderWithPoolSize(2, store).leaseDuration(Duration.ofDays(1)));
        int lostWorker = paused.status().worker();
        long previousId = paused.nextId();
        advanceClocks(Duration.ofMinutes(6));
        SnowflakeGenerator successor = startGenerator(newBuilderWithPoolSize(2, store));
        other.close();

        assertThat(successor.status().worker()).isEqualTo(lostWorker);
        long now = clock.millis();
        assertThat(issueIdAndGetMillis(paused)).isGreaterThanOrEqualTo(now);
        assertThat(paused.nextId()).isGreaterThan(previousId);
        assertThat(paused.status().worker()).isEqualTo(1 - lostWorker);
        assertThat(paused.status().lease().conflicts()).isOne();
    }

    @Test
    void outageCausesOneSharedWaitAndFailsNoCallUntilTheReserveIsExhausted() throws Exception {
        SnowflakeGenerator generator = startGenerator(newBuilder(connection).leaseDuration(SECOND));
        connection.disconnect();
        Conditions.waitUntil(() -> generator.status().state() == State.ON_RESERVE);
        advanceClocks(Duration.ofMinutes(1));
        assertThat(generator.status().reserveLeft()).isEqualTo(200 * 4096);

        Threads.runConcurrently(4, i -> generator.nextId());
        Duration waited = generator.status().waited();
        long reserveLeft = generator.status().reserveLeft();
        long[] reserveIds = generator.nextIds((int) reserveLeft);
        assertThat(generator.status().waited()).isEqualTo(waited).isPositive();
        assertThat(generator.status().lead()).isLessThan(Duration.ofSeconds(-59));

        assertThatThrownBy(() -> generator.nextIds(4097))
                .isInstanceOf(NoIdAvailableException.class)
                .hasCauseInstanceOf(StoreFailureException.class)
                .hasMessageContainingAll("reserve of ids is exhausted", "The store is disconnected");
        assertThat(generator.status().state()).isEqualTo(State.DOWN);
        assertThat(generator
                        .layout()
                        .decode(reserveIds[reserveIds.length - 1])
                        .time()
                        .toEpochMilli())
                .isLessThanOrEqualTo(
                        store.read("default", generator.status().worker()).ceiling());

        connection.reconnect();
        Conditions.waitUntil(() -> generator.status().state() == State.ACTIVE);
        long now = clock.millis();
        assertThat(issueIdAndGetMillis(generator)).isGreaterThanOrEqualTo(now);
    }

    @Test
    void clockBeyondMaxDriftFailsTheStartUp() {
        clock.advance(Duration.ofHours(2));

        assertThatThrownBy(newBuilder(store)::build)
                .isInstanceOf(NoIdAvailableException.class)
                .hasMessageContainingAll("ahead of the lease store", "max-drift allows PT1H");
        assertThat(store.readAll("default")).isEmpty();
    }

    @Test
    void clockJumpBeyondMaxDriftAdvancesNeitherCeilingNorIdTime() {
        SnowflakeGenerator generator = startGenerator(newBuilder(store));
        long ceiling = generator.leases().get(0).ceiling();
        clock.advance(Duration.ofDays(365 * 100));

        assertThat(issueIdAndGetMillis(generator)).isLessThanOrEqualTo(storeClock.millis());
        assertThat(generator.leases().get(0).ceiling()).isEqualTo(ceiling);
        Conditions.waitUntil(() -> generator.status().lease().failures() > 0);
        assertThat(generator.status().lease().lastFailure()).contains("max-drift");

        clock.advance(Duration.ofDays(-365 * 100));
        Conditions.waitUntil(() -> generator.status().state() == State.ACTIVE);
        assertThat(generator.status().clockSteppedBack()).isFalse();
    }

    @Test
    void layoutMismatchFailsAndShowsBothLayouts() {
        startGenerator(newBuilder(store));
        IdLayout otherLayout = IdLayout.of(Instant.parse("2020-01-01T00:00:00Z"), 5, 5, 12);

        assertThatThrownBy(newBuilder(store).layout(otherLayout)::build)
                .hasMessageContainingAll("epoch=2025-01-01", "epoch=2020-01-01");
        assertThat(startGenerator(newBuilder(store).layout(otherLayout).namespace("Other"))
                        .nextId())
                .isPositive();
    }

    @Test
    void suspendReleasesAtTheLastIdAndTheNextCallAcquiresAgain() {
        SnowflakeGenerator generator = startGenerator(newBuilder(store).workerId(3));
        long time = issueIdAndGetMillis(generator);
        String owner = generator.leases().get(0).owner();

        generator.suspend();

        assertThat(generator.status().state()).isEqualTo(State.IDLE);
        assertThat(generator.leases())
                .singleElement()
                .matches(LeaseRecord::isReleased)
                .returns(time, LeaseRecord::ceiling);
        assertThat(issueIdAndGetMillis(generator)).isGreaterThan(time);
        assertThat(generator.leases().get(0).owner()).isNotEmpty().isNotEqualTo(owner);
    }

    @Test
    void idsStayOrderedWhileAnotherThreadSuspendsRepeatedly() throws Exception {
        SnowflakeGenerator generator = startGenerator(newBuilder(store));
        AtomicInteger suspendCount = new AtomicInteger();
        List<Boolean> ordered = Threads.runConcurrently(4, thread -> {
            long lastId = 0;
            while (suspendCount.get() < 300) {
                long id = generator.nextId();
                if (id <= lastId) {
                    suspendCount.set(300);
                    return false;
                }
                lastId = id;
                if (thread == 0) {
                    generator.suspend();
                    suspendCount.incrementAndGet();
                }
            }
            return true;
        });

        assertThat(ordered).containsOnly(true);
    }

    @Test
    void acquireOnFirstUseDefersIoAndRecoversFromAFailedAttempt() {
        connection.disconnect();
        SnowflakeGenerator generator = startGenerator(newBuilder(connection).acquireOnFirstUse());
        assertThat(generator.status().state()).isEqualTo(State.IDLE);

        assertThatThrownBy(generator::nextId)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("The store is disconnected");
        connection.reconnect();

        assertThat(generator.nextId()).isPositive();
    }

    @Test
    void claimWhoseResponseWasLostIsRecognized() {
        SnowflakeGenerator generator = startGenerator(newBuilder(new FaultInjectingStore(store) {
            @Override
            public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                super.compareAndSet(expectedToken, record);
                throw new IllegalStateException("Connection reset");
            }
        }));

        assertThat(generator.leases())
                .singleElement()
                .returns(generator.status().worker(), LeaseRecord::worker);
    }

    @Test
    void newGeneratorOnAClearedVolatileStoreIssuesNoDuplicate() {
        LeaseStore volatileStore = new FaultInjectingStore(store) {
            @Override
            public boolean canForget() {
                return true;
            }
        };
        FaultInjectingStore holderConnection = new FaultInjectingStore(volatileStore);
        SnowflakeGenerator holder =
                startGenerator(newBuilder(holderConnection).workerId(1).leaseDuration(SECOND));
        holderConnection.disconnect();
        store.clear();

        long successorsFirstId = startGenerator(
                        newBuilder(volatileStore).workerId(1).leaseDuration(SECOND))
                .nextId();

        holder.nextId();
        long[] remainingIds = holder.nextIds((int) holder.status().reserveLeft());
        assertThat(remainingIds[remainingIds.length - 1]).isLessThan(successorsFirstId);
    }

    @Test
    void holderStopsImmediatelyWhenItsRangeWasReassignedAfterDataLoss() {
        SnowflakeGenerator holder =
                startGenerator(newBuilder(connection).workerId(1).leaseDuration(Duration.ofSeconds(5)));
        connection.disconnect();
        store.clear();
        startGenerator(newBuilder(store).workerId(1).leaseDuration(SECOND));
        connection.reconnect();

        Conditions.waitUntil(() ->
                holder.status().lease().conflicts() == 1 && holder.status().worker() == null);
        assertThatThrownBy(holder::nextId)
                .isInstanceOf(NoIdAvailableException.class)
                .hasMessageContaining("Worker 1 of namespace 'default' is held by");
    }

    @Test
    void storeCallsRunOffTheCallersThreadAndWithoutItsThreadLocals() {
        InheritableThreadLocal<String> tenant = new InheritableThreadLocal<>();
        tenant.set("acme");
        Set<String> observedThreads = ConcurrentHashMap.newKeySet();
        newBuilder(new FaultInjectingStore(store) {
                    @Override
                    public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                        observedThreads.add(Thread.currentThread().getName() + " " + tenant.get());
                        return super.compareAndSet(expectedToken, record);
                    }
                })
                .build()
                .close();

        assertThat(observedThreads).containsExactly("idgen-store null");
    }

    @Test
    void blockedStoreCallTimesOutAndTheNextCallSucceeds() {
        AtomicBoolean isFirstCall = new AtomicBoolean(true);
        LeaseStore blockingStore = new FaultInjectingStore(store) {
            @Override
            public List<LeaseRecord> readAll(String namespace) {
                try {
                    new CountDownLatch(isFirstCall.getAndSet(false) ? 1 : 0).await();
                } catch (InterruptedException e) {
                    throw new IllegalStateException(e);
                }
                return List.of();
            }
        };
        try (LeaseStore timeLimitedStore = new TimeLimitedStore(blockingStore, false, Duration.ofMillis(500))) {
            assertThatThrownBy(() -> timeLimitedStore.readAll("default"))
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("did not respond within 500 ms");
            assertThat(timeLimitedStore.readAll("default")).isEmpty();
        }
    }

    @Test
    void closeStopsIssuingWhileTheStoreIsUnreachable() {
        SnowflakeGenerator generator = startGenerator(newBuilder(connection));
        assertThat(LongStream.generate(generator::nextId).limit(3)).isSorted();
        connection.disconnect();

        generator.close();

        assertThatThrownBy(generator::nextId).hasMessageContaining("closed");
        assertThat(generator.status().state()).isEqualTo(State.CLOSED);
    }
}
