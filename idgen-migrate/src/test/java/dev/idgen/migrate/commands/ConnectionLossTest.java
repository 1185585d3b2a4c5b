package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each command loses its connection before each of its changes in turn, and is run again. */
class ConnectionLossTest extends MigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void unsignedParentAndChildGetTheSameTypeAndKeepTheirRules(Server server) {
        for (int failureIndex = 1; ; failureIndex++) {
            openDatabase(
                    server,
                    "CREATE TABLE parent (id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY)",
                    "CREATE TABLE child (p INT UNSIGNED, q INT UNSIGNED, FOREIGN KEY (p) REFERENCES parent (id) ON DELETE CASCADE,"
                            + " CONSTRAINT named FOREIGN KEY (q) REFERENCES parent (id) ON DELETE SET NULL ON UPDATE CASCADE)",
                    "INSERT INTO parent VALUES (4000000000)",
                    "INSERT INTO child VALUES (4000000000, 4000000000)");
            String before = dumpSchema();
            List<String> statements = getWidenStatements();
            if (failureIndex > statements.size()) {
                return;
            }
            execute(statements.subList(0, failureIndex).toArray(String[]::new));
            // The run that continues from the migration file also loses its connection.
            FailingDataSource.failBeforeChange(db.dataSource(), 1 + failureIndex % 4)
                    .runUntilFailure(source -> newBuilder(source).build().widen());

            buildMigration().widen();

            assertThat(DatabaseDumps.normalizeIntegerTypes(dumpSchema()))
                    .as("failure before change %s", failureIndex)
                    .isEqualTo(DatabaseDumps.normalizeIntegerTypes(before));
            assertThat(dumpSchema()).doesNotContain(" int", "unsigned");
            assertThat(queryLong("SELECT q FROM child")).isEqualTo(4_000_000_000L);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void orphansFromTheTimeWithoutForeignKeysAreReportedAndKept(Server server) {
        openShopDatabase(server);
        execute(getWidenStatements().stream()
                .takeWhile(sql -> !sql.contains("ADD CONSTRAINT"))
                .toArray(String[]::new));
        execute("DELETE FROM customers WHERE id = 1");

        assertThat(buildMigration().check().interrupted())
                .singleElement()
                .asString()
                .contains("foreign keys may be missing");
        assertThatThrownBy(() -> buildMigration().guard(GuardMode.CEILING)).hasMessageContaining("is incomplete");
        assertThatThrownBy(() -> buildMigration().widen()).hasMessageContaining("2 in orders (ON DELETE CASCADE)");

        assertThat(dumpSchema()).contains("CONSTRAINT `orders_customer`");
        assertThat(queryLong("SELECT COUNT(*) FROM orders")).isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({"H2,", "POSTGRESQL,", "MYSQL,TICKET", "MYSQL,CEILING", "MARIADB,TICKET", "MARIADB,CEILING"})
    void everyCommandProducesTheSameSchemaAfterAConnectionLoss(Server server, GuardMode mode) {
        List<Consumer<Migration>> commands = List.of(
                Migration::widen,
                migration -> migration.guard(mode),
                Migration::finish,
                Migration::rollbackFinish,
                Migration::rollbackGuard);
        openTable(server);
        List<String> expected = new ArrayList<>();
        for (Consumer<Migration> command : commands) {
            command.accept(buildMigration());
            expected.add(dumpSchema());
        }

        boolean anyFailed = true;
        for (int failureIndex = 1; anyFailed; failureIndex++) {
            anyFailed = false;
            openTable(server);
            for (int i = 0; i < commands.size(); i++) {
                Consumer<Migration> command = commands.get(i);
                anyFailed |= FailingDataSource.failBeforeChange(db.dataSource(), failureIndex)
                        .runUntilFailure(
                                source -> command.accept(newBuilder(source).build()));
                command.accept(buildMigration());
                assertThat(dumpSchema())
                        .as("command %s, failure before change %s", i, failureIndex)
                        .isEqualTo(expected.get(i));
            }
            execute("INSERT INTO t (n) VALUES (2)");
            assertThat(queryLong("SELECT id FROM t WHERE n = 2")).isBetween(2L, 10L);
        }
    }

    private List<String> getWidenStatements() {
        return buildMigration().plan(GuardMode.CEILING).stages().get(1).sql();
    }

    private void openTable(Server server) {
        openDatabase(server);
        execute(
                translateSql("CREATE TABLE t (id SERIAL_KEY, n INT)").replace("BY DEFAULT", "ALWAYS"),
                "INSERT INTO t (n) VALUES (1)");
    }
}
