package dev.idgen.lease;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SnowflakeGenerator;
import java.time.Instant;

/**
 * A namespace in format 1, as the first release wrote it. Each store's test inserts these values without the store's
 * code. Every later release must read them, so never change them: add another class for a new format.
 */
public final class StoredRecords {
    public static final String HEADER_TOKEN = "a3e9f2c4-6b1d-4e87-8c05-2d7f4a9b1e63";
    public static final String HEADER = """
            idgen-lease/1
            namespace=format_1
            worker=-1
            token=a3e9f2c4-6b1d-4e87-8c05-2d7f4a9b1e63
            owner=
            floor=0
            ceiling=1799411256136
            fixed=true
            layout=time=41 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z
            host=shop-7 (pid 1)
            address=10.0.0.7
            acquired=1767225600000
            heartbeat=1767225600000""";

    public static final String WORKER_7_TOKEN = "5b0c1d7e-3f0a-4c56-9d41-7e2a8b6c9f10";

    /** A released worker whose ceiling is in 2065, so a generator that ignored the record would issue lower ids. */
    public static final String WORKER_7 = """
            idgen-lease/1
            namespace=format_1
            worker=7
            token=5b0c1d7e-3f0a-4c56-9d41-7e2a8b6c9f10
            owner=
            floor=1735689600000
            ceiling=3000000000000
            fixed=true
            layout=time=41 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z
            host=shop-7 (pid 1)
            address=10.0.0.7
            acquired=1767225600000
            heartbeat=1767225630000""";

    private StoredRecords() {}

    /** Asserts that the store reads both records, and that a generator acquires worker 7 above its ceiling. */
    public static void assertGeneratorContinuesFrom(LeaseStore store) {
        assertThat(store.readAll("format_1")).map(LeaseCodec::encode).containsExactlyInAnyOrder(HEADER, WORKER_7);
        assertThat(store.read("format_1", LeaseRecord.HEADER).token()).isEqualTo(HEADER_TOKEN);

        try (SnowflakeGenerator generator = SnowflakeGenerator.builder()
                .store(store)
                .namespace("format_1")
                .workerId(7)
                .build()) {
            assertThat(generator.layout().decode(generator.nextId()).time())
                    .isEqualTo(Instant.ofEpochMilli(3000000000001L));
            assertThat(store.read("format_1", 7).isReleased()).isFalse();
        }
    }
}
