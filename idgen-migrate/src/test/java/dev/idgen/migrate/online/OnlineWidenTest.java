package dev.idgen.migrate.online;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.FailingDataSource;
import dev.idgen.migrate.testing.OnlineMigrationFixture;
import dev.idgen.migrate.testing.SampleDatabases;
import dev.idgen.migrate.testing.TestSchemas;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class OnlineWidenTest extends OnlineMigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void onlyColumnTypesChangeAndNoTriggerFiresForTheCopy(Server server) {
        openDatabase(server, TestSchemas.getStatements(server));
        String normalizedSchema = dumpNormalizedSchema();
        Map<String, String> data = DatabaseDumps.digestTables(db);

        buildOnlineMigration().widen();

        assertThat(dumpNormalizedSchema()).isEqualTo(normalizedSchema);
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(messages).noneMatch(message -> message.startsWith("Blocks"));
        execute("INSERT INTO posts (title) VALUES ('next')", "INSERT INTO users (name) VALUES ('next')");
        assertThat(queryLong("SELECT id FROM posts WHERE title = 'next'")).isEqualTo(isMySqlFamily() ? 901 : 3);
        assertThat(queryLong("SELECT id FROM users WHERE name = 'next'")).isEqualTo(7);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void afterAConnectionLossTriggersFireOnceAndTheRunResumesOrAborts(Server server) {
        int abortCount = 0;
        // Failing before every statement would take minutes. The next test covers every step of moving a trigger.
        int stride = server == Server.POSTGRESQL ? 5 : 7;
        for (int failureIndex = server == Server.MARIADB ? 4 : 1; ; failureIndex += stride) {
            openShopWithCountingTrigger(server);
            String schema = dumpSchema();
            String normalizedSchema = dumpNormalizedSchema();
            if (!FailingDataSource.failBeforeChange(newDataSource(), failureIndex)
                    .runUntilFailure(source ->
                            newOnlineBuilder(source, "customers").build().widen())) {
                break;
            }
            execute("UPDATE customers SET name = 'x' WHERE id = 2", "DELETE FROM customers WHERE id = 1");
            assertThatThrownBy(() -> execute("INSERT INTO orders (customer_id) VALUES (1)"))
                    .isInstanceOf(UncheckedSqlException.class);

            if (failureIndex % 2 == 0 && getSteps("customers").contains(Step.NARROW)) {
                FailingDataSource.failBeforeChange(newDataSource(), 1 + failureIndex % 7)
                        .runUntilFailure(
                                source -> newOnlineBuilder(source).build().abort());
                buildOnlineMigration().abort();
                assertThat(dumpSchema())
                        .as("abort after failure before change %s", failureIndex)
                        .isEqualTo(schema);
                abortCount++;
            } else {
                buildOnlineMigration("customers").widen();
                assertThat(dumpNormalizedSchema())
                        .as("failure before change %s", failureIndex)
                        .isEqualTo(normalizedSchema);
                assertThat(getSteps("customers")).doesNotContain(Step.NARROW);
            }
            assertThat(db.queryStrings("SELECT customer_id FROM orders")).containsExactly("2");
            assertThat(queryLong("SELECT n FROM fired"))
                    .as("failure before change %s", failureIndex)
                    .isOne();
        }
        assertThat(abortCount).isPositive();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTriggerFiresOnceAtEveryPointOfItsMoveEvenInAnOlderTransaction(Server server) {
        openShopWithCountingTrigger(server);
        int writeCount = 0;
        for (String next : List.of("RENAME TABLE", "DROP TABLE IF EXISTS `idgen_old", "TRIGGER `counts` AFTER")) {
            widenUntil(next);
            execute("UPDATE customers SET name = 'x' WHERE id = 2");
            assertThat(queryLong("SELECT n FROM fired")).as("before %s", next).isEqualTo(++writeCount);
        }
        execute("CREATE TABLE elsewhere (n INT)");
        try (Session olderTransaction = new Session(db.dataSource()::getConnection)) {
            olderTransaction.execute(List.of("BEGIN", "SELECT * FROM elsewhere"));
            widenUntil("DROP TRIGGER `idgen_copy_counts`");
            olderTransaction.execute(List.of("UPDATE customers SET name = 'y' WHERE id = 2", "COMMIT"));
        }
        buildOnlineMigration().widen();
        execute("UPDATE customers SET name = 'z' WHERE id = 2");

        assertThat(queryLong("SELECT n FROM fired")).isEqualTo(writeCount + 2);
    }

    private void openShopWithCountingTrigger(Server server) {
        openShopDatabase(server);
        execute("CREATE TABLE fired (n INT)", "INSERT INTO fired VALUES (0)");
        execute(TestSchemas.buildAfterUpdateTrigger(server, "customers", "UPDATE fired SET n = n + 1"));
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void abortIsRefusedAfterTheSwapAndOtherCommandsWhileARunIsIncomplete(Server server) {
        openShopDatabase(server);
        widenUntil("DELETE FROM idgen_migration WHERE kind IN ('ONLINE'");

        assertThat(buildMigration().check().ready()).isFalse();
        assertThatThrownBy(() -> buildMigration().guard(GuardMode.CEILING)).hasMessageContaining("run widen to resume");
        assertThatThrownBy(() -> buildMigration().abort()).hasMessageContaining("The swap is done");
        buildMigration().widen();
        assertThat(dumpSchema()).doesNotContain("idgen_", "NOT VALID");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aShadowThatDiffersIsRepairedBeforeTheSwap(Server server) {
        openShopDatabase(server);
        Map<String, String> data = DatabaseDumps.digestTables(db);
        widenUntil("RENAME TABLE");
        execute(
                "SET foreign_key_checks = 0",
                "UPDATE idgen_new_customers SET name = 'A' WHERE id = 1",
                "DELETE FROM idgen_new_customers WHERE id = 2",
                "INSERT INTO idgen_new_orders VALUES (99, 1, NULL)");

        buildOnlineMigration().widen();

        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        assertThat(messages).contains("2 rows of customers differed and were copied again.");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, 1", "MYSQL, 30", "MARIADB, 1", "MARIADB, 30", "MARIADB, 1000"})
    void differenceDuringTheCopyIsRepairedAtAnyKey(Server server, int id) {
        openDatabase(
                server, "CREATE TABLE t (id SERIAL_KEY, n INT)", "INSERT INTO t (n) VALUES (1)" + ", (1)".repeat(49));
        Map<String, String> data = DatabaseDumps.digestTables(db);
        AtomicBoolean corrupted = new AtomicBoolean();
        DataSource corruptingSource = FailingDataSource.interceptSql(newDataSource(), sql -> {
            if (sql.startsWith("INSERT INTO `idgen_new_t`") && !corrupted.getAndSet(true)) {
                execute("INSERT INTO idgen_new_t VALUES (" + id + ", 2)");
            }
            return sql;
        });

        newOnlineBuilder(corruptingSource).build().widen();

        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        assertThat(messages).contains("1 rows of t differed and were copied again.");
    }

    @Test
    void aShadowThatKeepsDifferingBlocksTheSwap() {
        openShopDatabase(Server.MARIADB);
        FailingDataSource corruptingSource = new FailingDataSource(newDataSource(), sql -> {
            if (sql.startsWith("SELECT COUNT(*) = ")) {
                execute("UPDATE idgen_new_customers SET name = 'wrong'");
            }
            return false;
        });

        assertThatThrownBy(() -> corruptingSource.runUntilFailure(
                        source -> newOnlineBuilder(source).build().widen()))
                .hasMessageContaining("were not swapped");

        assertThat(db.queryStrings("SELECT name FROM customers")).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void cascadesDuringTheCopyReachTheShadowsAndStaleRowsFailNoWrite(Server server) {
        openDatabase(
                server,
                "CREATE TABLE kinds (code CHAR(1) PRIMARY KEY)",
                "CREATE TABLE nodes (id SERIAL_KEY, up INT, kind CHAR(1), tag INT UNIQUE, FOREIGN KEY (up) REFERENCES nodes (id) ON DELETE CASCADE,"
                        + " FOREIGN KEY (kind) REFERENCES kinds (code) ON DELETE SET NULL)",
                "INSERT INTO kinds VALUES ('k')",
                "INSERT INTO nodes VALUES (1, NULL, NULL, 1), (2, 1, NULL, 2), (3, 2, NULL, 3), (4, NULL, 'k', 4), (5, 4, NULL, 5)");
        widenUntil("ADD CONSTRAINT");
        execute(
                "DELETE FROM nodes WHERE id = 1",
                "DELETE FROM kinds",
                "UPDATE nodes SET tag = 2 WHERE id = 5",
                "INSERT INTO nodes (tag) VALUES (3)");
        Map<String, String> data = DatabaseDumps.digestTables(db);

        buildOnlineMigration().widen();

        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void aTableThatWasAlteredMeanwhileIsNotSwapped(Server server) {
        openShopDatabase(server);
        widenUntil("ANALYZE");
        execute("ALTER TABLE customers ADD born DATE");

        assertThatThrownBy(() -> buildOnlineMigration().widen()).hasMessageContainingAll("have changed since", "abort");
        buildOnlineMigration().abort();
        buildOnlineMigration().widen();

        assertThat(dumpSchema()).contains("born");
    }

    @ParameterizedTest
    @CsvSource({"TICKET", "CEILING"})
    void mySqlDropsAndRestoresAutoIncrementOnline(GuardMode mode) {
        openShopDatabase(Server.MYSQL);
        buildMigration().widen();
        buildMigration().guard(mode);
        String guarded = dumpSchema();
        messages.clear();

        assertThat(new FailingDataSource(newDataSource(), sql -> sql.startsWith("RENAME"))
                        .runUntilFailure(source ->
                                newOnlineBuilder(source, "customers").build().finish()))
                .isTrue();
        execute("INSERT INTO customers (id) VALUES (" + SNOWFLAKE_ID + ")");
        buildOnlineMigration("customers").finish();
        assertThat(getSteps("customers")).containsExactly(Step.FINISHED);
        buildOnlineMigration("customers").rollback();

        dropSqlIdObjects();
        assertThat(dumpSchema()).isEqualTo(guarded);
        assertThat(messages).noneMatch(message -> message.startsWith("Blocks"));
        execute("INSERT INTO customers (name) VALUES ('old')");
        assertThat(queryLong("SELECT id FROM customers WHERE name = 'old'"))
                .isEqualTo(mode == GuardMode.TICKET ? 4 : GuardConstants.CEILING_START);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void sampleDatabasesAreWidenedOnline(Server server) throws IOException {
        SampleDatabases.load(openDatabase(server));

        String normalizedSchema = dumpNormalizedSchema();
        Map<String, String> data = DatabaseDumps.digestTables(db);

        buildOnlineMigration().widen();

        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(dumpNormalizedSchema()).isEqualTo(normalizedSchema);
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
    }
}
