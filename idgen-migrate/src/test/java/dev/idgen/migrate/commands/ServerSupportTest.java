package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.database.mysql.server.MySqlServerCheck;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.Programs;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.util.List;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class ServerSupportTest extends MigrationFixture {
    @ParameterizedTest
    @CsvSource({
        "8.0.11-TiDB-v8.5.0, The server is TiDB",
        "8.0.40-Vitess, The server is Vitess",
        "8.0.18, needs MySQL 8.0.19",
        "5.7.44-log, needs MySQL 8.0.19",
        "10.5.27-MariaDB-0+deb11u1, MariaDB 10.6"
    })
    void unsupportedMySqlVersionIsRefused(String version, String reason) {
        assertThatThrownBy(() -> MySqlServerCheck.requireSupportedVersion(version))
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @CsvSource({"8.0.19, false", "8.0.21-0ubuntu0.20.04.4, false", "8.0.22, true", "10.6.0-MariaDB, true"})
    void onlineRunsNeedALaterMySqlVersionThanTheOtherCommands(String version, boolean online) {
        MySqlServerCheck.requireSupportedVersion(version);

        assertThat(MySqlServerCheck.supportsOnlineRuns(version)).isEqualTo(online);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL"})
    void everyStepWorksOnTheAlternateRelease(Server server) {
        openAlternateDatabase(
                server,
                "CREATE TABLE customers (id SERIAL_KEY)",
                "CREATE TABLE orders (id SERIAL_KEY, customer_id INT NOT NULL, FOREIGN KEY (customer_id) REFERENCES customers (id))");
        Migration migration = buildMigration();

        migration.widen();
        migration.guard(GuardMode.TICKET);
        execute(
                "INSERT INTO customers VALUES (" + SNOWFLAKE_ID + ")",
                "INSERT INTO orders (customer_id) VALUES (" + SNOWFLAKE_ID + ")");
        migration.finish();
        assertThat(getSteps()).containsExactly(Step.FINISHED);
        migration.rollback();

        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    @Test
    void blockingWidenKeepsNamedAndNotValidNotNullConstraints() {
        openAlternateDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE c (id serial CONSTRAINT c_id_set NOT NULL PRIMARY KEY)",
                "COMMENT ON CONSTRAINT c_id_set ON c IS 'a remark'",
                "CREATE TABLE d (n integer PRIMARY KEY, c_id integer REFERENCES c)",
                "INSERT INTO d VALUES (1, NULL)",
                "ALTER TABLE d ADD CONSTRAINT c_needed NOT NULL c_id NOT VALID");
        String before = dumpSchema();

        newBuilder().blocking().build().widen();

        assertThat(getSteps()).containsExactly(Step.GUARDED);
        assertThat(DatabaseDumps.normalizeIntegerTypes(dumpSchema()))
                .isEqualTo(DatabaseDumps.normalizeIntegerTypes(before));
    }

    @Test
    void transactionTimeoutOfTheDatabaseDoesNotEndARun() {
        openAlternateDatabase(
                Server.POSTGRESQL,
                "CREATE FUNCTION slow(bigint) RETURNS boolean LANGUAGE sql AS 'SELECT true FROM pg_sleep(0.6)'",
                "CREATE TABLE t (id serial PRIMARY KEY CHECK (slow(id)))",
                "INSERT INTO t DEFAULT VALUES");
        execute("ALTER DATABASE " + db.name() + " SET transaction_timeout = '500ms'");

        buildMigration().widen();

        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    @Test
    void transactionPoolingIsRefusedBeforeAnyLockOrSettingLeaks() throws IOException {
        openShopDatabase(Server.POSTGRESQL);
        try (PgBouncer pooler = new PgBouncer("transaction")) {
            assertThatThrownBy(pooler.startAndBuildMigration()::widen)
                    .hasMessageContaining("pooler in transaction mode");

            assertThat(queryLong("SELECT count(*) FROM pg_locks JOIN pg_database d ON d.oid = database"
                            + " WHERE locktype = 'advisory' AND datname = current_database()"))
                    .isZero();
        }
        assertThat(getSteps()).containsExactly(Step.NARROW);
    }

    @Test
    void sessionPoolingIsAccepted() throws IOException {
        openShopDatabase(Server.POSTGRESQL);
        try (PgBouncer pooler = new PgBouncer("session")) {
            pooler.startAndBuildMigration().widen();
        }
        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    private final class PgBouncer extends LocalServer {
        PgBouncer(String poolMode) throws IOException {
            URI server = URI.create(db.url().substring("jdbc:".length()));
            // PgBouncer refuses to run as root.
            Files.writeString(directory.resolve("pgbouncer.ini"), """
                    [databases]
                    pooled = host=%s port=%s dbname=%s %s
                    [pgbouncer]
                    listen_addr = 127.0.0.1
                    listen_port = %s
                    unix_socket_dir =
                    auth_type = any
                    ignore_startup_parameters = extra_float_digits
                    pool_mode = %s
                    %s
                    """.formatted(
                            server.getHost(),
                            server.getPort(),
                            db.name(),
                            server.getQuery().replace('&', ' '),
                            port,
                            poolMode,
                            System.getProperty("user.name").equals("root") ? "user = nobody" : ""));
        }

        Migration startAndBuildMigration() {
            start();
            return Migration.builder("jdbc:postgresql://127.0.0.1:" + port + "/pooled?user=any", new Properties())
                    .all()
                    .build();
        }

        @Override
        protected List<String> buildCommand() {
            return List.of(Programs.find("pgbouncer"), "pgbouncer.ini");
        }

        @Override
        protected void checkReady() throws IOException {
            new Socket(InetAddress.getLoopbackAddress(), port).close();
        }
    }
}
