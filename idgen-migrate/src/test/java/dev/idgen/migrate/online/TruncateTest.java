package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TruncateTest extends OnlineMigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTruncateAfterTheComparisonIsRepeatedInTheShadow(Server server) {
        openLog(server);

        widenRunningBefore("ANALYZE", this::truncate);

        assertThat(messages).anyMatch(message -> message.contains("was truncated"));
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(queryLong("SELECT COUNT(*) FROM \"Café log\"")).isZero();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTruncateAtTheMomentOfTheSwapIsNotUndone(Server server) {
        openLog(server);
        CompletableFuture<Void> started = new CompletableFuture<>();
        CompletableFuture<Void> truncation = started.thenRunAsync(this::truncate);

        widenRunningBefore("RENAME", () -> {
            started.complete(null);
            Conditions.waitUntil(() -> truncation.isDone()
                    || queryLong(
                                    "SELECT COUNT(*) FROM information_schema.processlist WHERE db = DATABASE() AND state LIKE 'Waiting for%lock'")
                            > 0);
        });

        truncation.join();
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(queryLong("SELECT COUNT(*) FROM \"Café log\"")).isZero();
    }

    private void truncate() {
        execute("TRUNCATE \"Café log\"");
    }

    private void openLog(Server server) {
        openDatabase(server, "CREATE TABLE \"Café log\" (id SERIAL_KEY)", "INSERT INTO \"Café log\" VALUES (1), (2)");
    }

    private void widenRunningBefore(String statement, Runnable action) {
        AtomicBoolean done = new AtomicBoolean();
        DataSource truncating = FailingDataSource.interceptSql(newDataSource(), sql -> {
            if (sql.startsWith(statement) && !done.getAndSet(true)) {
                action.run();
            }
            return sql;
        });
        newOnlineBuilder(truncating).build().widen();
    }
}
