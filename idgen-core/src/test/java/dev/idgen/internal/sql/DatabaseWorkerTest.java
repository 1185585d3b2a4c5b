package dev.idgen.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.Fleet;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.lease.MemoryStore;
import dev.idgen.testing.Server;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class DatabaseWorkerTest extends SqlIdFixture {
    private static final IdLayout WIDE_LAYOUT = IdLayout.DEFAULT.toBuilder()
            .machineBits(7)
            .sequenceBits(10)
            .epoch(IdLayout.DEFAULT.epoch().minus(Duration.ofDays(30)))
            .build();
    private static final SqlIdInstaller.KeyColumn KEY = new SqlIdInstaller.KeyColumn("orders", "id");

    private SnowflakeGenerator.Builder newBuilder() {
        return SnowflakeGenerator.builder().store(new JdbcLeaseStore(database.dataSource()));
    }

    private int issueWorker() throws SQLException {
        return IdLayout.DEFAULT.decode(nextId()).worker();
    }

    @ParameterizedTest
    @EnumSource
    void databaseGetsTheHighestFreeWorkerOfTheFleetsDatacenterAndKeepsIt(Server server) throws SQLException {
        openDatabase(server);
        newBuilder().build().close();
        execute("UPDATE idgen_lease SET worker = 127, fixed_worker = 1 WHERE worker >= 0");
        execute("INSERT INTO idgen_lease VALUES ('default', 126, 't', 'holder', 0, "
                + Instant.now().plusSeconds(300).toEpochMilli() + ", 0, '', '', '', 0, 0)");

        install(IdLayout.DEFAULT);
        execute("UPDATE idgen_lease SET fixed_worker = 0");
        install(IdLayout.DEFAULT);

        assertThat(issueWorker()).isEqualTo(125);
        try (SnowflakeGenerator generator = newBuilder().build()) {
            assertThat(generator.fleet().members())
                    .filteredOn(member -> member.standing() == Fleet.Standing.DATABASE)
                    .extracting(member -> member.lease().worker())
                    .containsExactly(125);
        }
        assertThatThrownBy(() -> newBuilder().workerId(125).build()).hasMessageContaining("125");
        assertThatThrownBy(() -> install(new SqlIdInstaller(IdLayout.DEFAULT, "default", 126), false))
                .hasMessageContaining("A generator holds the worker");
    }

    @ParameterizedTest
    @EnumSource
    void idsThatNoLeaseExplainsNeedANamedWorker(Server server) throws SQLException {
        openDatabase(server);
        execute("CREATE TABLE orders (id BIGINT PRIMARY KEY)");
        try (SnowflakeGenerator elsewhere =
                SnowflakeGenerator.builder().store(new MemoryStore()).build()) {
            execute("INSERT INTO orders VALUES (1), (" + elsewhere.nextId() + ")");
        }

        assertThatThrownBy(() -> install(new SqlIdInstaller(IdLayout.DEFAULT, "default", null), false, KEY))
                .hasMessageContaining("no lease in this database explains");
        install(new SqlIdInstaller(IdLayout.DEFAULT, "default", 9), false, KEY);
        install(new SqlIdInstaller(IdLayout.DEFAULT, "default", null), false, KEY);

        assertThat(issueWorker()).isEqualTo(9);
    }

    @ParameterizedTest
    @EnumSource
    void anotherLayoutIsRefusedUnlessItReplacesTheFunctions(Server server) throws SQLException {
        openDatabase(server);
        execute("CREATE TABLE orders (id BIGINT PRIMARY KEY)");
        try (SnowflakeGenerator generator = newBuilder().build()) {
            execute("INSERT INTO orders VALUES (" + generator.nextId() + ")");
        }
        assertThatThrownBy(() -> install(WIDE_LAYOUT)).hasMessageContaining("another id layout");
        install(new SqlIdInstaller(IdLayout.DEFAULT, "default", null), false, KEY);
        long oldId = nextId();
        SqlIdInstaller wideInstaller = new SqlIdInstaller(WIDE_LAYOUT, "wide", null);

        assertThatThrownBy(() -> install(wideInstaller, false)).hasMessageContaining("--replace");
        install(wideInstaller, true);

        long newId = nextId();
        assertThat(newId).isGreaterThan(oldId);
        assertThat(WIDE_LAYOUT.decode(newId).worker()).isEqualTo(4095);
        assertThat(WIDE_LAYOUT.decode(newId).time()).isBetween(Instant.now().minusSeconds(60), Instant.now());
    }

    @Test
    void schemasThatShareALeaseTableGetDifferentWorkers() throws SQLException {
        openDatabase(Server.POSTGRESQL);
        execute("CREATE SCHEMA first; CREATE SCHEMA second; SET search_path = first");
        install(IdLayout.DEFAULT);
        execute("ALTER TABLE idgen_lease SET SCHEMA public; SET search_path = second, public");

        install(IdLayout.DEFAULT);

        assertThat(queryLong("SELECT idgen_worker(first.idgen_next_id())")).isEqualTo(1023);
        assertThat(issueWorker()).isEqualTo(1022);
    }

    @Test
    void widerWorkerFieldConflictsInEveryWorkerThatSharesTheDatabasesBits() {
        InstalledSqlIds installed = new InstalledSqlIds("default", SqlIdLayout.of(IdLayout.DEFAULT), 5);

        assertThat(installed.findConflictingWorkers(IdLayout.DEFAULT)).containsExactly(5);
        assertThat(installed.findConflictingWorkers(WIDE_LAYOUT)).containsExactly(20, 21, 22, 23);
        assertThatThrownBy(() -> installed.findConflictingWorkers(IdLayout.SONYFLAKE))
                .isInstanceOf(InvalidConfigurationException.class);
    }

    @Test
    void generatorGivesUpItsOwnWorkerButNotThatOfAnotherHolder() {
        MemoryStore store = new MemoryStore();
        try (SnowflakeGenerator generator =
                        SnowflakeGenerator.builder().store(store).build();
                SnowflakeGenerator other =
                        SnowflakeGenerator.builder().store(store).build()) {
            int ownWorker = generator.status().worker();

            generator.excludeDatabaseWorkers(List.of(ownWorker));

            assertThat(IdLayout.DEFAULT.decode(generator.nextId()).worker()).isNotEqualTo(ownWorker);
            assertThat(generator.fleet().freeWorkers()).isEqualTo(1021);
            assertThatThrownBy(() -> generator.excludeDatabaseWorkers(
                            List.of(other.status().worker())))
                    .isInstanceOf(InvalidConfigurationException.class)
                    .hasMessageContaining("has leased it until");
        }
    }

    @Test
    void generatorThatAcquiresOnFirstUseClaimsOnFirstUse() {
        MemoryStore store = new MemoryStore();
        try (SnowflakeGenerator generator =
                SnowflakeGenerator.builder().store(store).acquireOnFirstUse().build()) {
            generator.excludeDatabaseWorkers(List.of(1023));
            assertThat(store.readAll("default")).isEmpty();

            generator.nextId();

            assertThat(store.read("default", 1023).owner()).isEqualTo("database");
        }
    }

    @Test
    void fixedWorkerWithoutAStoreMustDifferFromTheDatabases() {
        try (SnowflakeGenerator generator =
                SnowflakeGenerator.builder().workerId(1023).build()) {
            assertThatThrownBy(() -> generator.excludeDatabaseWorkers(List.of(1023)))
                    .hasMessageContaining("fixed worker");
        }
    }
}
