package dev.idgen.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.NoIdAvailableException;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Segments while the store loses writes. */
class CounterRecoveryTest {
    private volatile String timeline = "1";
    private volatile long storeMillis;
    private volatile Runnable afterWrite = () -> {};

    private final MemoryStore store = new MemoryStore() {
        @Override
        public Map<String, String> readIncarnation() {
            return Map.of("timeline", timeline);
        }

        // Each call adds 4.9 s, which shortens the recovery period to 100 ms. A negative time stays constant.
        @Override
        public synchronized OptionalLong currentTimeMillis() {
            storeMillis += storeMillis < 0 ? 0 : 4900;
            return OptionalLong.of(storeMillis);
        }

        @Override
        public synchronized boolean compareAndSet(String expectedToken, LeaseRecord record) {
            boolean stored = super.compareAndSet(expectedToken, record);
            afterWrite.run();
            return stored;
        }
    };

    private void useFullRecoveryPeriod() {
        storeMillis = -1;
    }

    private LeaseRecord readCounter() {
        return store.read("segments", LeaseRecord.HEADER);
    }

    private void restoreCounter(LeaseRecord backup) {
        assertThat(store.compareAndSet(readCounter().token(), backup)).isTrue();
    }

    private SegmentGenerator startGenerator() {
        return SegmentGenerator.builder(store).build();
    }

    @Test
    void runningGeneratorRecreatesLostCounterAboveItsIds() {
        try (SegmentGenerator ids = SegmentGenerator.builder(store).build()) {
            store.clear();

            assertThat(ids.nextIds(1000))
                    .isEqualTo(LongStream.rangeClosed(1, 1000).toArray());
        }
    }

    @Test
    void newGeneratorWaitsAfterAFailoverUntilAnIdleOneHasRaisedTheCounter() {
        useFullRecoveryPeriod();
        startGenerator().close();
        LeaseRecord backup = readCounter();
        try (SegmentGenerator idle = startGenerator()) {
            restoreCounter(backup);
            timeline = "2";

            try (SegmentGenerator started = startGenerator()) {
                assertThat(started.nextId()).isEqualTo(201);
                assertThat(idle.nextId()).isEqualTo(101);
            }
        }
    }

    @Test
    void closeRaisesTheCounterAboveBlocksOfOtherGenerators() {
        SegmentGenerator observer = startGenerator();
        LeaseRecord backup = readCounter();
        startGenerator().close();
        observer.suspend();
        restoreCounter(backup);
        observer.acquire();
        restoreCounter(backup);

        observer.close();

        assertThat(readCounter().floor()).isGreaterThanOrEqualTo(300);
    }

    @Test
    void discardsABlockWhoseWriteWasFollowedByAFailover() {
        afterWrite = () -> timeline = "2";

        try (SegmentGenerator ids = startGenerator()) {
            assertThat(ids.nextId()).isEqualTo(101);
        }
    }

    @Test
    void startUpRetriesWhileTheStoreIsBusy() {
        afterWrite = () -> {
            afterWrite = () -> {};
            throw new StoreFailureException("The store is busy.", "Wait.", new TimeoutException());
        };

        try (SegmentGenerator ids = startGenerator()) {
            assertThat(ids.nextId()).isEqualTo(101);
        }
    }

    @Test
    void runningGeneratorRetriesWhileTheStoreIsBusy() {
        try (SegmentGenerator ids = startGenerator()) {
            afterWrite = () -> {
                afterWrite = () -> {};
                throw new StoreFailureException("The store is busy.", "Wait.", new TimeoutException());
            };
            ids.suspend(); // Without a block, the next call depends on a single fetch.

            assertThat(ids.nextId()).isGreaterThan(100);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void newGeneratorWaitsIfTheBackupContainsOnlyAnotherNamespace(boolean otherHasDetectedLoss) {
        useFullRecoveryPeriod();
        try (SegmentGenerator idle = startGenerator()) {
            store.clear();
            timeline = "2";
            String owner = otherHasDetectedLoss ? "restored" : "";
            String address = "incarnation:timeline=" + (otherHasDetectedLoss ? 2 : 1);
            store.compareAndSet(null, new LeaseRecord("other", -1, "t", owner, 0, 0, false, "", "", address, 0, 0));

            try (SegmentGenerator started = startGenerator()) {
                assertThat(started.nextId()).isEqualTo(101);
                assertThat(idle.nextId()).isEqualTo(1);
            }
        }
    }

    @Test
    void counterWithoutAnIncarnationStartsNoRecovery() {
        store.compareAndSet(null, new LeaseRecord("segments", -1, "t", "", 0, 100, false, "segments", "", "", 0, 0));
        afterWrite = () -> assertThat(readCounter().owner()).isEmpty();

        try (SegmentGenerator ids = startGenerator()) {
            assertThat(ids.nextId()).isEqualTo(101);
            assertThat(readCounter().address()).isEqualTo("incarnation:timeline=1");
        }
    }

    @Test
    void closeEndsTheWaitForARecovery() {
        useFullRecoveryPeriod();
        startGenerator().close();
        timeline = "2";
        SegmentGenerator ids =
                SegmentGenerator.builder(store).acquireOnFirstUse().build();
        CompletableFuture<Long> call = CompletableFuture.supplyAsync(ids::nextId, Thread::startVirtualThread);
        Conditions.waitUntil(() -> readCounter().owner().equals("restored"));

        ids.close();

        assertThatThrownBy(call::join).hasCauseInstanceOf(NoIdAvailableException.class);
        assertThat(readCounter().ceiling()).isEqualTo(100);
    }
}
