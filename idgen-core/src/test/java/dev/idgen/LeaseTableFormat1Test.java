package dev.idgen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.segment.SegmentGenerator;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** Every release must continue from the lease tables that the first release wrote. */
@ParameterizedClass
@EnumSource(
        value = Server.class,
        names = {"POSTGRESQL", "MARIADB"})
class LeaseTableFormat1Test {
    private static final String LAYOUT_TEXT = "time=41 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z";
    private static final Instant BEFORE_ALL_CEILINGS = Instant.parse("2026-06-01T00:00:00Z");
    private static final Instant BETWEEN_2027_AND_2060 = Instant.parse("2028-01-01T00:00:00Z");

    @Parameter
    Server server;

    private final HikariDataSource pool = new HikariDataSource();
    private final LeaseStore store = new JdbcLeaseStore(pool);
    private TestDatabase database;

    @BeforeEach
    void loadDump() throws IOException {
        database = server.newDatabase();
        String resource = "/format-1-leases/" + server.name().toLowerCase(Locale.ROOT) + ".sql";
        try (InputStream dump = LeaseTableFormat1Test.class.getResourceAsStream(resource)) {
            database.execute(new String(dump.readAllBytes(), UTF_8).split(";\\R"));
        }
        pool.setJdbcUrl(database.url());
        pool.setMinimumIdle(0);
    }

    @AfterEach
    void dropDatabase() {
        pool.close();
        if (database != null) {
            database.close();
        }
    }

    private Map<Integer, Long> getExpectedCeilings() {
        return server == Server.POSTGRESQL
                ? Map.of(
                        7, 1799406821738L,
                        8, 1799406841740L,
                        9, 2840140800050L,
                        10, 2840140820004L,
                        368, 1799407121973L,
                        590, 1799406821975L,
                        625, 2840141100000L,
                        885, 2840140800051L)
                : Map.of(
                        4, 2840140800056L,
                        7, 1799406828395L,
                        8, 1799406848393L,
                        9, 2840140800061L,
                        10, 2840140820001L,
                        572, 1799407128671L,
                        668, 2840141100003L,
                        869, 1799406828670L);
    }

    private List<Integer> getWorkersHeldUntil2060() {
        return List.of(10, server == Server.POSTGRESQL ? 625 : 668);
    }

    /** Injects the store's time as well as the local time, so that the result does not depend on today's date. */
    private SnowflakeGenerator.Builder newBuilder(Instant localTime) {
        LeaseStore storeWithFixedTime = new FaultInjectingStore(store) {
            @Override
            public OptionalLong currentTimeMillis() {
                return OptionalLong.of(BETWEEN_2027_AND_2060.toEpochMilli());
            }
        };
        return SnowflakeGenerator.builder().store(storeWithFixedTime).clock(InstantSource.fixed(localTime));
    }

    @Test
    void readsEveryColumn() {
        LeaseRecord expected = server == Server.POSTGRESQL
                ? new LeaseRecord(
                        "default",
                        10,
                        "449c9e3c-4e18-4531-9362-b5683e9eb9b7",
                        "029ee9ae-1553-4e30-9790-6144af0f4160",
                        1735689599999L,
                        2840140820004L,
                        true,
                        LAYOUT_TEXT,
                        "vm pid 15786",
                        "127.0.0.1",
                        1799406821867L,
                        1799406821867L)
                : new LeaseRecord(
                        "default",
                        10,
                        "cf8dc8de-9e43-46c2-905b-e9f238ce4c8b",
                        "dc7f566c-2a0f-4a7c-8640-3289ee63df72",
                        1735689599999L,
                        2840140820001L,
                        true,
                        LAYOUT_TEXT,
                        "vm pid 16094",
                        "127.0.0.1",
                        1799406828565L,
                        1799406828565L);

        assertThat(store.read("default", 10)).isEqualTo(expected);
    }

    @Test
    void listsEveryWorkerWithItsCeilingAndStanding() {
        try (SnowflakeGenerator generator =
                newBuilder(BETWEEN_2027_AND_2060).acquireOnFirstUse().build()) {
            assertThat(generator.leases().stream().collect(Collectors.toMap(LeaseRecord::worker, LeaseRecord::ceiling)))
                    .isEqualTo(getExpectedCeilings());
            assertThat(generator.leases())
                    .filteredOn(LeaseRecord::fixed)
                    .map(LeaseRecord::worker)
                    .containsExactly(7, 8, 9, 10);
            assertThat(generator.leases()).filteredOn(LeaseRecord::isReleased).hasSize(4);
            assertThat(generator.fleet().members())
                    .filteredOn(member -> member.standing() == Fleet.Standing.HELD)
                    .map(member -> member.lease().worker())
                    .isEqualTo(getWorkersHeldUntil2060());
        }
    }

    @Test
    void fixedWorkerIssuesOnlyAboveItsStoredCeiling() {
        getExpectedCeilings().forEach((worker, ceiling) -> {
            try (SnowflakeGenerator generator = newBuilder(BEFORE_ALL_CEILINGS)
                    .workerId(worker)
                    .leaseDuration(Duration.ofMillis(100))
                    .build()) {
                IdLayout.Parts parts = IdLayout.DEFAULT.decode(generator.nextId());

                assertThat(parts.worker()).isEqualTo(worker);
                assertThat(parts.time()).isEqualTo(Instant.ofEpochMilli(ceiling + 1));
            }
        });
    }

    @Test
    void leasingAllFreeWorkersOfADatacenterSkipsTheCeilingsIn2060() {
        for (int heldWorker : getWorkersHeldUntil2060()) {
            int freeCount = 32
                    - (int) getExpectedCeilings().entrySet().stream()
                            .filter(entry -> entry.getKey() / 32 == heldWorker / 32)
                            .filter(entry -> entry.getValue() > BETWEEN_2027_AND_2060.toEpochMilli())
                            .count();
            LeaseRecord recordBefore = store.read("default", heldWorker);
            try (SnowflakeGenerator generator = newBuilder(BEFORE_ALL_CEILINGS)
                    .datacenterId(heldWorker / 32)
                    .workerCount(freeCount)
                    .build()) {
                List<Integer> workers = generator.status().workers();
                long idMillis =
                        IdLayout.DEFAULT.decode(generator.nextId()).time().toEpochMilli();

                assertThat(workers).hasSize(freeCount).doesNotContain(heldWorker);
                assertThat(workers)
                        .allMatch(worker -> idMillis > getExpectedCeilings().getOrDefault(worker, 0L));
            }
            assertThat(store.read("default", heldWorker)).isEqualTo(recordBefore);
        }
    }

    @Test
    void storedHeaderAcceptsTheDefaultLayoutAndRejectsAnother() {
        LeaseRecord header = store.read("default", -1);
        assertThat(header.layout()).isEqualTo(LAYOUT_TEXT);

        newBuilder(BETWEEN_2027_AND_2060).build().close();
        assertThatThrownBy(newBuilder(BETWEEN_2027_AND_2060).layout(IdLayout.TWITTER)::build)
                .hasMessageContaining(LAYOUT_TEXT);

        // Only the incarnation is added, without a fence.
        assertThat(store.read("default", LeaseRecord.HEADER))
                .returns(header.layout(), LeaseRecord::layout)
                .returns(header.owner(), LeaseRecord::owner)
                .returns(header.ceiling(), LeaseRecord::ceiling)
                .returns(header.acquiredAt(), LeaseRecord::acquiredAt);
    }

    @Test
    void segmentsContinueAboveTheStoredCounter() {
        try (SegmentGenerator generator = SegmentGenerator.builder(store).build()) {
            assertThat(generator.nextId()).isEqualTo(136_501);
        }
        assertThat(store.read("segments", -1).layout()).isEqualTo("segments");
        assertThat(store.read("segments", -1).ceiling()).isGreaterThan(136_500);
    }
}
