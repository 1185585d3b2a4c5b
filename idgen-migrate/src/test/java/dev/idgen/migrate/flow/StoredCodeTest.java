package dev.idgen.migrate.flow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.testing.Corrections;
import dev.idgen.migrate.testing.DatabaseClients;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.migrate.testing.SampleDatabases;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class StoredCodeTest extends MigrationFixture {
    private List<String> findHazardNames(String... tables) {
        return buildMigration(tables).check().keys().stream()
                .flatMap(key -> key.routines().stream())
                .map(hazard -> hazard.routine().toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void followsTheKeyThroughViewsChecksAndGeneratedColumns(Server server) {
        openShopDatabase(server);
        execute(
                "CREATE VIEW padded AS SELECT LPAD(CONCAT('', o.id), 8, '0') AS code FROM orders o",
                "CREATE VIEW rounded AS SELECT CAST(id AS DECIMAL(10, 0)) AS n FROM orders",
                "CREATE VIEW safe AS SELECT id, CAST(customer_id AS DECIMAL(10, 0)) AS n FROM orders WHERE id < 5",
                "CREATE TABLE notes (parent INT, FOREIGN KEY (parent) REFERENCES orders (id), CONSTRAINT bounded CHECK (parent <= 999999),"
                        + " CONSTRAINT positive CHECK (parent > 0), successor INT GENERATED ALWAYS AS (parent + 1)"
                        + (server == Server.H2 ? ")" : " STORED)"));

        assertThat(findHazardNames("orders"))
                .containsExactlyInAnyOrder("view padded", "view rounded", "check bounded", "column notes.successor");
    }

    @ParameterizedTest
    @CsvSource({"MYSQL, false", "MYSQL, true", "MARIADB, false"})
    void correctsStoredPrograms(Server server, boolean alternate) {
        if (alternate) {
            openAlternateDatabase(server);
        } else {
            openDatabase(server);
        }
        execute(
                "CREATE TABLE customers (id SERIAL_KEY, name VARCHAR(40))",
                "CREATE TABLE seen (what VARCHAR(40))",
                "CREATE PROCEDURE remember(IN who INT UNSIGNED) INSERT INTO seen VALUES (CONCAT('it\\'s ', who))",
                "CREATE TRIGGER remembers AFTER INSERT ON customers FOR EACH ROW BEGIN DECLARE a, b INT(11); SET b = 1, a = NEW.id; CALL remember(a); END",
                """
                CREATE FUNCTION newest() RETURNS INT READS SQL DATA COMMENT 'the last one' BEGIN
                  DECLARE done BOOLEAN DEFAULT FALSE; DECLARE v MEDIUMINT; # a comment; SELECT
                  DECLARE c CURSOR FOR SELECT id FROM customers ORDER BY id;
                  DECLARE CONTINUE HANDLER FOR NOT FOUND SET done = TRUE;
                  OPEN c; scan: LOOP FETCH c INTO v; IF done THEN LEAVE scan; END IF; END LOOP; RETURN v;
                END""",
                "CREATE PROCEDURE find(x INT) BEGIN SET @q = CONCAT('SELECT name FROM customers WHERE id = ', x); PREPARE s FROM @q; EXECUTE s; END",
                "CREATE PROCEDURE safe(n INT, OUT total INT) SELECT COUNT(CAST(id AS SIGNED)) INTO total FROM customers LIMIT n");
        Migration migration = buildMigration();
        migration.widen();
        migration.guard(GuardMode.TICKET);
        String insert = "INSERT INTO customers VALUES (" + SNOWFLAKE_ID + ", 'a')";
        assertThatThrownBy(() -> execute(insert)).hasMessageContaining("Out of range");
        assertThat(migration.check().ready()).isFalse();
        assertThat(findHazardNames())
                .containsExactlyInAnyOrder(
                        "procedure remember", "trigger remembers", "function newest", "procedure find");

        Corrections.applyAll(db, migration);

        execute(insert, "CALL find(" + SNOWFLAKE_ID + ")");
        assertThat(queryLong("SELECT newest()")).isEqualTo(SNOWFLAKE_ID);
        assertThat(db.queryStrings("SELECT what FROM seen")).containsExactly("it's " + SNOWFLAKE_ID);
        assertThat(migration.check().ready()).isTrue();
    }

    @Test
    void findsAnIntParameterOfAJavaFunctionOnH2() {
        openShopDatabase(Server.H2);
        execute(
                "CREATE ALIAS to_hex FOR 'java.lang.Integer.toHexString'",
                "CREATE VIEW codes AS SELECT to_hex(id) AS code FROM orders");

        assertThat(findHazardNames("orders")).containsExactly("function to_hex");
        assertThat(findHazardNames("customers")).isEmpty();
    }

    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void routinesOfPagilaAndSakilaTakeSnowflakeIdsOnceCorrected(Server server) throws IOException {
        SampleDatabases.loadUnchanged(openAlternateDatabase(server));
        assertThat(findHazardNames())
                .extracting(name -> name.replaceFirst("\\w+ ", ""))
                .containsExactlyInAnyOrder(
                        "film_in_stock",
                        "film_not_in_stock",
                        "get_customer_balance",
                        "inventory_held_by_customer",
                        "inventory_in_stock",
                        "rewards_report");

        Corrections.applyAll(db, buildMigration());

        assertThat(findHazardNames()).isEmpty();
        assertThat(db.queryStrings("SELECT inventory_held_by_customer(" + SNOWFLAKE_ID + ")"))
                .containsOnlyNulls();
    }

    @Test
    void musicBrainzAcceptsSnowflakeIdsOnceCorrected() throws IOException {
        openAlternateDatabase(Server.POSTGRESQL);
        DatabaseClients.run(
                db,
                "psql",
                SampleDatabases.readFile("musicbrainz/musicbrainz-postgresql.sql.gz"),
                "--quiet",
                "--set=ON_ERROR_STOP=1");
        execute("ALTER DATABASE " + db.name() + " SET search_path = musicbrainz, public");
        Migration migration = newBuilder(
                        "artist",
                        "artist_credit",
                        "recording",
                        "release",
                        "release_group",
                        "medium",
                        "track",
                        "tag",
                        "editor")
                .also("unreferenced_row_log.row_id")
                .also("artist_release_pending_update.release")
                .also("artist_release_group_pending_update.release_group")
                .build();
        insertRelease(1);
        assertThatThrownBy(migration::widen).hasMessageContaining("passes recording.artist_credit to inc_ref_count");

        Corrections.applyAll(db, migration);
        insertRelease(2);
        migration.widen();

        insertRelease(SNOWFLAKE_ID);
        assertThat(queryLong("SELECT ref_count FROM artist_credit WHERE id = " + SNOWFLAKE_ID))
                .isEqualTo(4);
        assertThat(migration.check().keys()).flatMap(Report.KeyStatus::routines).isEmpty();
    }

    private void insertRelease(long id) {
        execute("""
                INSERT INTO artist (id, gid, name, sort_name) VALUES (#, gen_random_uuid(), 'a#', 'a');
                INSERT INTO artist_credit (id, gid, name, artist_count) VALUES (#, gen_random_uuid(), 'a', 1);
                INSERT INTO artist_credit_name (artist_credit, position, artist, name) VALUES (#, 0, #, 'a');
                INSERT INTO recording (id, gid, name, artist_credit) VALUES (#, gen_random_uuid(), 'a', #);
                INSERT INTO release_group (id, gid, name, artist_credit) VALUES (#, gen_random_uuid(), 'a', #);
                INSERT INTO release (id, gid, name, artist_credit, release_group) VALUES (#, gen_random_uuid(), 'a', #, #);
                INSERT INTO release_unknown_country (release, date_year) VALUES (#, 2020);
                INSERT INTO medium (id, gid, release, position) VALUES (#, gen_random_uuid(), #, 1);
                INSERT INTO track (id, gid, recording, medium, position, number, name, artist_credit, length) VALUES (#, gen_random_uuid(), #, #, 1, '1', 'a', #, 1000);
                INSERT INTO editor (id, name, password, ha1) VALUES (#, 'e#', '', '');
                INSERT INTO tag (id, name) VALUES (#, 't#');
                INSERT INTO artist_tag_raw (artist, editor, tag) VALUES (#, #, #);
                DELETE FROM artist_tag_raw;
                INSERT INTO artist_release SELECT * FROM get_artist_release_rows(#) LIMIT 0
                """.replace("#", String.valueOf(id)));
    }
}
