package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Progress;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.execution.BatchRunner;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the conditions that stop an online run before its first change, or make it wait. */
class OnlinePreconditionsTest extends OnlineMigrationFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            POSTGRESQL | CREATE TABLE archive (original orders)                                      | column original of table archive
            POSTGRESQL | CREATE TABLE sharer (n bigint DEFAULT nextval('orders_id_seq'))             | orders_id_seq is also used
            MYSQL      | CREATE TABLE heap (o INT, FOREIGN KEY (o) REFERENCES orders (id))           | heap must be copied, and has no primary key
            MYSQL      | ALTER TABLE orders ADD CONSTRAINT noted CHECK (note <> '')                  | check noted
            MARIADB    | CREATE TABLE e (k ENUM('b', 'a') PRIMARY KEY, o INT REFERENCES orders (id)) | cannot be scanned
            MARIADB    | CREATE TABLE k (id INT AUTO_INCREMENT PRIMARY KEY) ENGINE = Aria            | k is not a plain InnoDB table
            """)
    void unsupportedSchemaIsRefusedWithTheReasonAndTheAlternative(Server server, String ddl, String reason) {
        openShopDatabase(server);
        execute(ddl);
        if (ddl.contains("Aria")) {
            // This table is a family of its own, and the other family would be widened.
            execute("DROP TABLE orders, customers");
        }
        String before = dumpSchema();

        assertThatThrownBy(() -> buildOnlineMigration().widen()).hasMessageContainingAll(reason, "--blocking");

        assertThat(dumpSchema()).isEqualTo(before);
    }

    @Test
    void largeTableIsWidenedOnlineByDefaultOnceEachClientEffectIsAcknowledged() {
        openDatabase(
                Server.POSTGRESQL,
                "CREATE TABLE t (id serial PRIMARY KEY, n int)",
                "INSERT INTO t (n) SELECT generate_series(0, 100000)");
        assertThat(buildMigration().plan(null).toString())
                .contains("changed online", "CREATE TABLE \"idgen_new_t\"", "cached-plans");

        assertThatThrownBy(() -> buildMigration().widen())
                .hasMessageContaining("--acknowledge cached-plans")
                .hasMessageNotContaining("column-order");
        newBuilder().acknowledge(ClientEffect.CACHED_PLANS).build().widen();

        assertThat(messages).anyMatch(message -> message.startsWith("Changing t online"));
        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void insufficientDiskSpaceIsRefused(Server server) {
        openShopDatabase(server);

        assertThatThrownBy(() ->
                        newOnlineBuilder(newDataSource()).freeDisk(1000).build().widen())
                .hasMessageContaining("Free disk space");

        assertThat(dumpSchema()).doesNotContain("idgen_");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void theRunPausesWhileAReplicaLags(Server server) {
        openShopDatabase(server);
        execute("CREATE TABLE lag_now (seconds INT)", "INSERT INTO lag_now VALUES (60)");
        DataSource lagging = FailingDataSource.interceptSql(
                newDataSource(),
                sql -> sql.replace(
                                "max(replay_lag)) * 1000 FROM pg_stat_replication WHERE replay_lsn IS NOT NULL",
                                "seconds * interval '1 s') * 1000 FROM lag_now")
                        .replace(
                                "SHOW REPLICA STATUS",
                                "SELECT seconds AS Seconds_Behind_Master, seconds AS Seconds_Behind_Source,"
                                        + " '' Replicate_Do_Table, '' Replicate_Ignore_Table, '' Replicate_Wild_Do_Table, '' Replicate_Wild_Ignore_Table FROM lag_now"));
        List<String> events = new ArrayList<>();
        Progress lagResettingProgress = new Progress() {
            @Override
            public void message(String text) {
                if (text.startsWith("Waiting for a replica that is 1m behind")) {
                    events.add("pause");
                    execute("UPDATE lag_now SET seconds = 0");
                }
            }

            @Override
            public void rows(String task, long rows, long total) {
                events.add("batch");
            }
        };

        (isMySqlFamily() ? newOnlineBuilder(newDataSource()).replica(lagging) : newOnlineBuilder(lagging))
                .progress(lagResettingProgress)
                .build()
                .widen();

        assertThat(events).startsWith("pause", "batch");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void swapWaitsForALongTransactionWithoutBlockingWrites(Server server) {
        openShopDatabase(server);
        widenUntil(isMySqlFamily() ? "ANALYZE" : "virtualxid");
        try (Session blocker = new Session(db.dataSource()::getConnection)) {
            blocker.execute(List.of(
                    "SET SESSION " + (isMySqlFamily() ? "" : "CHARACTERISTICS AS ")
                            + "TRANSACTION ISOLATION LEVEL READ COMMITTED",
                    "BEGIN",
                    isMySqlFamily() ? "SELECT * FROM orders" : "LOCK orders IN ACCESS SHARE MODE"));
            CompletableFuture<Void> run =
                    CompletableFuture.runAsync(() -> buildOnlineMigration().widen());
            while (!run.isDone()
                    && List.copyOf(messages).stream().noneMatch(message -> message.startsWith("Waiting for a lock"))) {
                execute(
                        isMySqlFamily() ? "SET lock_wait_timeout = 1" : "SET lock_timeout = '1s'",
                        "INSERT INTO orders (customer_id) VALUES (3)");
            }
            assertThat(run).isNotDone();

            blocker.execute("COMMIT");
            run.join();
        }
        assertThat(getSteps()).doesNotContain(Step.NARROW);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void snapshotOlderThanTheCopyNeverSeesAPartialCopy(Server server) {
        openDatabase(
                server,
                "CREATE TABLE t (id BIGINT PRIMARY KEY, other INT)",
                "INSERT INTO t VALUES (1, 7)",
                "CREATE TABLE elsewhere (n INT)");
        Function<DataSource, Migration.Builder> widening =
                source -> newOnlineBuilder(source, "t").also("t.other");
        new FailingDataSource(newDataSource(), sql -> sql.contains("ctid >=") || sql.contains("NOWAIT"))
                .runUntilFailure(source -> widening.apply(source).build().widen());
        try (Session backup = new Session(db.dataSource()::getConnection)) {
            backup.execute(List.of(
                    isMySqlFamily() ? "BEGIN" : "BEGIN ISOLATION LEVEL REPEATABLE READ", "SELECT * FROM elsewhere"));
            // The server caches its list of transactions for 100 ms.
            RetryPolicy.sleep(Duration.ofMillis(150));

            assertThatThrownBy(() -> widening.apply(newDataSource())
                            .patience(Duration.ofMillis(500))
                            .build()
                            .widen())
                    .hasMessageContaining("older transactions");

            assertThat(backup.queryStrings("SELECT other FROM t")).containsExactly("7");
        }
    }

    @Test
    void transactionOnTwoTablesDoesNotDeadlockWithALockWaitingOnTheBarrierTable() {
        openShopDatabase(Server.MYSQL);
        widenUntil("TRIGGER `idgen_gate_delete_orders`");
        try (Session application = new Session(db.dataSource()::getConnection)) {
            // Only one of the two shadow tables has its barrier triggers now.
            application.execute(List.of("BEGIN", "INSERT INTO orders (customer_id) VALUES (3)"));
            CompletableFuture<Void> lock = CompletableFuture.runAsync(() ->
                    execute("LOCK TABLES `!idgen_gate` WRITE, idgen_new_customers WRITE, idgen_new_orders WRITE"));
            while (queryLong(
                            "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE 'Waiting for%lock'")
                    == 0) {
                assertThat(lock).isNotDone();
            }

            application.execute(List.of("INSERT INTO customers (name) VALUES ('d')", "COMMIT"));

            lock.join();
        }
        assertThat(queryLong("SELECT COUNT(*) FROM idgen_new_customers")).isEqualTo(4);
    }

    @Test
    void batchSizeShrinksImmediatelyAndGrowsGradually() {
        assertThat(BatchRunner.computeNextSize(1000, 500, 50)).isEqualTo(100);
        assertThat(BatchRunner.computeNextSize(1000, 1, 50)).isEqualTo(1501);
        assertThat(BatchRunner.computeNextSize(1, 500, 50)).isOne();
    }
}
