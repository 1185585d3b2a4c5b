package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Reserving a block and observing another node's id. {@code SimulationTest} runs both under faults. */
class ReserveAndObserveTest {
    private static final Instant NOON = Instant.parse("2026-06-01T12:00:00Z");
    private static final IdLayout LAYOUT = IdLayout.DEFAULT;

    private final MemoryStore store = new MemoryStore();
    private final TestClock clock = TestClock.stoppedAt(NOON);

    private SnowflakeGenerator.Builder newBuilder() {
        return SnowflakeGenerator.builder().store(store).clock(clock);
    }

    @Test
    void blockLongerThanTheLeaseRaisesTheCeilingAndKeepsTheReserve() {
        try (SnowflakeGenerator generator = newBuilder().workerId(7).build()) {
            long previousId = generator.nextId();
            long initialReserve = generator.status().reserveLeft();

            IdBlock block = generator.reserve(500_000_000);

            long lastId = block.get(499_999_999);
            assertThat(new long[] {previousId, block.get(0), block.get(1), lastId, generator.nextId()})
                    .isSorted()
                    .doesNotHaveDuplicates();
            assertThat(LAYOUT.decode(lastId).time()).isBetween(NOON.plusSeconds(122), NOON.plusSeconds(123));
            assertThat(generator.leases().get(0).ceiling())
                    .isGreaterThan(LAYOUT.decode(lastId).time().toEpochMilli());
            assertThat(generator.status().reserveLeft()).isEqualTo(initialReserve);
            assertThatIndexOutOfBoundsException().isThrownBy(() -> block.get(500_000_000));
        }
    }

    @Test
    void successorStartsAboveABlock() {
        IdBlock block;
        try (SnowflakeGenerator generator = newBuilder().workerId(7).build()) {
            block = generator.reserve(100_000_000);
        }
        try (SnowflakeGenerator successor = newBuilder().workerId(7).build()) {
            assertThat(successor.nextId()).isGreaterThan(block.get(block.size() - 1));
        }
    }

    @Test
    void blockCannotExceedMaxDriftOrTheLayout() {
        try (SnowflakeGenerator generator =
                newBuilder().maxClockDrift(Duration.ofMinutes(5)).build()) {
            generator.reserve(IdBlock.MAX_SIZE);

            assertThatThrownBy(() -> generator.reserve(IdBlock.MAX_SIZE))
                    .isInstanceOf(NoIdAvailableException.class)
                    .hasMessageContaining("max-drift allows PT5M");
            assertThatIllegalArgumentException().isThrownBy(() -> generator.reserve(IdBlock.MAX_SIZE + 1));
            assertThatIllegalArgumentException().isThrownBy(() -> generator.reserve(0));
        }
        try (SnowflakeGenerator generator =
                newBuilder().clock(TestClock.stoppedAt(LAYOUT.end())).build()) {
            assertThatThrownBy(() -> generator.reserve(4097)).hasMessageContaining("outside the id layout");
            assertThat(generator.reserve(4096).get(4095)).isPositive();
        }
    }

    @Test
    void everyIdAfterAnObservedOneIsGreaterInAnyLayout() {
        Random random = new Random(3);
        for (int round = 0; round < 60; round++) {
            IdLayout layout = Layouts.createRandom(random);
            try (SnowflakeGenerator generator =
                    newBuilder().store(new MemoryStore()).layout(layout).build()) {
                long lastId = -1;
                for (int message = 0; message < 10; message++) {
                    int offsetTicks = new int[] {0, 0, 0, -2, 9}[random.nextInt(5)];
                    Instant sendTime = clock.instant().plus(layout.tick().multipliedBy(offsetTicks));
                    long observedId = random.nextLong(layout.firstIdAt(sendTime), layout.lastIdAt(sendTime) + 1);

                    generator.observe(observedId);
                    clock.advance(Duration.ofSeconds(-1)); // Only observe can now make the next id greater.
                    long id = generator.nextId();
                    clock.advance(Duration.ofSeconds(2));

                    assertThat(id).isGreaterThan(observedId).isGreaterThan(lastId);
                    lastId = id;
                }
            }
        }
    }

    @Test
    void observingALowerWorkersIdStaysInTheSameMillisecond() {
        try (SnowflakeGenerator lower = newBuilder().workerId(1).build();
                SnowflakeGenerator higher = newBuilder().workerId(2).build()) {
            higher.observe(lower.nextId());
            long replyId = higher.nextId();
            lower.observe(replyId);

            assertThat(LAYOUT.decode(replyId).time()).isEqualTo(NOON);
            assertThat(LAYOUT.decode(lower.nextId()).time()).isEqualTo(NOON.plusMillis(1));
        }
    }

    @Test
    void observingAnIdBeyondTheLeaseExtendsItAndSurvivesSuspend() {
        try (SnowflakeGenerator generator = newBuilder().workerId(1).build()) {
            long futureId = LAYOUT.lastIdAt(NOON.plusSeconds(50));

            generator.observe(futureId);
            assertThat(generator.leases().get(0).ceiling())
                    .isGreaterThan(NOON.plusSeconds(50).toEpochMilli());
            generator.suspend();

            assertThat(generator.nextId()).isGreaterThan(futureId);
            assertThat(generator.status().issued()).isOne();
        }
    }

    @Test
    void idTooFarInTheFutureIsRejectedAndChangesNothing() {
        FaultInjectingStore connection = new FaultInjectingStore(store);
        try (SnowflakeGenerator generator = newBuilder().store(connection).build()) {
            connection.disconnect();

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> generator.observe(LAYOUT.firstIdAt(NOON.plusSeconds(61))))
                    .withMessageContainingAll("PT1M1S ahead", "max-observed-lead");
            assertThatIllegalArgumentException().isThrownBy(() -> generator.observe(-1));
            generator.observe(42);

            assertThat(LAYOUT.decode(generator.nextId()).time()).isEqualTo(NOON);
        }
    }

    @Test
    void duringAnOutageBlocksUseTheReserveAndFailBeyondIt() {
        FaultInjectingStore connection = new FaultInjectingStore(store);
        try (SnowflakeGenerator generator = newBuilder().store(connection).build()) {
            connection.disconnect();
            clock.advance(Duration.ofHours(1));

            long lastId = generator.reserve(10).get(9);
            Duration waited = generator.status().waited();

            assertThat(generator.reserve(200_000_000).get(0)).isGreaterThan(lastId);
            assertThatThrownBy(() -> generator.reserve(200_000_000))
                    .isInstanceOf(NoIdAvailableException.class)
                    .hasMessageContainingAll("does not reach", "The store is disconnected");
            assertThat(generator.status().waited()).isEqualTo(waited);
        }
    }

    @Test
    void withoutAStoreReserveFailsAndObserveWaitsForTheClock() {
        try (SnowflakeGenerator generator =
                SnowflakeGenerator.builder().workerId(920).build()) {
            long futureId = LAYOUT.lastIdAt(Instant.now().plusMillis(300));

            assertThatThrownBy(() -> generator.reserve(300_000_000))
                    .isInstanceOf(InvalidConfigurationException.class)
                    .hasMessageContaining("requires a durable lease store");
            generator.observe(futureId);
            long nextId = generator.nextId();

            assertThat(nextId).isGreaterThan(futureId);
            assertThat(LAYOUT.decode(nextId).time())
                    .isBeforeOrEqualTo(Instant.now().plusMillis(5));
        }
    }

    @Test
    void reserveFailsOnAVolatileStore() {
        MemoryStore volatileStore = new MemoryStore() {
            @Override
            public boolean canForget() {
                return true;
            }
        };
        try (SnowflakeGenerator generator =
                newBuilder().store(volatileStore).acquireOnFirstUse().build()) {
            assertThatThrownBy(() -> generator.reserve(300_000_000)).hasMessageContaining("other than Redis");
        }
    }
}
