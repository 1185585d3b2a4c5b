package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.alibaba.druid.pool.DruidDataSource;
import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

/** The store while other tools drop, restore or filter access to its table. */
@ParameterizedClass
@EnumSource(Server.class)
class LeaseTableTest {
    @Parameter
    Server server;

    @AutoClose
    private TestDatabase database;

    private LeaseStore store;

    @BeforeEach
    void createDatabase() {
        database = server.newDatabase();
        store = new JdbcLeaseStore(database.dataSource());
    }

    static LeaseRecord createRecord(int worker, String token) {
        return new LeaseRecord("default", worker, token, "owner", 1, 2, false, "layout", "host", "address", 3, 4);
    }

    private void dropPrimaryKey() {
        database.execute("ALTER TABLE idgen_lease DROP "
                + (server == Server.POSTGRESQL ? "CONSTRAINT idgen_lease_pkey" : "PRIMARY KEY"));
    }

    private static void executeRemedy(TestDatabase database, StoreFailureException failure) {
        database.execute(failure.remedy().split("\n\n")[1].strip().split(";"));
    }

    @Test
    void isBusyWhileThePrimaryKeyIsMissing() {
        store.compareAndSet(null, createRecord(1, "first"));
        dropPrimaryKey();

        assertThatThrownBy(() -> store.compareAndSet("first", createRecord(1, "renewed")))
                .hasCauseInstanceOf(TimeoutException.class);
        StoreFailureException failure = catchThrowableOfType(
                StoreFailureException.class, () -> store.compareAndSet(null, createRecord(1, "second")));
        assertThat(failure).hasMessageContaining("has no primary key").hasCauseInstanceOf(TimeoutException.class);

        executeRemedy(database, failure);
        assertThat(store.compareAndSet("first", createRecord(1, "renewed"))).isTrue();
    }

    @Test
    void duplicateRowsErrorContainsWorkingRepairSql() {
        store.compareAndSet(null, createRecord(1, "first"));
        store.compareAndSet(null, createRecord(2, "other"));
        dropPrimaryKey();
        String insert = "INSERT INTO idgen_lease VALUES ('default', 1, 't', 'o', 0, 900, 0, 'layout', '', '', 0, 0)";
        database.execute(insert, insert);

        assertThatThrownBy(() -> store.compareAndSet("other", createRecord(2, "renewed")))
                .hasMessageContaining("several rows for worker 1 of namespace 'default'")
                .hasNoCause();
        executeRemedy(database, catchThrowableOfType(StoreFailureException.class, () -> store.read("default", 1)));

        assertThat(store.read("default", 1).ceiling()).isEqualTo(900);
        assertThat(store.compareAndSet("first", createRecord(1, "renewed"))).isFalse();
        assertThat(store.compareAndSet("other", createRecord(2, "renewed"))).isTrue();
    }

    @Test
    void worksThroughAView() {
        assumeTrue(server != Server.H2, "H2 has no updatable views");
        store.readAll("default");
        database.execute(
                "ALTER TABLE idgen_lease RENAME TO shared_lease",
                "CREATE VIEW idgen_lease AS SELECT * FROM shared_lease");

        try (SnowflakeGenerator ids = SnowflakeGenerator.builder().store(store).build()) {
            assertThat(ids.nextId()).isPositive();
        }
    }

    @Test
    void flywayMigratesAfterClean(@TempDir Path migrations) throws Exception {
        Files.writeString(migrations.resolve("V1__orders.sql"), "CREATE TABLE orders (id BIGINT);");
        Flyway flyway = Flyway.configure()
                .dataSource(database.dataSource())
                .locations("filesystem:" + migrations)
                .cleanDisabled(false)
                .load();
        flyway.migrate();
        store.compareAndSet(null, createRecord(1, "first"));
        flyway.clean();

        assertThatThrownBy(() -> store.compareAndSet("first", createRecord(1, "second")))
                .hasMessageContaining("was dropped together with the other tables")
                .hasCauseInstanceOf(TimeoutException.class);
        assertThatThrownBy(() -> store.read("default", 1)).hasCauseInstanceOf(TimeoutException.class);
        assertThat(flyway.migrate().migrationsExecuted).isOne();
        assertThat(store.compareAndSet(null, createRecord(1, "second"))).isTrue();
    }

    @Test
    void worksBehindDruidsWallFilter() throws Exception {
        try (DruidDataSource pool = new DruidDataSource()) {
            pool.setUrl(database.url());
            pool.setFilters("wall");
            LeaseStore filteredStore = new JdbcLeaseStore(pool);

            assertThat(filteredStore.compareAndSet(null, createRecord(1, "first")))
                    .isTrue();
            assertThat(filteredStore.compareAndSet("first", createRecord(1, "second")))
                    .isTrue();
            Map<String, String> expectedIncarnation = new HashMap<>(store.readIncarnation());
            expectedIncarnation.remove("database"); // The filter denies access to pg_database.
            assertThat(filteredStore.readIncarnation()).isEqualTo(expectedIncarnation);
            assertThat(filteredStore.wasEmptied()).isFalse();
            assertThat(filteredStore.currentTimeMillis()).isPresent();
            assertThat(filteredStore.readOtherNamespaces("other", 1)).containsExactly(createRecord(1, "second"));
            assertThat(filteredStore.readOtherNamespaces("default", 1)).isEmpty();
            dropPrimaryKey();
            assertThatThrownBy(() -> filteredStore.compareAndSet(null, createRecord(2, "first")))
                    .hasMessageContaining("has no primary key");
        }
    }

    @Test
    void incarnationChangesOnlyWhenTheTableIsReplaced() throws Exception {
        assumeTrue(server != Server.H2, "An in-memory database has no incarnation");
        Map<String, String> first = store.readIncarnation();
        store.compareAndSet(null, createRecord(1, "first"));
        Thread.sleep(1100); // The creation time of MySQL and MariaDB has a resolution of one second.
        store.compareAndSet("first", createRecord(1, "second"));

        assertThat(first).hasSize(server == Server.POSTGRESQL ? 4 : 2);
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(database.url());
            pool.setMaximumPoolSize(1);
            pool.setConnectionInitSql(
                    server == Server.POSTGRESQL ? "SET TIME ZONE 'Asia/Tokyo'" : "SET time_zone = '+09:00'");
            assertThat(new JdbcLeaseStore(pool).readIncarnation()).isEqualTo(first);
        }
        database.execute("DROP TABLE idgen_lease");
        assertThat(store.readIncarnation()).isNotEqualTo(first).containsOnlyKeys(first.keySet());
    }
}
