package dev.idgen.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.spring.fixtures.FaultInjectingH2Store;
import dev.idgen.testing.Conditions;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.Status;

/** Injects each kind of fault into a real generator, and checks the meters and the health indicator. */
class MetersAndHealthTest {
    private final FaultInjectingH2Store store = new FaultInjectingH2Store();
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();
    private final AtomicLong skewMillis = new AtomicLong();
    private final AtomicLong nanoTime = new AtomicLong();
    private SnowflakeGenerator ids;
    private GeneratorMonitor monitor;

    private void createGenerator(Duration leaseDuration) {
        ids = SnowflakeGenerator.builder()
                .store(store)
                .leaseDuration(leaseDuration)
                .clock(() -> Instant.now().plusMillis(skewMillis.get()))
                .acquireOnFirstUse()
                .build();
        monitor = new GeneratorMonitor("ids", ids, nanoTime::get);
        GeneratorMeters.register(monitor, registry);
    }

    private void createGeneratorWithWorker() {
        createGenerator(Duration.ofSeconds(1));
        ids.nextId();
    }

    @AfterEach
    void closeGeneratorAndStore() {
        ids.close();
        store.close();
    }

    private double readMeter(String name, String... tags) {
        return registry.get(name).tags(tags).meter().measure().iterator().next().getValue();
    }

    private Health checkHealth() {
        return new IdGenHealthIndicator(() -> List.of(monitor)).health();
    }

    @Test
    void burstIncreasesIssuedOverflowAndWaitCounters() {
        createGenerator(Duration.ofMinutes(5));
        ids.nextIds(1_000_000);

        assertThat(readMeter("idgen.ids.issued")).isEqualTo(1_000_000);
        assertThat(readMeter("idgen.sequence.overflows")).isPositive();
        assertThat(readMeter("idgen.wait")).isPositive().isLessThan(60);
    }

    @Test
    void backwardClockStepIsReportedWithItsLead() {
        createGeneratorWithWorker();
        skewMillis.set(-60_000);
        ids.nextId();

        assertThat(readMeter("idgen.clock.steps.back")).isOne();
        assertThat(readMeter("idgen.time.lead")).isBetween(30.0, 61.0);
        assertThat(checkHealth().getStatus()).isEqualTo(Status.UP);
        assertThat(checkHealth().getDetails()).containsEntry("clock", "stepped_back");
    }

    @Test
    void clockSkewIsReportedAsDrift() {
        skewMillis.set(5000);
        createGeneratorWithWorker();

        assertThat(readMeter("idgen.clock.drift")).isBetween(1.0, 5.001);
        assertThat(checkHealth().getDetails()).containsEntry("clock", "drifting");
    }

    @Test
    void slowRoundTripIsReportedAsLatencyAndNotAsDrift() {
        store.oneWayLatency = () -> LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(250));
        createGenerator(Duration.ofMinutes(5));
        ids.acquire();

        assertThat(readMeter("idgen.clock.drift")).isZero();
        assertThat(registry.get("idgen.lease.renewals").functionTimer().mean(TimeUnit.SECONDS))
                .isBetween(0.25, 60.0);
    }

    @Test
    void healthStaysUpDuringOutageUntilReserveIsExhausted() {
        createGeneratorWithWorker();
        store.refuseConnections = true;
        Conditions.waitUntil(
                () -> readMeter("idgen.state", "state", "on_reserve") == 1 && readMeter("idgen.time.lead") < 0);
        double reserve = readMeter("idgen.reserve.left");
        ids.nextIds(100_000);

        assertThat(checkHealth().getStatus()).isEqualTo(Status.UP);
        assertThat(checkHealth().getDetails())
                .containsEntry("state", "on_reserve")
                .containsEntry("clock", "lagging");
        assertThat(readMeter("idgen.reserve.left")).isBetween(1.0, reserve - 90_000);
        assertThat(readMeter("idgen.lease.failing")).isOne();
        assertThat(readMeter("idgen.lease.failures")).isPositive();
        assertThat(readMeter("idgen.lease.since.renewal")).isGreaterThan(0.5);

        assertThatThrownBy(() -> ids.nextIds(1_000_000)).isInstanceOf(IdGenException.class);
        assertThat(checkHealth().getStatus()).isEqualTo(Status.DOWN);

        store.refuseConnections = false;
        Conditions.waitUntil(() -> readMeter("idgen.lease.failing") == 0);
        assertThat(checkHealth().getStatus()).isEqualTo(Status.UP);
    }

    @Test
    void workerTakeoverIsReportedAsConflict() {
        createGeneratorWithWorker();
        store.database.execute("UPDATE idgen_lease SET owner = 'other-owner', token = 'other-token' WHERE worker = "
                + ids.status().worker());

        Conditions.waitUntil(() -> readMeter("idgen.worker.conflicts") == 1);
    }

    @Test
    void idsAboveAFenceAreReportedAsAhead() {
        createGenerator(Duration.ofMinutes(5));
        ids.acquire();
        store.database.execute("DELETE FROM idgen_lease");
        ids.suspend();
        ids.acquire();

        assertThat(checkHealth().getStatus()).isEqualTo(Status.UP);
        assertThat(checkHealth().getDetails()).containsEntry("clock", "ahead");
        assertThat(readMeter("idgen.time.lead")).isBetween(240.0, 301.0);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void downStatusExpiresAfterFailedAcquisition(boolean suspended) {
        createGenerator(Duration.ofMinutes(5));
        if (suspended) {
            ids.acquire();
            ids.suspend();
        }
        store.refuseConnections = true;
        assertThatThrownBy(ids::nextId).isInstanceOf(IdGenException.class);
        assertThat(checkHealth().getStatus()).isEqualTo(Status.DOWN);

        nanoTime.addAndGet(TimeUnit.SECONDS.toNanos(30));
        assertThat(checkHealth().getStatus()).isEqualTo(Status.UP);
        assertThat(readMeter("idgen.lease.failing")).isZero();

        assertThatThrownBy(ids::nextId).isInstanceOf(IdGenException.class);
        assertThat(checkHealth().getStatus()).isEqualTo(Status.DOWN);
    }

    @Test
    void scrapeCacheDurationGrowsWithFleetSize() {
        createGenerator(Duration.ofMinutes(5));
        ids.acquire();
        store.readAllCount.set(0);
        Conditions.waitUntil(() -> readMeter("idgen.workers.free") == 1023);
        long ceilingMillis = System.currentTimeMillis() + 3_600_000;
        for (int offset = 1; offset < 400; offset++) {
            int worker = (ids.status().worker() + offset) % 1024;
            store.compareAndSet(
                    null, new LeaseRecord("default", worker, "t", "o", 0, ceilingMillis, false, "l", "h", "a", 0, 0));
        }

        assertThat(readFreeWorkersAfter(59)).isEqualTo(1023);
        readFreeWorkersAfter(1);
        Conditions.waitUntil(() -> readMeter("idgen.workers.free") == 624);
        readFreeWorkersAfter(100);
        assertThat(store.readAllCount).hasValue(2);

        store.refuseConnections = true;
        Conditions.waitUntil(() -> Double.isNaN(readFreeWorkersAfter(100)));
    }

    private double readFreeWorkersAfter(int seconds) {
        nanoTime.addAndGet(TimeUnit.SECONDS.toNanos(seconds));
        return readMeter("idgen.workers.free");
    }
}
