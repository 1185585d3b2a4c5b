package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.migrate.testing.TestSchemas;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class WidenTest extends MigrationFixture {
    @ParameterizedTest
    @EnumSource
    void onlyColumnTypesChange(Server server) {
        openDatabase(server, TestSchemas.getStatements(server));
        String schema = dumpSchema();
        Map<String, String> data = DatabaseDumps.digestTables(db);

        buildMigration().widen();

        assertThat(DatabaseDumps.normalizeIntegerTypes(dumpSchema()))
                .isEqualTo(DatabaseDumps.normalizeIntegerTypes(schema));
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        assertThat(getSteps()).doesNotContain(Step.NARROW);
        assertThat(messages).anyMatch(message -> message.matches("(?i)Blocks reads and writes of posts, .*users.*"));
    }

    @ParameterizedTest
    @EnumSource
    void counterKeepsItsValueAndCanExceedTheOldLimit(Server server) {
        openDatabase(
                server,
                "CREATE TABLE t (id " + (server == Server.POSTGRESQL ? "serial PRIMARY KEY" : "SERIAL_KEY")
                        + ", n INT)");
        execute(
                switch (server) {
                    case POSTGRESQL -> "ALTER SEQUENCE t_id_seq RESTART 2147483646";
                    case H2 -> "ALTER TABLE t ALTER COLUMN id RESTART WITH 2147483646";
                    case MYSQL, MARIADB -> "ALTER TABLE t AUTO_INCREMENT = 2147483646";
                });

        buildMigration().widen();
        execute("INSERT INTO t (n) VALUES (1), (2), (3)");

        assertThat(queryLong("SELECT MAX(id) FROM t")).isEqualTo(2_147_483_648L);
    }

    @Test
    void partitionsKeepTheNamesOfTheirIndexes() {
        openShopDatabase(Server.POSTGRESQL);
        execute(
                "CREATE TABLE events (id serial, day date, customer_id int REFERENCES customers, PRIMARY KEY (id, day)) PARTITION BY RANGE (day)",
                "CREATE TABLE events_2020 PARTITION OF events FOR VALUES FROM ('2020-01-01') TO ('2021-01-01')",
                "CREATE INDEX \"own 'name' %\" ON events_2020 (customer_id)",
                "COMMENT ON INDEX \"own 'name' %\" IS 'it''s 100%'",
                "CREATE INDEX by_customer ON events (customer_id)",
                "CREATE TABLE heirs (extra int) INHERITS (orders)");
        String before = dumpSchema();

        buildMigration().widen();

        assertThat(DatabaseDumps.normalizeIntegerTypes(dumpSchema()))
                .isEqualTo(DatabaseDumps.normalizeIntegerTypes(before));
        assertThat(buildMigration().check().keys())
                .extracting(Report.KeyStatus::table)
                .containsExactly("customers", "events", "orders");
        execute("INSERT INTO heirs (id, customer_id) VALUES (%1$s, %1$s)".formatted(SNOWFLAKE_ID));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            ALTER TABLE orders ADD twice int GENERATED ALWAYS AS (customer_id * 2) STORED                   | twice
            CREATE TABLE shards (c int REFERENCES customers) PARTITION BY HASH (c)                          | partition key of shards
            CREATE PUBLICATION feed FOR TABLE orders (id)                                                   | feed
            CREATE DOMAIN ref AS int CHECK (VALUE > 0); CREATE TABLE notes (c ref REFERENCES customers)     | notes.c
            CREATE TABLE archive (whole orders)                                                             | archive.whole
            CREATE FUNCTION f(int) RETURNS int RETURN 1; CREATE VIEW calls AS SELECT f(id) FROM orders      | calls
            """)
    void unsupportedPostgresqlObjectIsRefusedByName(String unsupportedDdl, String name) {
        openShopDatabase(Server.POSTGRESQL);
        execute(unsupportedDdl);
        String before = dumpSchema();
        execute("CREATE TABLE independent (id SERIAL_KEY)");

        assertThatThrownBy(() -> buildMigration().widen())
                .isInstanceOf(IdGenException.class)
                .hasMessageContainingAll(name, "Widened independent.");

        execute("DROP TABLE independent");
        assertThat(dumpSchema()).isEqualTo(before);
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void anIndexThatWouldGrowTooLongIsRefusedBeforeAnyKeyIsDropped(Server server) {
        openShopDatabase(server);
        execute("ALTER TABLE orders ADD wide VARBINARY(3068), ADD KEY at_the_limit (wide, customer_id)");
        String before = dumpSchema();

        assertThatThrownBy(() -> buildMigration().widen())
                .hasMessageContainingAll("`orders` cannot be changed", "too long");

        assertThat(dumpSchema()).isEqualTo(before);
    }

    @Test
    void largeTableIsLockedOnlyWithTheBlockingOption() {
        openDatabase(
                Server.H2,
                "CREATE TABLE t (id SERIAL_KEY, n INT)",
                "INSERT INTO t (n) SELECT X FROM SYSTEM_RANGE(1, 100001)");

        assertThatThrownBy(() -> buildMigration().widen()).hasMessageContainingAll("100,000 rows", "--blocking");
        assertThatThrownBy(() -> buildMigration().plan(null).flywayFiles("2", false))
                .hasMessageContaining("--blocking");
        assertThat(getSteps()).containsExactly(Step.NARROW);

        newBuilder().blocking().build().widen();
        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void longTransactionTimesOutTheRunWithoutBlockingWrites(Server server) {
        openShopDatabase(server);
        try (Session blocker = new Session(db.dataSource()::getConnection)) {
            blocker.execute(List.of("BEGIN", "UPDATE customers SET name = 'x' WHERE id = 3"));
            CompletableFuture<Void> run = CompletableFuture.runAsync(
                    () -> newBuilder().patience(Duration.ofSeconds(1)).build().widen());

            while (!run.isDone()) {
                execute(
                        isMySqlFamily() ? "SET lock_wait_timeout = 1" : "SET lock_timeout = '1s'",
                        "INSERT INTO customers (name) VALUES ('y')");
            }

            assertThatThrownBy(run::join).hasMessageContaining("Timed out");
        }
        assertThat(buildMigration().check().interrupted()).isEmpty();
        assertThat(getSteps()).containsExactly(Step.NARROW);
    }
}
