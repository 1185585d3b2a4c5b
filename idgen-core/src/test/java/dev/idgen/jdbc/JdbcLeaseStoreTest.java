package dev.idgen.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import dev.idgen.testing.Threads;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Statement;
import java.util.Properties;
import liquibase.Liquibase;
import liquibase.database.jvm.JdbcConnection;
import liquibase.resource.ClassLoaderResourceAccessor;
import org.flywaydb.core.Flyway;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;

@ParameterizedClass
@EnumSource(Server.class)
class JdbcLeaseStoreTest extends LeaseStoreContract {
    @Parameter
    Server server;

    private TestDatabase database;
    private final HikariDataSource pool = new HikariDataSource();
    private final LeaseStore store = new JdbcLeaseStore(pool);

    @BeforeEach
    void createDatabase() {
        database = server.newDatabase();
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

    @Override
    protected LeaseStore store() {
        return store;
    }

    @Override
    protected void wipe() {
        database.execute("DROP TABLE idgen_lease");
    }

    @Test
    void commitsOnAPoolWithAutoCommitOffAndSerializableIsolation() throws Exception {
        pool.setAutoCommit(false);
        pool.setTransactionIsolation("TRANSACTION_SERIALIZABLE");

        assertThat(Threads.runConcurrently(8, i -> store.compareAndSet(null, record(1, "t" + i))))
                .containsOnlyOnce(true);
        String storedToken = store.read(namespace, 1).token();
        assertThat(store.compareAndSet(storedToken, record(1, "last"))).isTrue();
        assertThat(database.queryStrings("SELECT token FROM idgen_lease")).containsExactly("last");
    }

    @Test
    void restoresTimeoutsOfPooledConnection() throws Exception {
        pool.setMaximumPoolSize(1);
        store.readAll(namespace);

        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            assertThat(statement.getQueryTimeout()).isZero();
            assertThat(connection.getNetworkTimeout()).isZero();
        }
    }

    @Test
    void reportsTimeIndependentlyOfSessionTimeZone() {
        pool.setConnectionInitSql(
                switch (server) {
                    case H2, POSTGRESQL -> "SET TIME ZONE 'Asia/Tokyo'";
                    case MYSQL, MARIADB -> "SET time_zone = '+09:00'";
                });
        long before = System.currentTimeMillis();

        assertThat(store.currentTimeMillis().orElseThrow()).isBetween(before - 2000, System.currentTimeMillis() + 2000);
    }

    @Test
    void missingPrivilegeErrorContainsWorkingDdlAndGrant() {
        String user = database.name().substring(0, 20);
        database.execute(
                switch (server) {
                    case H2, POSTGRESQL -> "CREATE USER " + user + " PASSWORD 'secret'";
                    case MYSQL, MARIADB -> "CREATE USER " + user + " IDENTIFIED BY 'secret'";
                });
        boolean mysqlFamily = server == Server.MYSQL || server == Server.MARIADB;
        if (mysqlFamily) {
            database.execute("CREATE TABLE other (id INT)", "GRANT SELECT ON other TO " + user);
        }
        String url = database.url().replaceFirst("[?;].*", "")
                + switch (server) {
                    case MYSQL -> "?sslMode=REQUIRED";
                    case MARIADB -> "?sslMode=disable";
                    case H2, POSTGRESQL -> "";
                };
        LeaseStore unprivilegedStore =
                new JdbcLeaseStore(new DriverDataSource(url, null, new Properties(), user, "secret"));
        try {
            assertThatThrownBy(() -> unprivilegedStore.readAll(namespace))
                    .isInstanceOf(StoreFailureException.class)
                    .satisfies(failure -> {
                        String statements =
                                failure.getMessage().split("run:")[1].strip();
                        database.execute(statements
                                .replace("<the application's user>", user)
                                .split(";"));
                    });
            try (SnowflakeGenerator ids = generator().store(unprivilegedStore).build()) {
                assertThat(ids.nextId()).isPositive();
            }
            database.execute("REVOKE UPDATE ON idgen_lease FROM " + user);
            assertThatThrownBy(() -> unprivilegedStore.compareAndSet(null, record(2000, "new")))
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("GRANT SELECT, INSERT, UPDATE");
        } finally {
            if (server == Server.POSTGRESQL) {
                database.execute("DROP OWNED BY " + user);
            }
            database.execute("DROP USER " + user);
        }
    }

    @Test
    void flywayRunsTheShippedFile(@TempDir Path migrations) throws Exception {
        try (InputStream ddl = JdbcLeaseStore.class.getResourceAsStream("lease-table.sql")) {
            Files.copy(ddl, migrations.resolve("V1__idgen_lease.sql"));
        }
        Flyway.configure()
                .dataSource(pool)
                .locations("filesystem:" + migrations)
                .load()
                .migrate();

        assertTheTableExistsAndWorks();
    }

    @Test
    void liquibaseRunsTheShippedFileFromTheJar() throws Exception {
        try (Liquibase liquibase = new Liquibase(
                "dev/idgen/jdbc/lease-table.sql",
                new ClassLoaderResourceAccessor(),
                new JdbcConnection(pool.getConnection()))) {
            liquibase.update("");
        }

        assertTheTableExistsAndWorks();
    }

    private void assertTheTableExistsAndWorks() {
        assertThat(database.queryLong("SELECT COUNT(*) FROM idgen_lease")).isZero();
        assertThat(store.compareAndSet(null, record(1, "token"))).isTrue();
    }

    /** Stored state must open in every later release: never change this test's statements, only add others. */
    @Test
    void continuesFromRecordsInFormat1() {
        String layout = "time=41 datacenter=5 machine=5 sequence=12 epoch=2025-01-01T00:00:00Z";
        database.execute(
                "CREATE TABLE idgen_lease (namespace VARCHAR(63) NOT NULL, worker INTEGER NOT NULL, token VARCHAR(255) NOT NULL,"
                        + " owner VARCHAR(255), floor_millis BIGINT NOT NULL, ceiling_millis BIGINT NOT NULL,"
                        + " fixed_worker INTEGER NOT NULL, layout VARCHAR(255), host VARCHAR(255), address VARCHAR(255),"
                        + " acquired_millis BIGINT NOT NULL, heartbeat_millis BIGINT NOT NULL, PRIMARY KEY (namespace, worker))",
                "INSERT INTO idgen_lease VALUES ('default', -1, 'h', '', 0, 1, 0, '" + layout + "', 'a', 'b', 1, 1),"
                        + " ('default', 7, 't', '', 1, 3000000000000, 1, '" + layout + "', 'a', 'b', 2, 3)");

        assertThat(store.read("default", 7))
                .isEqualTo(new LeaseRecord("default", 7, "t", "", 1, 3000000000000L, true, layout, "a", "b", 2, 3));
        try (SnowflakeGenerator ids =
                SnowflakeGenerator.builder().store(store).workerId(7).build()) {
            assertThat(ids.layout().decode(ids.nextId()).time().toEpochMilli()).isEqualTo(3000000000001L);
        }
    }

    @Test
    void keepsUsingItsTableAfterApplicationSwitchesSchema() throws Exception {
        pool.setMaximumPoolSize(1);
        store.compareAndSet(null, record(1, "first"));
        String tenant = database.name() + "_tenant";
        database.execute("CREATE SCHEMA " + tenant);
        try {
            try (Connection connection = pool.getConnection();
                    Statement statement = connection.createStatement()) {
                statement.execute((server == Server.POSTGRESQL ? "SET search_path = " : "USE ") + tenant);
            }

            assertThat(store.compareAndSet("first", record(1, "second"))).isTrue();
            assertThat(database.queryStrings("SELECT token FROM idgen_lease")).containsExactly("second");
        } finally {
            database.execute("DROP SCHEMA " + tenant);
        }
    }
}
