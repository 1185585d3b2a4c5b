package dev.idgen.migrate.commands;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.DatabaseClients;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.io.InputStream;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Continues from databases that an earlier release left in format 1. See format-1/README.md in the test resources. */
class StoredStateTest extends MigrationFixture {
    /** The fingerprint of a user trigger covers the name of its database. */
    private static final String TRIGGER_DATABASE = "idgen_format1";

    private static final long CEILING_START = 9_000_000_000_000_000_000L;

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL", "MARIADB"})
    void guardedTablesFinishWithTheSameSchemaAndStateAsBefore(Server server) throws IOException {
        loadDump("finished", server);
        String expectedSchema = dumpSchema();
        List<String> expectedState = readState();
        loadDump("guarded", server);
        Map<String, String> data = DatabaseDumps.digestTables(db);
        assertThat(getSteps()).containsExactly(Step.GUARDED);

        buildRejectingMigration().finish();

        assertThat(getSteps()).containsExactly(Step.FINISHED);
        if (isMySqlFamily()) {
            execute("DROP TRIGGER idgen_reject_author", "DROP TRIGGER idgen_reject_book");
        }
        assertThat(dumpSchema()).isEqualTo(expectedSchema);
        assertThat(readState()).isEqualTo(expectedState);
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL", "MARIADB"})
    void finishAddsTheDefaultToAFinishedKey(Server server) throws IOException {
        loadDump("finished", server);
        Migration withoutWorker = Migration.builder(db.dataSource()).all().build();
        assertThatThrownBy(withoutWorker::finish)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageStartingWith(
                        "A key has ids that no lease in this database explains. No key was changed. Pass --worker");
        assertThat(buildMigration().plan(null).flywayFiles("4", false))
                .containsOnlyKeys("V4__finish_defaults_author_book.sql");

        buildMigration().finish();

        assertThat(IdLayout.DEFAULT.decode(insertAuthor()).worker()).isEqualTo(1023);
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL", "MARIADB"})
    void guardRollsBack(Server server) throws IOException {
        loadDump("guarded", server);
        Map<String, String> data = DatabaseDumps.digestTables(db);

        buildMigration().rollback();

        assertThat(getSteps("author")).containsExactly(Step.WIDENED);
        assertThat(dumpSchema()).doesNotContainIgnoringCase("idgen_");
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        // MariaDB's counter cannot be lower than the highest id.
        assertThat(insertAuthor()).isEqualTo(server == Server.MARIADB ? 185_851_287_961_600_001L : 42);
    }

    @ParameterizedTest
    @EnumSource(names = {"H2", "POSTGRESQL", "MARIADB"})
    void finishRollsBackAndCountersContinue(Server server) throws IOException {
        loadDump("finished", server);
        Map<String, String> data = DatabaseDumps.digestTables(db);
        assertThat(getSteps()).containsExactly(Step.FINISHED);

        buildMigration().rollback();

        assertThat(getSteps()).containsExactly(Step.GUARDED);
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        assertThat(insertAuthor()).isEqualTo(42);
        execute("INSERT INTO book (author_id, title) VALUES (42, 'New book')");
        assertThat(queryLong("SELECT id FROM book WHERE title = 'New book'"))
                .isEqualTo(server == Server.MARIADB ? CEILING_START + 1 : 122);
    }

    @Test
    void onlineWidenResumesWithoutRestarting() throws IOException {
        loadDump("widening", Server.MARIADB);
        Map<String, String> data = readUserData();
        // The id changes if the rows that were already copied are copied again from the start.
        long shadowTableId = queryLong(selectTableId(db.name(), "idgen_new_author"));
        assertThat(buildMigration("author").check().interrupted()).hasSize(1);

        buildMigration("author").widen();

        assertThat(queryLong(selectTableId(db.name(), "author"))).isEqualTo(shadowTableId);
        assertThat(readUserData()).isEqualTo(data);
        assertAuthorFamilyIsWideAndCascades();
    }

    @Test
    void onlineWidenWithShadowColumnsContinuesAsATableCopy() throws IOException {
        loadDump("widening", Server.POSTGRESQL);
        Map<String, String> data = readUserData();
        assertThat(buildMigration("author").check().interrupted()).hasSize(1);

        buildMigration("author").widen();

        assertThat(dumpSchema()).contains("CREATE TABLE public.author (\n    id bigint");
        assertThat(readUserData()).isEqualTo(data);
        assertAuthorFamilyIsWideAndCascades();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MARIADB"})
    void onlineWidenAborts(Server server) throws IOException {
        loadDump("widening", server);
        Map<String, String> data = readUserData();

        buildMigration().abort();

        assertThat(getSteps()).containsExactly(Step.NARROW);
        assertThat(dumpSchema()).doesNotContain("idgen_", "bigint");
        assertThat(readUserData()).isEqualTo(data);
        assertThat(insertAuthor()).isEqualTo(502);
    }

    @Test
    void droppedForeignKeyIsRestored() throws IOException {
        loadDump("dropped-foreign-key", Server.MARIADB);
        Map<String, String> data = DatabaseDumps.digestTables(db);
        assertThat(dumpSchema()).doesNotContain("FOREIGN KEY");

        buildMigration("author").widen();

        assertThat(dumpSchema())
                .contains("CONSTRAINT `book_author` FOREIGN KEY (`author_id`) REFERENCES `author` (`id`)");
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        assertAuthorFamilyIsWideAndCascades();
    }

    @ParameterizedTest
    @ValueSource(strings = {"trigger-copying", "trigger-swapped"})
    void onlineWidenWithUserTriggersResumesWithoutRestarting(String dump) throws IOException, SQLException {
        openDatabase(Server.MARIADB);
        try (Connection connection = db.dataSource().getConnection();
                Statement statement = connection.createStatement()) {
            // The database's name is fixed, so builds that share a server take turns.
            try (ResultSet lock = statement.executeQuery("SELECT GET_LOCK('" + TRIGGER_DATABASE + "', 120)")) {
                assertThat(lock.next() && lock.getBoolean(1)).isTrue();
            }
            statement.execute("CREATE OR REPLACE DATABASE " + TRIGGER_DATABASE);
            try {
                DatabaseClients.run(db, "mysql", "USE " + TRIGGER_DATABASE + ";\n" + readDump(dump + ".mariadb"));
                String copy = dump.equals("trigger-copying") ? "idgen_new_author" : "author";
                long copyId = queryLong(selectTableId(TRIGGER_DATABASE, copy));

                Migration.builder(db.url().replace(db.name(), TRIGGER_DATABASE), new Properties())
                        .table("author")
                        .progress(messages::add)
                        .build()
                        .widen();

                assertThat(queryLong(selectTableId(TRIGGER_DATABASE, "author"))).isEqualTo(copyId);
                statement.execute("USE " + TRIGGER_DATABASE);
                statement.execute("INSERT INTO author VALUES (" + SNOWFLAKE_ID + ", 'After the run')");
                statement.execute("INSERT INTO book (author_id, title) VALUES (" + SNOWFLAKE_ID + ", ' Padded ')");
                assertUserTriggersAreRestored();
            } finally {
                statement.execute("DROP DATABASE " + TRIGGER_DATABASE);
            }
        }
    }

    private void assertUserTriggersAreRestored() {
        assertThat(db.queryStrings("SHOW TABLES FROM " + TRIGGER_DATABASE)).containsOnly("audit", "author", "book");
        assertThat(db.queryStrings("SHOW TRIGGERS FROM " + TRIGGER_DATABASE))
                .containsOnly("author_audit", "book_title");
        assertThat(db.queryStrings("SELECT entry FROM " + TRIGGER_DATABASE + ".audit"))
                .containsExactlyInAnyOrder("Added During the run", "Added After the run");
        assertThat(db.queryStrings("SELECT title FROM " + TRIGGER_DATABASE + ".book ORDER BY id"))
                .hasSize(121)
                .endsWith("Book 120", "Padded");
        assertThat(db.queryStrings("SELECT constraint_name FROM information_schema.referential_constraints"
                        + " WHERE constraint_schema = '" + TRIGGER_DATABASE + "'"))
                .containsExactly("book_author");
    }

    private void assertAuthorFamilyIsWideAndCascades() {
        assertThat(getSteps("author")).containsExactly(Step.WIDENED);
        assertThat(dumpSchema()).doesNotContain("idgen_");
        assertThatThrownBy(() -> db.execute("INSERT INTO book (author_id, title) VALUES (999, 'Orphan')"))
                .rootCause()
                .hasMessageContaining("foreign key");
        assertThat(queryLong("SELECT COUNT(*) FROM book WHERE author_id = 30")).isPositive();
        execute("DELETE FROM author WHERE id = 30");
        assertThat(queryLong("SELECT COUNT(*) FROM book WHERE author_id = 30")).isZero();
    }

    private static String selectTableId(String database, String table) {
        return "SELECT table_id FROM information_schema.innodb_sys_tables WHERE name = '%s/%s'"
                .formatted(database, table);
    }

    private long insertAuthor() {
        execute("INSERT INTO author (name) VALUES ('New author')");
        return queryLong("SELECT id FROM author WHERE name = 'New author'");
    }

    private List<String> readState() {
        return db.queryStrings("SELECT CONCAT_WS(' ', kind, subject, version, detail, counter) FROM idgen_migration"
                + " ORDER BY kind, subject");
    }

    /** Names the columns, since an online run on PostgreSQL adds its own. */
    private Map<String, String> readUserData() {
        return Map.of(
                "author",
                db.queryStrings("SELECT CONCAT_WS(' ', id, name) FROM author ORDER BY id")
                        .toString(),
                "book",
                db.queryStrings("SELECT CONCAT_WS(' ', id, author_id, title) FROM book ORDER BY id")
                        .toString());
    }

    private void loadDump(String name, Server server) throws IOException {
        openDatabase(server);
        switch (server) {
            case H2 -> db.execute(readDump(name + ".h2"));
            case POSTGRESQL -> DatabaseClients.run(db, "psql", readDump(name + ".postgresql"), "--set=ON_ERROR_STOP=1");
            case MARIADB, MYSQL ->
                DatabaseClients.run(
                        db, "mysql", readDump(name + ".mariadb").replace("`format1`", "`" + db.name() + "`"));
        }
    }

    /** Leaves out the account that wrote the dump, which the test server may not have. */
    private static String readDump(String name) throws IOException {
        try (InputStream in =
                new GZIPInputStream(StoredStateTest.class.getResourceAsStream("/format-1/" + name + ".sql.gz"))) {
            return new String(in.readAllBytes(), UTF_8).replace("DEFINER=`idgen`@`%`", "DEFINER=CURRENT_USER");
        }
    }
}
