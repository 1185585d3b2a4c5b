package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.lease.MemoryStore;
import java.time.Instant;
import java.time.InstantSource;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdLayoutTest {
    @ParameterizedTest
    @CsvSource({
        "4194304, 2025-01-01T00:00:00.001Z, 0, 0, 0",
        "53814598558203905, 2025-05-29T12:00:00.123Z, 5, 12, 1",
        "9223372036854775807, 2094-09-07T15:47:35.551Z, 31, 31, 4095"
    })
    void decodesKnownIds(long id, Instant time, int datacenter, int machine, int sequence) {
        IdLayout.Parts parts = IdLayout.DEFAULT.decode(id);

        assertThat(parts.time()).isEqualTo(time);
        assertThat(new int[] {parts.worker(), parts.datacenter(), parts.machine(), parts.sequence()})
                .containsExactly(datacenter * 32 + machine, datacenter, machine, sequence);
    }

    @Test
    void randomLayoutsDecodeTheIdsOfTheirGenerators() {
        Random random = new Random(1);
        for (int i = 0; i < 200; i++) {
            IdLayout layout = Layouts.createRandom(random);
            Instant time = layout.epoch().plus(layout.tick().multipliedBy(random.nextLong(1L << layout.timeBits())));
            int datacenter = random.nextInt(1 << layout.datacenterBits());
            int machine = random.nextInt(1 << layout.machineBits());
            int tenant = random.nextInt(1 << layout.tenantBits());
            try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                    .store(new MemoryStore())
                    .layout(layout)
                    .datacenterId(datacenter)
                    .workerId(machine)
                    .clock(InstantSource.fixed(time))
                    .build()) {
                long id = generator.nextId(tenant);

                assertThat(layout.decode(id))
                        .extracting(
                                IdLayout.Parts::time,
                                IdLayout.Parts::datacenter,
                                IdLayout.Parts::machine,
                                IdLayout.Parts::tenant)
                        .containsExactly(time, datacenter, machine, tenant);
                assertThat(id).isBetween(layout.firstIdAt(time), layout.lastIdAt(time));
                assertThat(layout.lastIdAt(time.minusNanos(1))).isEqualTo(layout.firstIdAt(time) - 1);
                assertThat(generator.nextIds(3)).isSorted().doesNotHaveDuplicates();
                assertThat(generator.nextId(tenant)).isGreaterThan(id);
                assertThatIllegalArgumentException().isThrownBy(() -> generator.nextId(1 << layout.tenantBits()));
                assertThat(layout.toBuilder().build()).isEqualTo(layout);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({
        "-1, 5, 12, -1 bits to datacenter",
        "9, 9, 4, 18 bits to worker",
        "5, 5, 0, 0 bits to sequence",
        "8, 8, 20, 27 bits to time"
    })
    void rejectsInvalidWidths(int datacenter, int machine, int sequence, String expectedMessage) {
        assertThatThrownBy(() -> IdLayout.of(Instant.EPOCH, datacenter, machine, sequence))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void rejectsIdsAndTimesOutsideTheLayout() {
        IdLayout layout = IdLayout.DEFAULT;

        assertThatIllegalArgumentException().isThrownBy(() -> layout.decode(-1));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> layout.firstIdAt(layout.epoch().minusNanos(1)));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> layout.firstIdAt(layout.end().plusMillis(1)));
    }

    @Test
    void reportsLifetimeAndCapacity() {
        assertThat(IdLayout.DEFAULT.lifetime().toDays() / 365).isEqualTo(69);
        assertThat(IdLayout.DEFAULT.idsPerSecond()).isEqualTo(4_096_000);
        assertThat(IdLayout.SONYFLAKE.idsPerSecond()).isEqualTo(25_600);
        assertThat(List.of(IdLayout.TWITTER, IdLayout.COSID, IdLayout.TSID, IdLayout.SONYFLAKE, IdLayout.JAVASCRIPT))
                .map(layout -> layout.end().atOffset(ZoneOffset.UTC).getYear())
                .containsExactly(2080, 2089, 2089, 2188, 2112);
    }

    @Test
    void everyIdOfTheJavaScriptLayoutIsASafeInteger() {
        IdLayout layout = IdLayout.JAVASCRIPT;

        assertThat(layout.lastIdAt(layout.end())).isEqualTo(9_007_199_254_740_991L);
        assertThatIllegalArgumentException().isThrownBy(() -> layout.decode(9_007_199_254_740_992L));
    }

    @Test
    void rejectsMoreThan63Bits() {
        assertThatThrownBy(IdLayout.DEFAULT.toBuilder().timeBits(42)::build)
                .hasMessageContainingAll("42 bits to time", "can have 41");
    }
}
