package dev.idgen.migrate.online.postgresql;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.util.DriverDataSource;
import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.Prerequisite;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Widens a publisher and a real subscriber, which are two databases of a server with wal_level = logical. */
class LogicalReplicationTest extends OnlineMigrationFixture {
    private static final String ROWS_QUERY = "SELECT string_agg(id || ':' || n, ',' ORDER BY id) FROM t";

    private static Path directory;
    private static int port;

    @BeforeAll
    static void startServer() throws IOException {
        if (System.getenv("IDGEN_TEST_POSTGRESQL_ALTERNATE_HOME") == null) {
            throw Prerequisite.missing("Set IDGEN_TEST_POSTGRESQL_ALTERNATE_HOME (see scripts/test-databases).");
        }
        port = LocalServer.freePort();
        directory = Path.of(
                System.getProperty("java.io.tmpdir"),
                "idgen-logical-" + ProcessHandle.current().pid());
        runServerCommand(
                "$1/bin/initdb -D \"$2\" -U idgen -A trust --no-sync && $1/bin/pg_ctl -D \"$2\" -l \"$2/log\" -w start -o '-p "
                        + port
                        + " -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c wal_level=logical -c fsync=off -c wal_retrieve_retry_interval=100'");
    }

    @AfterAll
    static void stopServer() throws IOException {
        if (directory != null) {
            runServerCommand("$1/bin/pg_ctl -D \"$2\" -m immediate stop && rm -r \"$2\"");
        }
    }

    /** The server refuses to run as root. */
    private static void runServerCommand(String script) throws IOException {
        List<String> command = new ArrayList<>(
                System.getProperty("user.name").equals("root")
                        ? List.of("runuser", "-u", "postgres", "--")
                        : List.of());
        command.addAll(List.of(
                "sh", "-c", script, "sh", System.getenv("IDGEN_TEST_POSTGRESQL_ALTERNATE_HOME"), directory.toString()));
        Process process = new ProcessBuilder(command)
                .directory(directory.getParent().toFile())
                .redirectErrorStream(true)
                .start();
        String output = process.inputReader().lines().collect(joining("\n"));
        assertThat(process.onExit().join().exitValue()).as(output).isZero();
    }

    @ParameterizedTest
    @CsvSource({"listed, TABLE t", "everything, ALL TABLES"})
    void subscriberReceivesEveryWriteWhileBothSidesAreWidened(String name, String scope) {
        DataSource publisherSource = createDatabase(name + "_publisher");
        DataSource subscriberSource = createDatabase(name + "_subscriber");
        try (Session publisher = new Session(publisherSource::getConnection);
                Session subscriber = new Session(subscriberSource::getConnection)) {
            String createStateTable =
                    "CREATE TABLE idgen_migration (kind varchar(32), subject varchar(32), version int, detail text, counter bigint, PRIMARY KEY (kind, subject))";
            publisher.execute(List.of(
                    createStateTable,
                    "INSERT INTO t (n) VALUES (0)",
                    "CREATE PUBLICATION feed FOR " + scope,
                    "SELECT pg_create_logical_replication_slot('" + name + "', 'pgoutput')"));
            subscriber.execute(List.of(
                    createStateTable,
                    "CREATE SUBSCRIPTION %1$s CONNECTION 'host=127.0.0.1 port=%2$s user=idgen dbname=%1$s_publisher' PUBLICATION feed WITH (create_slot = false)"
                            .formatted(name, port)));
            Conditions.waitUntil(
                    () -> !subscriber.hasRows("SELECT 1 FROM pg_subscription_rel WHERE srsubstate <> 'r'"));

            widenWhileWriting(subscriberSource, publisher);
            if (scope.equals("ALL TABLES")) {
                String refusal = assertThatThrownBy(() -> newBuilder(publisherSource)
                                .online()
                                .acknowledge(ClientEffect.CACHED_PLANS)
                                .build()
                                .widen())
                        .hasMessageContainingAll("--acknowledge logical-slots", name)
                        .actual()
                        .getMessage();
                // The subscriber's own run has dropped its empty state table.
                subscriber.execute(createStateTable);
                subscriber.execute(refusal.substring(refusal.indexOf("CREATE TABLE"), refusal.lastIndexOf(");") + 1));
            }
            widenWhileWriting(publisherSource, publisher);
            publisher.execute("INSERT INTO t VALUES (" + SNOWFLAKE_ID + ", 1)");

            Conditions.waitUntil(() -> subscriber.queryString(ROWS_QUERY).equals(publisher.queryString(ROWS_QUERY)));
        }
    }

    @Test
    void slotWithoutAPublicationMustBeAcknowledged() {
        DataSource source = createDatabase("decoded");
        try (Session session = new Session(source::getConnection)) {
            session.execute("SELECT pg_create_logical_replication_slot('audit', 'pgoutput')");
        }

        assertThatThrownBy(() -> newBuilder(source)
                        .online()
                        .acknowledge(ClientEffect.CACHED_PLANS)
                        .build()
                        .widen())
                .hasMessageContainingAll("--acknowledge logical-slots", "audit");
    }

    @Test
    void walArchiverDoesNotCountAsALaggingReplica(@TempDir Path walDirectory) throws IOException {
        DataSource source = createDatabase("archived");
        Process archiver = new ProcessBuilder(
                        System.getenv("IDGEN_TEST_POSTGRESQL_ALTERNATE_HOME") + "/bin/pg_receivewal",
                        "--dbname=host=127.0.0.1 user=idgen port=" + port,
                        "--directory=" + walDirectory,
                        "--synchronous")
                .start();
        try (Session session = new Session(source::getConnection)) {
            Conditions.waitUntil(() -> {
                session.execute("INSERT INTO t (n) VALUES (0)");
                return session.hasRows(
                        "SELECT 1 FROM pg_stat_replication WHERE application_name = 'pg_receivewal' AND replay_lag > '1s'");
            });

            newOnlineBuilder(source)
                    .maxLag(Duration.ofSeconds(1))
                    .patience(Duration.ofSeconds(20))
                    .build()
                    .widen();

            assertThat(session.queryString("SELECT pg_typeof(max(id)) FROM t")).isEqualTo("bigint");
        } finally {
            archiver.destroyForcibly().onExit().join();
        }
    }

    /** Writes to the publisher at several stages of the run. */
    private void widenWhileWriting(DataSource target, Session publisher) {
        newOnlineBuilder(FailingDataSource.interceptSql(target, sql -> {
                    if (sql.contains("ctid >=") || sql.contains("AS checksum") || sql.contains("virtualxid")) {
                        publisher.execute("INSERT INTO t (n) VALUES (0); UPDATE t SET n = n + 1");
                    }
                    return sql;
                }))
                .build()
                .widen();
    }

    private static DataSource createDatabase(String name) {
        try (Session session = new Session(newServerSource("postgres")::getConnection)) {
            session.execute("CREATE DATABASE " + name);
        }
        try (Session session = new Session(newServerSource(name)::getConnection)) {
            session.execute("CREATE TABLE t (id serial PRIMARY KEY, n int)");
        }
        return newServerSource(name);
    }

    private static DataSource newServerSource(String database) {
        return new DriverDataSource(
                "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=idgen",
                null,
                new Properties(),
                null,
                null);
    }
}
