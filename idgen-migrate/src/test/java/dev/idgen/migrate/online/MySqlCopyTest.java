package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Progress;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.migrate.testing.WriteLoad;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class MySqlCopyTest extends OnlineMigrationFixture {
    private static final String SALE =
            "CREATE TABLE sale (id SERIAL_KEY, sold_at TIMESTAMP NULL, day DATE AS (DATE(sold_at)) STORED)";

    /** The two zones are 25 hours apart, so one of these days differs from the day in any server's zone. */
    private static final String[] SALES_IN_OTHER_ZONES = {
        "SET time_zone = '+13:00'", "INSERT INTO sale (sold_at) VALUES ('2026-03-02 00:15:00')",
        "SET time_zone = '-12:00'", "INSERT INTO sale (sold_at) VALUES ('2026-03-02 23:45:00')"
    };

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aGeneratedValueThatWouldChangeIsRefused(Server server) {
        openDatabase(server, SALE);
        execute(SALES_IN_OTHER_ZONES);
        String schema = dumpSchema();

        assertThatThrownBy(() -> buildOnlineMigration().widen())
                .hasMessageContainingAll("generated column (day)", "`id` = ", "Nothing was changed");

        assertThat(db.queryStrings("SELECT day FROM sale")).containsExactly("2026-03-02", "2026-03-02");
        assertThat(dumpSchema()).isEqualTo(schema);
    }

    /** MariaDB itself rejects a stored column that depends on the SQL mode. */
    @Test
    void aGeneratedValueThatDiffersAfterTheComparisonStopsTheSwap() {
        openDatabase(
                Server.MYSQL, "CREATE TABLE t (id SERIAL_KEY, exact DATETIME(3), whole DATETIME AS (exact) STORED)");
        DataSource writing = FailingDataSource.interceptSql(newDataSource(), sql -> {
            if (sql.startsWith("ANALYZE")) {
                execute(
                        "SET sql_mode = 'TIME_TRUNCATE_FRACTIONAL'",
                        "INSERT INTO t (exact) VALUES ('2026-03-02 00:00:00.9')");
            }
            return sql;
        });

        assertThatThrownBy(() -> newOnlineBuilder(writing).build().widen())
                .hasMessageContaining("a recently written row");

        assertThat(dumpSchema()).doesNotContain("idgen_");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void histogramsAreKeptAndTheComparisonCountsEveryRow(Server server) {
        openDatabase(
                server,
                "CREATE TABLE t (id SERIAL_KEY, state INT)",
                "INSERT INTO t (state) VALUES (0), (0), (1)",
                "ANALYZE TABLE t "
                        + (server == Server.MYSQL
                                ? "UPDATE HISTOGRAM ON state"
                                : "PERSISTENT FOR COLUMNS (state) INDEXES ()"));
        List<String> reports = new ArrayList<>();

        newOnlineBuilder(newDataSource())
                .progress(new Progress() {
                    @Override
                    public void message(String text) {}

                    @Override
                    public void rows(String task, long rows, long total) {
                        reports.add(task + " " + rows + "/" + total);
                    }
                })
                .build()
                .widen();

        assertThat(reports).endsWith("Comparing t 3/3");
        assertThat(db.queryStrings("SELECT column_name FROM "
                        + (server == Server.MYSQL
                                ? "information_schema.column_statistics WHERE schema_name"
                                : "mysql.column_stats WHERE db_name")
                        + " = DATABASE() AND table_name = 't'"))
                .containsExactly("state");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aParallelCopyResumesAndBuildsTheIndexesAfterwardsUnderLoad(Server server) {
        openDatabase(server);
        try (Session session = new Session(db.dataSource()::getConnection)) {
            WriteLoad.createTables(session, 12_000, true);
        }
        execute(
                "ALTER TABLE parent ADD KEY z (note(5), n DESC) COMMENT 'it''s', ADD KEY a (n), ADD UNIQUE KEY u (n, id)");
        String schema = dumpNormalizedSchema();
        WriteLoad load = new WriteLoad(db.dataSource()::getConnection, 12_000, true, Duration.ofMillis(10));
        AtomicInteger batchCount = new AtomicInteger();

        try (load) {
            assertThat(new FailingDataSource(
                                    newDataSource(),
                                    sql -> sql.contains("NOWAIT") && batchCount.incrementAndGet() == 20)
                            .runUntilFailure(source ->
                                    newOnlineBuilder(source).parallel(3).build().widen()))
                    .isTrue();
            widenUntil("ADD KEY `z`");
            buildOnlineMigration().widen();
        }

        assertThat(messages).contains("Building 2 indexes of parent.");
        assertThat(load.takeStatistics().failures()).isEmpty();
        assertThat(load.findDiscrepancies()).isEmpty();
        assertThat(dumpNormalizedSchema()).isEqualTo(schema);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTimeoutNamesTheBlockingSession(Server server) {
        openDatabase(server, "CREATE TABLE t (id SERIAL_KEY)");
        try (Session blocker = new Session(db.dataSource()::getConnection)) {
            long sessionId = blocker.queryLong("SELECT CONNECTION_ID()");
            blocker.execute(List.of("BEGIN", "INSERT INTO t VALUES (41)"));

            assertThatThrownBy(() -> newOnlineBuilder(newDataSource())
                            .patience(Duration.ZERO)
                            .build()
                            .widen())
                    .hasMessageContainingAll(
                            "a lock on t, blocked by session " + sessionId + " of user ",
                            server == Server.MYSQL ? "INSERT INTO t VALUES (41)" : "idle");
        }
    }

    @Test
    void aSuspendedRunLosesItsLocks() {
        openShopDatabase(Server.MARIADB);
        // Blocking inside a call also stops the keep-alive pings, as suspending the process does.
        AtomicBoolean suspended = new AtomicBoolean();
        DataSource suspending = FailingDataSource.interceptSql(newDataSource(), sql -> {
            if (sql.contains("ADD CONSTRAINT `idgen_new_key") && !suspended.getAndSet(true)) {
                execute(
                        "SET lock_wait_timeout = " + 2 * Session.IDLE_TIMEOUT_SECONDS,
                        "INSERT INTO customers (name) VALUES ('d')");
                buildOnlineMigration().abort();
            }
            return sql;
        });

        assertThatThrownBy(() -> newOnlineBuilder(suspending).build().widen())
                .hasMessageContaining("A SQL statement failed");

        assertThat(queryLong("SELECT COUNT(*) FROM customers")).isEqualTo(4);
        assertThat(dumpSchema()).doesNotContain("idgen_");
    }

    @ParameterizedTest
    @CsvSource({
        "%s.t, '', '', false",
        "'', %s.t, '', false",
        "%s.t, '', '%1$s.idgen\\_%%,%1$s.!idgen%%', true",
        "%s.other, '', '', true"
    })
    void aReplicaMustReplicateAllOrNoneOfTheRunsTables(
            String doTables, String ignoreTables, String patterns, boolean accepted) {
        openDatabase(Server.MARIADB, "CREATE TABLE t (id SERIAL_KEY)");
        String schema = db.queryStrings("SELECT DATABASE()").getFirst();
        String status =
                "SELECT 0 Seconds_Behind_Master, '%s' Replicate_Do_Table, '%s' Replicate_Ignore_Table, '%s' Replicate_Wild_Do_Table, '' Replicate_Wild_Ignore_Table"
                        .formatted(
                                doTables.formatted(schema), ignoreTables.formatted(schema), patterns.formatted(schema));
        Migration migration = newOnlineBuilder(newDataSource())
                .replica(FailingDataSource.interceptSql(
                        newDataSource(), sql -> sql.replace("SHOW REPLICA STATUS", status)))
                .build();

        if (accepted) {
            migration.widen();
        } else {
            assertThatThrownBy(migration::widen)
                    .hasMessageContainingAll("would stop at the swap", "replicate-wild-do-table");
        }

        assertThat(getSteps().contains(Step.NARROW)).isNotEqualTo(accepted);
    }
}
