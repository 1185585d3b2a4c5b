package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.RestorableStore;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores and failovers, on real threads and a stopped clock. {@code SimulationTest} covers the interleavings. */
class LostWritesTest {
    private static final Duration FENCE_LEAD = Duration.ofMinutes(5);
    private static final Duration LEASE = Duration.ofMinutes(5);
    /** Within the lease, but in its reserve, so that the next call waits for a renewal. */
    private static final Duration RENEWAL_OVERDUE = Duration.ofSeconds(250);

    private final TestClock clock = TestClock.stoppedAt(Instant.parse("2026-06-01T12:00:00Z"));
    private final RestorableStore store = new RestorableStore(clock::millis);
    private final List<SnowflakeGenerator> generators = new ArrayList<>();
    private final LogCapture logs = new LogCapture();

    @AfterEach
    void closeGenerators() {
        generators.forEach(SnowflakeGenerator::close);
        logs.close();
    }

    private SnowflakeGenerator.Builder newBuilder() {
        return SnowflakeGenerator.builder().store(store).clock(clock).leaseDuration(LEASE);
    }

    private SnowflakeGenerator startGenerator(SnowflakeGenerator.Builder builder) {
        generators.add(builder.build());
        return generators.getLast();
    }

    /** The lead of a new id, in whole seconds. */
    private Duration measureLead(SnowflakeGenerator generator) {
        Instant idTime = generator.layout().decode(generator.nextId()).time();
        return Duration.ofSeconds(Duration.between(clock.instant(), idTime).toSeconds());
    }

    private LeaseStore withIncarnation(Map<String, String> incarnation) {
        return new FaultInjectingStore(store) {
            @Override
            public Map<String, String> readIncarnation() {
                return incarnation;
            }
        };
    }

    @Test
    void ordinaryStartsHaveAccurateTimesAndNoFence() {
        assertThat(measureLead(startGenerator(newBuilder()))).isZero();
        assertThat(measureLead(startGenerator(newBuilder()))).isZero();

        assertThat(store.read("default", LeaseRecord.HEADER))
                .returns("", LeaseRecord::owner)
                .returns("incarnation:timeline=1", LeaseRecord::address);
    }

    @Test
    void incarnationsAreComparedOnlyByTheirCommonValues() {
        startGenerator(newBuilder().store(withIncarnation(Map.of())));
        startGenerator(newBuilder().store(withIncarnation(Map.of("file", "7"))));

        assertThat(measureLead(startGenerator(newBuilder()))).isZero();
        assertThat(store.read("default", LeaseRecord.HEADER).address()).isEqualTo("incarnation:file=7;timeline=1");
    }

    @Test
    void generatorThatStartsAfterAFailoverIssuesAboveTheLostLeaseAndLogsItsLead() {
        newBuilder().workerId(7).build().close();
        Map<String, LeaseRecord> backup = store.createBackup();
        FaultInjectingStore connection = new FaultInjectingStore(store);
        startGenerator(newBuilder().store(connection).workerId(7));
        connection.disconnect();
        long lostCeiling = store.read("default", 7).ceiling();
        clock.advance(Duration.ofSeconds(1));
        store.failOverTo(backup);

        SnowflakeGenerator successor = startGenerator(newBuilder().workerId(7));

        assertThat(store.read("default", 7).floor()).isGreaterThanOrEqualTo(lostCeiling);
        assertThat(successor.status().lead()).isEqualTo(FENCE_LEAD);
        assertThat(logs.messages)
                .filteredOn(line -> line.contains("ahead of the clock"))
                .singleElement()
                .asString()
                .contains("worker 7 start PT5M ahead", "may have lost writes");
        clock.advance(FENCE_LEAD);
        assertThat(measureLead(startGenerator(newBuilder()))).isZero();
    }

    @Test
    void holderDetectsALosslessFailoverAndKeepsAccurateTimes() {
        SnowflakeGenerator holder = startGenerator(newBuilder());
        store.failOverTo(store.createBackup());
        clock.advance(RENEWAL_OVERDUE);

        assertThat(measureLead(holder)).isZero();
        clock.advance(FENCE_LEAD);
        assertThat(measureLead(startGenerator(newBuilder()))).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"missing", "older", "predecessor"})
    void holderRewritesItsLostRecordAndWritesTheFence(String restoredRecord) {
        Map<String, LeaseRecord> backup = Map.of();
        try (SnowflakeGenerator predecessor = newBuilder().workerId(7).build()) {
            predecessor.nextId();
            backup = restoredRecord.equals("predecessor") ? store.createBackup() : backup;
        }
        SnowflakeGenerator holder = startGenerator(newBuilder().workerId(7));
        backup = restoredRecord.equals("older") ? store.createBackup() : backup;
        clock.advance(RENEWAL_OVERDUE);
        holder.nextId();
        String owner = store.read("default", 7).owner();
        store.restoreBackup(backup);
        clock.advance(RENEWAL_OVERDUE);

        assertThat(measureLead(holder)).isZero();
        assertThat(store.read("default", 7))
                .returns(owner, LeaseRecord::owner)
                .returns(clock.millis() + LEASE.toMillis(), LeaseRecord::ceiling);
        assertThat(holder.status().lease().conflicts()).isZero();
        assertThat(measureLead(startGenerator(newBuilder()))).isEqualTo(FENCE_LEAD);
    }

    @Test
    void holderThatClosesBeforeItsRenewalWritesTheFence() {
        SnowflakeGenerator holder = startGenerator(newBuilder());
        store.clear();

        holder.close();

        assertThat(measureLead(startGenerator(newBuilder()))).isEqualTo(FENCE_LEAD);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void expiredHolderAcquiresAboveTheFenceWithoutAFailedCall(int workerCount) {
        SnowflakeGenerator holder = startGenerator(newBuilder().workerId(7).workerCount(workerCount));
        store.failOverTo(store.createBackup());
        clock.advance(LEASE.plusSeconds(1));

        assertThat(measureLead(holder)).isEqualTo(FENCE_LEAD);
        assertThat(holder.status().lease().failures()).isZero();
    }

    @Test
    void holderWhoseWorkerWasTakenBelowItsCeilingKeepsTheIdsBelowTheFence() {
        TestClock fastClock = TestClock.stoppedAt(clock.instant().plusSeconds(10));
        FaultInjectingStore connection = new FaultInjectingStore(store);
        SnowflakeGenerator holder = startGenerator(
                newBuilder().store(connection).clock(fastClock).workerId(7).leaseDuration(Duration.ofSeconds(310)));
        connection.disconnect();
        clock.advance(Duration.ofSeconds(1));
        store.truncate();
        SnowflakeGenerator successor = startGenerator(newBuilder().workerId(7));
        connection.reconnect();

        // The block ends in the reserve, so the call requests a renewal.
        fastClock.advance(Duration.ofSeconds(200));
        long lastId = holder.reserve(4096L * 60_000).get(4096L * 60_000 - 1);

        assertThat(holder.status().lease().conflicts()).isOne();
        assertThat(holder.nextId()).isGreaterThan(lastId).isLessThan(successor.nextId());
        assertThat(holder.status().reserveLeft()).isLessThan(4096L * 32_000);
        assertThat(logs.messages).anyMatch(line -> line.contains("No id is at risk"));
    }

    @Test
    void secondFailoverStartsAboveLeasesThatWereAcquiredAfterTheFirst() {
        startGenerator(newBuilder());
        store.failOverTo(store.createBackup());
        startGenerator(newBuilder());
        store.failOverTo(store.createBackup());

        assertThat(measureLead(startGenerator(newBuilder()))).isEqualTo(FENCE_LEAD.multipliedBy(2));
    }

    @Test
    void newNamespaceIsFencedOnlyWhileAnEmptiedTableMayHaveLostItsLeases() {
        store.truncate();
        assertThat(measureLead(startGenerator(newBuilder()))).isEqualTo(FENCE_LEAD);

        clock.advance(FENCE_LEAD.plusSeconds(1));
        assertThat(measureLead(startGenerator(newBuilder().namespace("later")))).isZero();
    }

    @Test
    void namespaceThatARestoreRemovedIsFenced() {
        newBuilder().namespace("older").build().close();
        store.failOverTo(store.createBackup());

        assertThat(measureLead(startGenerator(newBuilder()))).isEqualTo(FENCE_LEAD);
    }

    @Test
    void namespaceThatARestoreRemovedIsFencedAfterAnotherHasDetectedTheLoss() {
        newBuilder().namespace("older").build().close();
        store.failOverTo(store.createBackup());
        startGenerator(newBuilder().namespace("older"));

        assertThat(measureLead(startGenerator(newBuilder()))).isEqualTo(FENCE_LEAD);
        clock.advance(FENCE_LEAD.plusSeconds(1));
        assertThat(measureLead(startGenerator(newBuilder().namespace("later")))).isZero();
    }

    @Test
    void generatorWhoseFirstClaimIsLostDoesNotUseOneWorkerForTwoLeases() {
        IdLayout twoWorkers = IdLayout.of(IdLayout.DEFAULT.epoch(), 0, 1, 12).toBuilder()
                .timeBits(41)
                .build();
        // Worker 1 was last held as a fixed worker, so both claims prefer worker 0.
        newBuilder().layout(twoWorkers).workerId(1).build().close();
        clock.advance(Duration.ofSeconds(1));
        Map<String, LeaseRecord> backup = store.createBackup();
        AtomicBoolean restored = new AtomicBoolean();
        LeaseStore connection = new FaultInjectingStore(store) {
            @Override
            public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                boolean stored = super.compareAndSet(expectedToken, record);
                if (!restored.getAndSet(true)) {
                    store.restoreBackup(backup);
                }
                return stored;
            }
        };

        SnowflakeGenerator generator =
                startGenerator(newBuilder().layout(twoWorkers).store(connection).workerCount(2));

        assertThat(LongStream.of(generator.nextIds(10_000)).distinct().count()).isEqualTo(10_000);
    }

    @Test
    void generatorWithASlowClockStartsAboveTheCreationOfTheHeader() {
        TestClock slowClock = TestClock.stoppedAt(clock.instant().minusSeconds(10));

        assertThat(measureLead(startGenerator(newBuilder().clock(slowClock)))).isZero();
    }

    @Test
    void observeAcceptsTheLeadOfAFenceAndNoMore() {
        SnowflakeGenerator receiver = startGenerator(newBuilder());
        store.failOverTo(store.createBackup());
        long fencedId = startGenerator(newBuilder()).nextId();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> receiver.observe(
                        IdLayout.DEFAULT.firstIdAt(clock.instant().plusSeconds(361))));
        receiver.observe(fencedId);
        assertThat(receiver.nextId()).isGreaterThan(fencedId);

        clock.advance(Duration.ofMinutes(11));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> receiver.observe(
                        IdLayout.DEFAULT.firstIdAt(clock.instant().plusSeconds(61))));
    }
}
