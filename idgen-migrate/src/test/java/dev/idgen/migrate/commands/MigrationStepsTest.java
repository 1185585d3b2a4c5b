package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdLayout;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The steps in their order, forwards and back, on every server. */
class MigrationStepsTest extends MigrationFixture {
    @ParameterizedTest
    @CsvSource({"H2,", "POSTGRESQL,", "MYSQL,TICKET", "MYSQL,CEILING", "MARIADB,TICKET", "MARIADB,CEILING"})
    void identityWorksAgainAfterEachRollbackAndRepeatsNoId(Server server, GuardMode mode) {
        openShopDatabase(server);
        Migration migration = buildMigration();
        migration.widen();
        String widened = dumpSchema();
        migration.guard(mode);
        assertThat(migration.check().ready()).isTrue();
        Set<Long> issuedIds = new HashSet<>(Set.of(1L, 2L, 3L));
        execute(
                "INSERT INTO customers (id) VALUES (" + SNOWFLAKE_ID + ")",
                "INSERT INTO orders (customer_id) VALUES (" + SNOWFLAKE_ID + ")");
        assertThat(issuedIds.add(insertAndDelete())).isTrue();

        buildRejectingMigration().finish();
        assertThat(getSteps()).containsExactly(Step.FINISHED);
        assertThatThrownBy(this::insertAndDelete).isInstanceOf(UncheckedSqlException.class);
        execute(
                "INSERT INTO customers (id) VALUES (" + (SNOWFLAKE_ID + 5) + ")",
                "INSERT INTO customers (id) VALUES (5)");
        issuedIds.add(5L);

        migration.rollback();
        assertThat(getSteps()).containsExactly(Step.GUARDED);
        assertThat(issuedIds.add(insertAndDelete())).isTrue();
        assertThat(issuedIds)
                .as("ids in the range of Snowflake ids")
                .noneMatch(id -> id > 1000 && id < GuardConstants.CEILING_START);

        migration.rollback();
        assertThat(issuedIds.add(insertAndDelete())).isTrue();
        assertThat(dumpSchema()).isEqualTo(widened);
    }

    /** Deletes the row again, so that only the counter prevents its id from being reused. */
    private long insertAndDelete() {
        execute("INSERT INTO customers (name) VALUES ('new')");
        long id = queryLong("SELECT id FROM customers WHERE name = 'new'");
        execute("DELETE FROM customers WHERE name = 'new'");
        return id;
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL"})
    void guardTurnsAlwaysIntoByDefaultAndRollbackRestoresItsSettings(Server server) {
        openDatabase(
                server,
                "CREATE TABLE t (id BIGINT GENERATED ALWAYS AS IDENTITY (START WITH 10 INCREMENT BY 5) PRIMARY KEY)");
        String before = dumpSchema();
        assertThat(getSteps()).containsExactly(Step.WIDENED);

        buildMigration().guard(null);
        execute("INSERT INTO t VALUES (" + SNOWFLAKE_ID + ")");
        buildMigration().finish();
        buildMigration().rollbackFinish();
        buildMigration().rollbackFinish();
        assertThat(getSteps()).containsExactly(Step.GUARDED);
        buildMigration().rollbackGuard();

        dropSqlIdObjects();
        assertThat(dumpSchema()).isEqualTo(before);
    }

    @Test
    void h2NeedsTheCeilingInAModeWhereExplicitIdsMoveTheCounter() {
        openShopDatabase(Server.H2);
        execute("SET MODE MySQL");
        buildMigration().widen();
        assertThatThrownBy(() -> buildMigration().guard(GuardMode.TICKET)).hasMessageContaining("--mode ceiling");

        buildMigration().guard(GuardMode.CEILING);
        execute("INSERT INTO customers (id) VALUES (" + SNOWFLAKE_ID + ")");

        assertThat(insertAndDelete()).isEqualTo(GuardConstants.CEILING_START);
        assertThat(buildMigration().check().ready()).isTrue();
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void stepOutOfOrderOrWithoutAModeIsRefused(Server server) {
        openShopDatabase(server);
        assertThatThrownBy(() -> buildMigration().guard(GuardMode.TICKET)).hasMessageContaining("Run widen first");
        buildMigration().widen();
        assertThatThrownBy(() -> buildMigration().finish()).hasMessageContaining("Run guard");
        assertThatThrownBy(() -> buildMigration().guard(null))
                .hasMessageContainingAll("--mode ticket", "--mode ceiling");
        buildMigration().guard(GuardMode.TICKET);
        assertThatThrownBy(() -> buildMigration().guard(GuardMode.CEILING))
                .hasMessageContaining("already has the ticket guard");
    }

    @ParameterizedTest
    @CsvSource({"H2,", "POSTGRESQL,", "MYSQL,TICKET", "MARIADB,CEILING"})
    void finishThatCanBreakWritersRefusesInsertsWithoutAnIdButAcceptsSnowflakeInserts(Server server, GuardMode mode) {
        openShopDatabase(server);
        buildMigration().widen();
        buildMigration().guard(mode);

        assertThatThrownBy(() -> buildMigrationWithConcurrentInsert("INSERT INTO customers (name) VALUES ('old')")
                        .finish())
                .hasMessageMatching("(?is)Inserts without an id are still arriving in customers\\..*");
        assertThat(getSteps()).containsExactly(Step.GUARDED);

        buildMigrationWithConcurrentInsert("INSERT INTO customers (id) VALUES (" + SNOWFLAKE_ID + ")")
                .finish();
        assertThat(getSteps()).containsExactly(Step.FINISHED);
    }

    @Test
    void guardRollbackIsRefusedWhileSnowflakeIdsAreInserted() {
        openShopDatabase(Server.MARIADB);
        buildMigration().widen();
        buildMigration().guard(GuardMode.TICKET);

        assertThatThrownBy(() -> buildMigrationWithConcurrentInsert(
                                "INSERT INTO customers (id) VALUES (" + SNOWFLAKE_ID + ")")
                        .rollback())
                .hasMessageContaining("Snowflake ids are still arriving in customers");
        assertThat(getSteps()).containsExactly(Step.GUARDED);
    }

    /** Returns a migration that runs {@code insert} right after the watch has first read the counters. */
    private Migration buildMigrationWithConcurrentInsert(String insert) {
        return newBuilder()
                .insertsWithoutId(InsertsWithoutId.REJECT)
                .watch(Duration.ofMillis(50))
                .progress(message -> {
                    if (message.startsWith("Watching")) {
                        execute(insert);
                    }
                })
                .build();
    }

    @ParameterizedTest
    @EnumSource
    void namesThatNeedQuotingWork(Server server) {
        openDatabase(
                server,
                "CREATE TABLE \"Order Items\" (\"Select\" SERIAL_KEY, \"it's ? {x} ${y}\" INT)",
                "CREATE TABLE \"gr.oup\" (\"order\" INT, CONSTRAINT \"my; key\" FOREIGN KEY (\"order\") REFERENCES \"Order Items\" (\"Select\"))");
        Migration migration = newBuilder("Order Items")
                .also("\"Order Items\".\"it's ? {x} ${y}\"")
                .build();

        migration.widen();
        migration.guard(GuardMode.TICKET);
        migration.finish();
        migration.rollback();

        execute(
                "INSERT INTO \"Order Items\" VALUES (%1$s, %1$s)".formatted(SNOWFLAKE_ID),
                "INSERT INTO \"gr.oup\" VALUES (" + SNOWFLAKE_ID + ")");
        assertThat(migration.check().ready()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void familyCanSpanSchemas(Server server) {
        String other = "\"Other One\"";
        if (server == Server.MYSQL || server == Server.MARIADB) {
            other = openDatabase(server).name();
        }
        openDatabase(
                server, "CREATE SCHEMA IF NOT EXISTS " + other, "CREATE TABLE " + other + ".users (id SERIAL_KEY)");
        execute("CREATE TABLE posts (author INT, FOREIGN KEY (author) REFERENCES " + other + ".users (id))");
        Migration migration = buildMigration(other + ".users");

        migration.widen();
        migration.guard(GuardMode.TICKET);
        migration.finish();
        migration.rollback();

        execute(
                "INSERT INTO " + other + ".users VALUES (" + SNOWFLAKE_ID + ")",
                "INSERT INTO posts VALUES (" + SNOWFLAKE_ID + ")");
        assertThatThrownBy(() -> execute("INSERT INTO posts VALUES (7)")).isInstanceOf(UncheckedSqlException.class);
        assertThat(migration.check().ready()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void aSecondRunIsRefused(Server server) {
        openShopDatabase(server);
        List<String> refusals = new ArrayList<>();

        newBuilder("customers")
                .progress(message -> {
                    if (message.startsWith("Blocks")) {
                        assertThatThrownBy(() -> buildMigration("orders").widen())
                                .satisfies(e -> refusals.add(e.getMessage()));
                    }
                })
                .build()
                .widen();

        assertThat(refusals).singleElement().asString().contains("Another run");
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void pooledConnectionIsReturnedWithItsOriginalSettings(Server server) {
        openShopDatabase(server);
        String settings = isMySqlFamily()
                ? "SELECT CONCAT(@@sql_mode, @@foreign_key_checks, @@lock_wait_timeout)"
                : "SELECT current_setting('lock_timeout') || current_setting('jit')";
        try (HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(db.url());
            pool.setMaximumPoolSize(2);
            pool.setAutoCommit(false);

            newBuilder(pool).build().widen();

            try (Session one = new Session(pool::getConnection);
                    Session two = one.openConnection()) {
                assertThat(List.of(one.queryString(settings), two.queryString(settings)))
                        .containsOnly(db.queryStrings(settings).get(0));
            }
            buildMigration().guard(GuardMode.CEILING);
        }
    }

    @Test
    void layoutThatOverlapsTheGuardIdRangeIsRefused() {
        openShopDatabase(Server.MARIADB);
        buildMigration().widen();
        InstantSource late = InstantSource.fixed(Instant.parse("2085-01-01T00:00:00Z"));
        InstantSource early = InstantSource.fixed(IdLayout.DEFAULT.epoch().plusSeconds(60));

        assertThatThrownBy(() -> newBuilder().clock(late).build().guard(GuardMode.CEILING))
                .hasMessageContaining("--mode ticket");
        assertThatThrownBy(() -> newBuilder().clock(early).build()).hasMessageContaining("earlier epoch");
        newBuilder().worker(0).layout(IdLayout.JAVASCRIPT).build().guard(GuardMode.CEILING);
    }

    @Test
    void stateOfALaterReleaseIsRefused() {
        openShopDatabase(Server.H2);
        buildMigration().widen();
        buildMigration().finish();
        execute("UPDATE idgen_migration SET version = 2");

        assertThatThrownBy(() -> buildMigration().rollback()).hasMessageContaining("format 2");
    }
}
