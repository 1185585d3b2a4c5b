package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.testing.JarRunner;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class JarIT extends MigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void runsEveryStepOfTheGuideWithTheBundledDrivers(Server server) {
        openShopDatabase(server);

        assertCommandResult(1, "NOT READY", "check");
        assertCommandResult(0, "Widened", "widen");
        assertCommandResult(0, "write concurrently", "guard", "--mode", "ticket");
        assertCommandResult(0, "auto-increment is removed", "finish", "--watch", "100ms");
        assertCommandResult(0, "step    finished", "check", "--verbose");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void foreignKeysStayEnforcedWhenABlockingWidenIsKilled(Server server) throws IOException {
        openShopDatabase(server);
        execute(Collections.nCopies(16, "INSERT INTO orders (customer_id) SELECT 2 FROM orders")
                .toArray(String[]::new));
        Process widen =
                JarRunner.buildProcess(db, "widen", "--all", "--blocking").start();
        String copying =
                "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'ALTER TABLE \"orders\" MODIFY%'";
        while (queryLong(copying) == 0) {
            assertThat(widen.isAlive()).isTrue();
        }

        widen.destroyForcibly().onExit().join();
        execute("DELETE FROM customers WHERE id = 1");

        assertThat(queryLong("SELECT COUNT(*) FROM orders WHERE customer_id = 1"))
                .isZero();
        assertCommandResult(0, "already wide enough", "widen");
        assertThat(dumpSchema()).doesNotContain("idgen_");
    }

    @Test
    void aMySqlUrlReachesAServerWithoutTls() {
        openShopDatabase(Server.MARIADB);

        String url = db.url().replace("jdbc:mariadb:", "jdbc:mysql:");

        assertThat(Main.commandLine(Map.of()).execute("widen", "--all", "--url", url))
                .isZero();
    }

    private void assertCommandResult(int expectedStatus, String expectedText, String... arguments) {
        JarRunner.Result result = JarRunner.run(
                db,
                Stream.concat(Arrays.stream(arguments), Stream.of("--table", "customers"))
                        .toArray(String[]::new));
        assertThat(result.output()).contains(expectedText);
        assertThat(result.exitStatus()).as(result.output()).isEqualTo(expectedStatus);
    }
}
