package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import dev.idgen.IdLayout.Field;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Values that users' lease stores and ids contain. No release may change them. */
class StoredNamesTest {
    static List<Arguments> listLayouts() {
        return List.of(
                arguments(IdLayout.DEFAULT, "time=41 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z"),
                arguments(
                        IdLayout.TWITTER, "time=41 datacenter=5 machine=5 sequence=12 epoch=2010-11-04T01:42:54.657Z"),
                arguments(IdLayout.COSID, "time=41 datacenter=5 machine=5 sequence=12 epoch=2019-12-24T16:00:00Z"),
                arguments(IdLayout.TSID, "time=41 datacenter=5 machine=5 sequence=12 epoch=2020-01-01T00:00:00Z"),
                arguments(
                        IdLayout.SONYFLAKE,
                        "time=39 datacenter=0 machine=16 sequence=8 epoch=2014-09-01T00:00:00Z tick=10ms"
                                + " order=sequence,worker"),
                arguments(
                        IdLayout.JAVASCRIPT,
                        "time=38 datacenter=0 machine=7 sequence=8 epoch=2025-01-01T00:00:00Z tick=10ms"),
                arguments(
                        IdLayout.DEFAULT.toBuilder().tenantBits(3).build(),
                        "time=38 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z tenant=3"),
                arguments(
                        IdLayout.DEFAULT.toBuilder()
                                .tenantBits(3)
                                .tick(Duration.ofMillis(4))
                                .order(Field.WORKER, Field.SEQUENCE, Field.TENANT)
                                .build(),
                        "time=38 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z tenant=3 tick=4ms"
                                + " order=worker,sequence,tenant"),
                arguments(
                        IdLayout.of(Instant.EPOCH, 0, 0, 1),
                        "time=50 datacenter=0 machine=0 sequence=1 epoch=1970-01-01T00:00:00Z"));
    }

    @ParameterizedTest
    @MethodSource("listLayouts")
    void layoutTextIsUnchanged(IdLayout layout, String expectedText) {
        assertThat(layout).hasToString(expectedText);
    }

    @Test
    void headerIsWorkerMinusOneAndOwnersAreEmptyOrRestored() {
        MemoryStore store = new MemoryStore();
        assertThat(LeaseRecord.HEADER).isEqualTo(-1);
        try (SnowflakeGenerator _ = SnowflakeGenerator.builder()
                .store(store)
                .workerId(7)
                .leaseDuration(Duration.ofSeconds(3))
                .build()) {
            assertThat(store.read("default", -1).owner()).isEmpty();

            store.clear();
            Conditions.waitUntil(() -> store.read("default", 7) != null);

            assertThat(store.read("default", -1).owner()).isEqualTo("restored");
        }
        assertThat(store.read("default", 7).owner()).isEmpty();
    }
}
