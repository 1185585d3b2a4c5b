package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdGenException;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * Interrupts a run under load, then resumes or aborts it. The writers repeat each statement in the same transaction on
 * tables that are not migrated, which are their record. {@code -Didgen.test.stride=1} interrupts at every change.
 */
class MySqlInterruptionTest extends OnlineMigrationFixture {
    private static final int STRIDE = Integer.getInteger("idgen.test.stride", 29);
    private static final List<String> PREFIXES = List.of("live_", "expected_");
    private static final String[] TABLES = {"live_team", "live_member", "live_event"};

    /** A cycle, a self-reference, three kinds of cascade, and partitions. {@code @} stands for a prefix. */
    private static final List<String> SCHEMA = List.of(
            "CREATE TABLE @team (id SERIAL_KEY, leader INT, n INT)",
            "CREATE TABLE @member (id SERIAL_KEY, team INT NOT NULL, boss INT, n INT,"
                    + " CONSTRAINT @in_team FOREIGN KEY (team) REFERENCES @team (id) ON DELETE CASCADE ON UPDATE CASCADE,"
                    + " FOREIGN KEY (boss) REFERENCES @member (id) ON DELETE CASCADE)",
            "ALTER TABLE @team ADD FOREIGN KEY (leader) REFERENCES @member (id) ON DELETE SET NULL",
            "CREATE TABLE @event (id INT AUTO_INCREMENT, bucket INT, PRIMARY KEY (id, bucket)) PARTITION BY HASH (bucket) PARTITIONS 3");

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void noWriteFailsOrIsLostWhereverTheRunIsInterrupted(Server server) {
        boolean interrupted = true;
        for (int change = STRIDE / 2 + 1; interrupted; change += STRIDE) {
            openDatabase(server);
            PREFIXES.forEach(prefix ->
                    execute(SCHEMA.stream().map(sql -> sql.replace("@", prefix)).toArray(String[]::new)));
            String schema = dumpNormalizedSchema();
            AtomicBoolean stopped = new AtomicBoolean();
            CompletableFuture<Void> writer =
                    CompletableFuture.runAsync(() -> writeUntil(stopped), Thread::startVirtualThread);
            try {
                Conditions.waitUntil(() -> writer.isDone() || queryLong("SELECT COUNT(*) FROM live_event") > 10);
                interrupted = FailingDataSource.failBeforeChange(newDataSource(), change)
                        .runUntilFailure(source ->
                                newOnlineBuilder(source, TABLES).build().widen());
                if (change / STRIDE % 2 == 0 || !tryAbort()) {
                    buildOnlineMigration(TABLES).widen();
                    assertThat(getSteps(TABLES)).doesNotContain(Step.NARROW);
                }
            } finally {
                stopped.set(true);
            }
            assertThat(writer).as("change %s", change).succeedsWithin(Duration.ofSeconds(30));
            Map<String, String> digests = DatabaseDumps.digestTables(db);
            for (Map.Entry<String, String> table : digests.entrySet()) {
                assertThat(table.getValue())
                        .as("%s at change %s", table.getKey(), change)
                        .isEqualTo(digests.get(table.getKey().replace("live_", "expected_")));
            }
            assertThat(dumpNormalizedSchema()).as("change %s", change).isEqualTo(schema);
        }
    }

    private boolean tryAbort() {
        try {
            buildOnlineMigration().abort();
            return true;
        } catch (IdGenException e) {
            assertThat(e).hasMessageContaining("The swap is done");
            return false;
        }
    }

    private void writeUntil(AtomicBoolean stopped) {
        Random random = new Random(1);
        try (Session session = new Session(db.dataSource()::getConnection)) {
            for (int team = 1; !stopped.get(); team++) {
                write(
                        session,
                        "INSERT INTO @team VALUES (%s, NULL, 0)".formatted(team),
                        "INSERT INTO @member VALUES (%1$s, %2$s, NULL, 0), (%1$s + 1, %2$s, %1$s, 0)"
                                .formatted(2 * team, team),
                        "UPDATE @team SET leader = %s WHERE id = %s".formatted(2 * team + 1, team));
                write(session, "INSERT INTO @event VALUES (" + team + ", 0)");
                int target = 1 + random.nextInt(team);
                write(
                        session,
                        switch (random.nextInt(6)) {
                            case 0 -> "DELETE FROM @team WHERE id = " + target;
                            case 1 -> "DELETE FROM @member WHERE id = " + 2 * target;
                            case 2 -> "UPDATE @team SET id = -id WHERE id = " + target;
                            case 3 -> "UPDATE @member SET n = n + 1 WHERE id = " + (2 * target + 1);
                            default -> "UPDATE @event SET bucket = bucket + 1 WHERE id = " + target;
                        });
                RetryPolicy.sleep(Duration.ofMillis(10));
            }
        }
    }

    private static void write(Session session, String... statements) {
        session.runInTransaction(() -> PREFIXES.forEach(
                prefix -> Stream.of(statements).forEach(sql -> session.execute(sql.replace("@", prefix)))));
    }
}
