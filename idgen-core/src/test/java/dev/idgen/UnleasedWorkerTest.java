package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

/** Workers without a store are tracked in static state, so each test uses a different one. */
class UnleasedWorkerTest {
    private final TestClock clock = TestClock.stoppedAt(Instant.parse("2026-06-01T12:00:00Z"));

    private SnowflakeGenerator.Builder newBuilder(int worker) {
        return SnowflakeGenerator.builder().workerId(worker).clock(clock);
    }

    @Test
    void errorWithoutStoreOrWorkerListsTheRemedies() {
        assertThatThrownBy(SnowflakeGenerator.builder()::build)
                .hasMessageContainingAll("DataSource", "idgen.lease.store", "IDGEN_WORKER_ID");
    }

    @Test
    void logsOneWarningAboutUniqueness() {
        try (LogCapture logs = new LogCapture();
                SnowflakeGenerator generator = newBuilder(901).build()) {
            assertThat(IdLayout.DEFAULT.decode(generator.nextId()).worker()).isEqualTo(901);
            assertThat(logs.messages).singleElement().asString().contains("has no lease store");
        }
    }

    @Test
    void secondOpenGeneratorIsRejectedAndTheFirstKeepsItsWorker() {
        try (SnowflakeGenerator first = newBuilder(902).build()) {
            assertThatThrownBy(newBuilder(902)::build).hasMessageContaining("another open generator");
            first.suspend();
            assertThatThrownBy(newBuilder(902)::build).hasMessageContaining("another open generator");
            assertThat(first.nextId()).isPositive();
        }
    }

    @Test
    void generatorPerRequestStartsAboveThePreviousOneDespiteClockRegressions() {
        long lastId = 0;
        for (int request = 0; request < 100; request++) {
            clock.advance(Duration.ofSeconds(request % 2 == 0 ? -3 : 2));
            try (SnowflakeGenerator generator = newBuilder(903).build()) {
                long id = generator.nextId();
                assertThat(id).isGreaterThan(lastId);
                lastId = id;
            }
        }
    }

    @Test
    void closedGeneratorIssuesNoId() {
        SnowflakeGenerator generator = newBuilder(904).build();
        generator.close();

        assertThatThrownBy(generator::nextId).hasMessageContaining("closed");
    }

    @Test
    void outOfRangeWorkerIsRejected() {
        assertThatThrownBy(newBuilder(40).datacenterId(5)::build)
                .hasMessageContaining("Worker 40 is out of range: datacenter 5 has workers 0 to 31.");
        assertThatThrownBy(newBuilder(-1)::build).hasMessageContaining("0 to 1023");
        assertThatThrownBy(newBuilder(0).datacenterId(32)::build).hasMessageContaining("datacenters 0 to 31");
    }
}
