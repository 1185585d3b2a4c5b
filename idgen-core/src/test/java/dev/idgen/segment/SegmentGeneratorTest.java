package dev.idgen.segment;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.NoIdAvailableException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.StoreFailureException;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import dev.idgen.testing.Threads;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SegmentGeneratorTest {
    private final MemoryStore store = new MemoryStore();

    private LeaseRecord readCounter() {
        return store.read("segments", LeaseRecord.HEADER);
    }

    @Test
    void singleGeneratorCountsFromOneWithoutGapsInGrowingBlocks() {
        try (SegmentGenerator ids = SegmentGenerator.builder(store).build()) {
            assertThat(ids.nextId()).isOne();
            assertThat(readCounter().ceiling()).isEqualTo(100);

            assertThat(ids.nextIds(99_999))
                    .isEqualTo(LongStream.rangeClosed(2, 100_000).toArray());
            assertThat(readCounter().ceiling() - readCounter().floor()).isGreaterThan(10_000);
        }
    }

    @Test
    void prefetchedBlockIsUsedDuringOutage() {
        FaultInjectingStore faultyStore = new FaultInjectingStore(store);
        try (SegmentGenerator ids = SegmentGenerator.builder(faultyStore).build()) {
            ids.nextIds(51);
            Conditions.waitUntil(() -> readCounter().ceiling() > 100);
            faultyStore.disconnect();
            long end = readCounter().ceiling();

            assertThat(ids.nextIds((int) end - 51)).endsWith(end);
            assertThatThrownBy(ids::nextId)
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("The store is disconnected");
            faultyStore.reconnect();
            assertThat(ids.nextId()).isEqualTo(end + 1);
        }
    }

    @Test
    void idsAreUniqueAndOrderedDespiteLostResponsesAndSuspensions() throws Exception {
        Random faults = new Random(5);
        FaultInjectingStore unreliableStore = new FaultInjectingStore(store) {
            @Override
            public boolean compareAndSet(String expectedToken, LeaseRecord record) {
                boolean stored = faults.nextInt(8) > 0 && super.compareAndSet(expectedToken, record);
                if (faults.nextInt(4) == 0) {
                    throw new IllegalStateException("Connection reset");
                }
                return stored;
            }
        };
        List<SegmentGenerator> generators = Stream.generate(() -> SegmentGenerator.builder(unreliableStore)
                        .acquireOnFirstUse()
                        .build())
                .limit(3)
                .toList();

        List<long[]> idsByThread = Threads.runConcurrently(9, thread -> {
            Random random = new Random(thread);
            SegmentGenerator ids = generators.get(thread % 3);
            LongStream.Builder threadIds = LongStream.builder();
            for (int call = 0; call < 1500; call++) {
                try {
                    switch (random.nextInt(50)) {
                        case 0 -> ids.suspend();
                        case 1 ->
                            Arrays.stream(ids.nextIds(random.nextInt(500))).forEach(threadIds);
                        default -> threadIds.add(ids.nextId());
                    }
                } catch (StoreFailureException _) {
                    // The fetch failed and the current block is exhausted.
                }
            }
            return threadIds.build().toArray();
        });
        generators.forEach(SegmentGenerator::close);

        assertThat(idsByThread)
                .allSatisfy(threadIds ->
                        assertThat(threadIds).hasSizeGreaterThan(1500).isSorted());
        assertThat(idsByThread.stream().flatMapToLong(Arrays::stream).distinct().count())
                .isEqualTo(idsByThread.stream()
                        .mapToLong(threadIds -> threadIds.length)
                        .sum());
        assertThatThrownBy(generators.getFirst()::nextId)
                .isInstanceOf(NoIdAvailableException.class)
                .hasMessageContaining("closed");
    }

    @Test
    void segmentsAndSnowflakeLeasesCannotShareANamespace() {
        SegmentGenerator.builder(store).build().close();
        SnowflakeGenerator.builder().store(store).build().close();

        assertThatThrownBy(SnowflakeGenerator.builder().store(store).namespace("segments")::build)
                .hasMessageContaining("[segments]");
        assertThatThrownBy(SegmentGenerator.builder(store).namespace("default")::build)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("contains Snowflake leases");
    }

    @ParameterizedTest
    @EnumSource(Server.class)
    void startsAboveAColumnsMaximum(Server server) {
        try (TestDatabase database = server.newDatabase()) {
            String quote = server == Server.MYSQL || server == Server.MARIADB ? "`" : "\"";
            database.execute(
                    "CREATE TABLE 'Order' ('the id' INT, code VARCHAR(9))".replace("'", quote),
                    "INSERT INTO 'Order' VALUES (7000, 9)".replace("'", quote));
            SegmentGenerator.Builder builder = SegmentGenerator.builder(new JdbcLeaseStore(database.dataSource()));

            try (SegmentGenerator ids = builder.startAbove(
                            database.dataSource(), "'Order'.'the id'".replace("'", quote))
                    .build()) {
                assertThat(ids.nextId()).isEqualTo(7001);
            }
            assertThatThrownBy(builder.startAbove(database.dataSource(), "'Order'.code".replace("'", quote))::build)
                    .isInstanceOf(InvalidConfigurationException.class)
                    .hasMessageContaining("not a numeric column");
            assertThatThrownBy(SegmentGenerator.builder(store).startAbove(database.dataSource(), "missing.id")::build)
                    .isInstanceOf(InvalidConfigurationException.class)
                    .hasMessageContaining("Reading the maximum of missing.id failed");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"orders", "orders.id; DROP TABLE orders", "orders.id) FROM x --", "\"a\"\"\".id"})
    void rejectsColumnThatIsNotAnIdentifier(String column) {
        assertThatThrownBy(() -> SegmentGenerator.builder(store).startAbove(null, column))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("is not a valid column name");
    }

    /** Writes ids to standard output until it is killed. */
    public static class IdWriterMain {
        public static void main(String[] url) throws IOException {
            SegmentGenerator ids = SegmentGenerator.builder(
                            new JdbcLeaseStore(new DriverDataSource(url[0], null, new Properties(), null, null)))
                    .build();
            DataOutputStream out = new DataOutputStream(System.out);
            for (int i = 0; i < 100_000_000 && !System.out.checkError(); i++) {
                out.writeLong(ids.nextId());
            }
        }
    }

    @Test
    void restartedProcessContinuesAboveKilledProcess() throws Exception {
        try (TestDatabase database = Server.POSTGRESQL.newDatabase()) {
            assertIdsIncreaseAcrossKills(database.url(), 5000);
        }
    }

    /** The database runs inside the killed process. HSQLDB's blocks take a second each, so that run is shorter. */
    @ParameterizedTest
    @CsvSource({"jdbc:h2:file:%s/db, 5000", "jdbc:hsqldb:file:%s/db;hsqldb.lock_file=false, 1"})
    void crashOfAnEmbeddedDatabaseRepeatsNoBlock(String urlTemplate, int idCount, @TempDir Path directory)
            throws Exception {
        assertIdsIncreaseAcrossKills(urlTemplate.formatted(directory), idCount);
    }

    private static void assertIdsIncreaseAcrossKills(String url, int idCount) throws Exception {
        long last = 0;
        for (int run = 0; run < 2; run++) {
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-cp",
                            System.getProperty("java.class.path"),
                            IdWriterMain.class.getName(),
                            url)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            try (DataInputStream ids = new DataInputStream(process.getInputStream())) {
                for (int read = 0; read < idCount || ids.available() >= Long.BYTES; read++) {
                    long id = ids.readLong();
                    assertThat(id).isGreaterThan(last);
                    last = id;
                    if (read == idCount - 1) {
                        process.toHandle().destroyForcibly(); // Unlike Process.destroyForcibly, keeps the pipe open.
                        process.waitFor();
                    }
                }
            } finally {
                process.destroyForcibly();
            }
        }
    }

    @Test
    void startsAboveA19DigitId() {
        try (SegmentGenerator ids = SegmentGenerator.builder(store)
                .startAbove(9_000_000_000_000_000_000L)
                .build()) {
            assertThat(ids.nextIds(1000)).startsWith(9_000_000_000_000_000_001L).endsWith(9_000_000_000_000_001_000L);
        }
    }

    @Test
    void failsWhenCounterIsExhausted() {
        assertThatThrownBy(SegmentGenerator.builder(store).startAbove(Long.MAX_VALUE)::build)
                .isInstanceOf(NoIdAvailableException.class)
                .hasMessageContaining("segments end at 9223000000000000000");
    }

    @Test
    void rejectsStoreThatCanLoseData() {
        MemoryStore volatileStore = new MemoryStore() {
            @Override
            public boolean canForget() {
                return true;
            }
        };

        assertThatThrownBy(() -> SegmentGenerator.builder(volatileStore))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("require a durable store");
    }
}
