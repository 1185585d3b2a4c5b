package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.RunController;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.RunStatus.Phase;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.migrate.testing.TestSchemas;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RunControlTest extends OnlineMigrationFixture {
    private RunController getController() {
        return buildOnlineMigration().controller();
    }

    private RunStatus waitForStatus(Predicate<RunStatus> condition) {
        Conditions.waitUntil(() -> getController().status().filter(condition).isPresent());
        return getController().status().orElseThrow();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aPostponedRunFollowsWritesUntilSwap(Server server) {
        openShopDatabase(server);
        CompletableFuture<Void> run = CompletableFuture.runAsync(
                () -> newOnlineBuilder(newDataSource()).postponeSwap().build().widen());

        RunStatus status = waitForStatus(current -> current.phase() == Phase.POSTPONED);
        execute("DELETE FROM customers WHERE id = 1");

        assertThat(status.running()).isTrue();
        assertThat(status.tables()).containsExactly("customers", "orders");
        assertThat(getSteps()).containsExactly(Step.NARROW);
        getController().swap();
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        run.join();
        assertThat(db.queryStrings("SELECT customer_id FROM orders")).containsExactly("2");
        assertThat(getController().status()).isEmpty();
        assertThat(dumpSchema()).doesNotContain("idgen_");
        assertThatThrownBy(() -> getController().pause()).hasMessageContaining("There is no online run to pause");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void swapCompletesARunWhoseProcessHasEnded(Server server) {
        openShopDatabase(server);
        new FailingDataSource(newDataSource(), sql -> sql.contains("POSTPONED"))
                .runUntilFailure(source ->
                        newOnlineBuilder(source).postponeSwap().build().widen());
        assertThat(waitForStatus(status -> !status.running()).swapPostponed()).isTrue();

        getController().swap();

        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(getController().status()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void aPauseAndChangedLimitsHoldUntilTheyAreLifted(Server server) {
        openShopDatabase(server);
        widenUntil(",COPY,");
        getController().pause();
        getController().setBatchTime(Duration.ofMillis(7));
        getController().setMaxLoad(1);
        String sleep = isMySqlFamily() ? "SELECT SLEEP(60)" : "SELECT pg_sleep(60)";
        try (Session first = new Session(db.dataSource()::getConnection);
                Session second = new Session(db.dataSource()::getConnection)) {
            Stream.of(first, second)
                    .forEach(session -> Thread.startVirtualThread(() -> session.executeIfConnected(sleep)));
            CompletableFuture<Void> run =
                    CompletableFuture.runAsync(() -> buildOnlineMigration().widen());

            RunStatus paused =
                    waitForStatus(status -> String.valueOf(status.waitingFor()).contains("paused"));
            assertThat(paused.rows()).isZero();
            assertThat(paused.batchTime()).isEqualTo(Duration.ofMillis(7));
            assertThatThrownBy(() -> getController().swap()).hasMessageContaining("Run resume");

            getController().resume();
            assertThat(waitForStatus(status ->
                                    String.valueOf(status.waitingFor()).contains("--max-load=1"))
                            .rows())
                    .isZero();

            getController().setMaxLoad(0);
            Stream.of(first, second).forEach(Session::cancelStatement);
            run.join();
        }
        assertThat(getSteps()).doesNotContain(Step.NARROW);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void keptTablesHoldTheOldRowsAndAffectNoWrite(Server server) {
        openDatabase(server, TestSchemas.getStatements(server));

        newOnlineBuilder(newDataSource()).keepOldTables().build().widen();

        execute("DELETE FROM tags", "DELETE FROM posts", "DELETE FROM users", "DELETE FROM kinds");
        assertThat(queryLong("SELECT COUNT(*) FROM idgen_kept_users")).isEqualTo(3);
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(dumpSchema())
                .contains("CONSTRAINT `by whom`", "touches")
                .doesNotContain("idgen_old", "idgen_sync", "idgen_copy");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aRefusedFamilyDoesNotStopTheOthers(Server server) {
        openDatabase(
                server,
                "CREATE TABLE a (id SERIAL_KEY)",
                "CREATE TABLE a_log (a_id INT, FOREIGN KEY (a_id) REFERENCES a (id))",
                "CREATE TABLE b (id SERIAL_KEY)");

        assertThatThrownBy(() -> buildOnlineMigration().widen())
                .hasMessageContainingAll("Widened b.", "Not widened: a, a_log.", "has no primary key")
                .hasMessageNotContaining("Nothing was changed");

        assertThat(getSteps("a")).containsExactly(Step.NARROW);
        assertThat(getSteps("b")).doesNotContain(Step.NARROW);
    }
}
