package dev.idgen.migrate.online;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.JarRunner;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.migrate.testing.TestSchemas;
import dev.idgen.migrate.testing.WriteLoad;
import dev.idgen.testing.Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The benchmark's load, on small tables, with the real command killed at random moments. */
class OnlineLoadIT extends OnlineMigrationFixture {
    private static final int ROW_COUNT = 40_000;
    private static final int KILL_COUNT = 4;

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void noWriteFailsAndNoRowIsLostOrChanged(Server server) throws IOException {
        openDatabase(server, "CREATE TABLE fired (n INT)");
        try (Session session = new Session(db.dataSource()::getConnection)) {
            WriteLoad.createTables(session, ROW_COUNT, true);
        }
        execute(TestSchemas.buildAfterUpdateTrigger(server, "parent", "INSERT INTO fired VALUES (1)"));
        String normalizedSchema = dumpNormalizedSchema();
        String[] widen = {
            "widen", "--table", "parent", "--table", "child", "--online", "--acknowledge", "cached-plans,column-order"
        };
        Random random = new Random(server.name().hashCode());

        WriteLoad load = new WriteLoad(db.dataSource()::getConnection, ROW_COUNT, true, Duration.ofMillis(10));
        try (load) {
            for (int kill = 0; kill < KILL_COUNT; kill++) {
                killAfterLines(
                        JarRunner.buildProcess(db, widen).start(),
                        1 + kill * 3 + random.nextInt(3),
                        random.nextInt(150));
            }
            JarRunner.Result last = JarRunner.run(db, widen);
            assertThat(last.exitStatus()).as(last.output()).isZero();
        }

        WriteLoad.Statistics statistics = load.takeStatistics();
        assertThat(statistics.failures()).isEmpty();
        assertThat(statistics.transactionCount()).isGreaterThan(100);
        assertThat(load.findDiscrepancies()).isEmpty();
        assertThat(queryLong("SELECT COUNT(*) FROM fired")).isEqualTo(load.getParentUpdateCount());
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(dumpNormalizedSchema()).isEqualTo(normalizedSchema);
    }

    private static void killAfterLines(Process process, int lineCount, int delayMillis) throws IOException {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            assertThat(output.lines().limit(lineCount).toList())
                    .noneMatch(line -> line.contains("A SQL statement failed"));
            RetryPolicy.sleep(Duration.ofMillis(delayMillis));
        } finally {
            process.destroyForcibly().onExit().join();
        }
    }
}
