package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.GeneratorStatus.State;
import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing, interrupts and waits that must end. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LifecycleTest {
    private final MemoryStore store = new MemoryStore();

    private static void assertInterruptEndsCall(Runnable call) {
        Thread.currentThread().interrupt();
        assertThatThrownBy(call::run).isInstanceOf(NoIdAvailableException.class).hasMessageContaining("interrupted");
        assertThat(Thread.interrupted()).isTrue();
    }

    @Test
    void tryNextIdThrowsOnceTheGeneratorIsClosed() {
        SnowflakeGenerator generator = SnowflakeGenerator.builder().store(store).build();
        generator.suspend();
        assertThat(generator.tryNextId()).isEmpty();

        generator.close();

        assertThatThrownBy(generator::tryNextId)
                .isInstanceOf(NoIdAvailableException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void suspendDuringAnOutageLeavesTheGeneratorIdle() {
        FaultInjectingStore connection = new FaultInjectingStore(store);
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .store(connection)
                .leaseDuration(Duration.ofSeconds(1))
                .build()) {
            connection.disconnect();
            Conditions.waitUntil(() -> generator.status().lease().failures() > 0);

            generator.suspend();

            assertThat(generator.status().state()).isEqualTo(State.IDLE);
        }
    }

    @Test
    void interruptEndsTheWaitForAWorker() {
        SnowflakeGenerator.Builder builder =
                SnowflakeGenerator.builder().store(store).workerId(1).leaseDuration(Duration.ofHours(1));
        store.compareAndSet(null, new LeaseRecord("default", 1, "token", "crashed", 0, 0, true, "", "", "", 0, 0));

        assertInterruptEndsCall(builder::build);
    }

    @Test
    void interruptEndsTheWaitOfObserve() {
        try (SnowflakeGenerator generator =
                SnowflakeGenerator.builder().workerId(930).build()) {
            assertInterruptEndsCall(() ->
                    generator.observe(IdLayout.DEFAULT.firstIdAt(Instant.now().plusSeconds(50))));
        }
    }

    @Test
    void observeFailsIfTheClockHasStopped() {
        Instant now = Instant.now();
        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .workerId(931)
                .clock(TestClock.stoppedAt(now))
                .build()) {
            assertThatThrownBy(() -> generator.observe(IdLayout.DEFAULT.firstIdAt(now.plusMillis(100))))
                    .isInstanceOf(NoIdAvailableException.class)
                    .hasMessageContaining("The clock did not reach");
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void storeThatRejectsEveryClaimFailsTheStartUp(boolean hasRecords) {
        if (hasRecords) {
            SnowflakeGenerator.builder().store(store).workerId(1).build().close();
        }
        LeaseStore rejectingStore = new FaultInjectingStore(store) {
            @Override
            public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                return record.worker() == LeaseRecord.HEADER && super.compareAndSet(expectedToken, record);
            }
        };

        assertThatThrownBy(SnowflakeGenerator.builder().store(rejectingStore).workerId(1)::build)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("rejected 8 consecutive claims");
    }

    @Test
    void failedWriteIsReportedInsteadOfTheReadThatFollowsIt() {
        LeaseStore readOnlyStore = new FaultInjectingStore(store) {
            @Override
            public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                disconnect();
                throw new IllegalStateException("The database is read-only");
            }
        };

        assertThatThrownBy(SnowflakeGenerator.builder().store(readOnlyStore)::build)
                .hasMessageContaining("read-only");
    }

    @Test
    void failedBuildClosesAManagedStoreOnly() {
        AtomicInteger closeCount = new AtomicInteger();
        LeaseStore closeableStore = new MemoryStore() {
            @Override
            public void close() {
                closeCount.incrementAndGet();
            }
        };
        SnowflakeGenerator.Builder builder =
                SnowflakeGenerator.builder().store(closeableStore).workerId(5000);

        assertThatThrownBy(builder::build).isInstanceOf(InvalidConfigurationException.class);
        assertThat(closeCount).hasValue(0);
        assertThatThrownBy(builder.managedBy(Runnable::run)::build).isInstanceOf(InvalidConfigurationException.class);
        assertThat(closeCount).hasValue(1);
    }
}
