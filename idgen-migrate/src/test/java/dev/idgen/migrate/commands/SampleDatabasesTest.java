package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.testing.DatabaseDumps;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.migrate.testing.SampleDatabases;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** pagila on PostgreSQL, and sakila on MySQL and MariaDB. */
class SampleDatabasesTest extends MigrationFixture {
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void everyStepPreservesDataAndSchema(Server server) throws IOException {
        SampleDatabases.load(openDatabase(server));
        String schema = dumpSchema();
        Map<String, String> data = DatabaseDumps.digestTables(db);
        Map<String, String> types = readIntegerColumnTypes();
        Report first = buildMigration().check();
        assertThat(first.keys()).hasSize(13).noneMatch(Report.KeyStatus::ready);
        assertThat(getColumnNames(first.keys().stream()
                        .flatMap(key -> key.likelyReferences().stream())
                        .toList()))
                .isEqualTo(server == Server.POSTGRESQL ? List.of("store.manager_staff_id") : List.of());

        Migration migration = newBuilder().also("store.manager_staff_id").build();
        migration.widen();
        assertThat(DatabaseDumps.normalizeIntegerTypes(dumpSchema()))
                .isEqualTo(DatabaseDumps.normalizeIntegerTypes(schema));
        types.replaceAll((column, type) -> column.endsWith("_id") ? "bigint" : type);
        assertThat(readIntegerColumnTypes()).isEqualTo(types);
        String widened = dumpSchema();

        migration.guard(GuardMode.TICKET);
        assertThat(migration.check().ready()).isTrue();
        migration.finish();
        assertThat(getSteps()).containsExactly(Step.FINISHED);
        assertThat(DatabaseDumps.digestTables(db)).isEqualTo(data);
        insertSnowflakeRows();
        execute("INSERT INTO actor (first_name, last_name) VALUES ('From', 'Script')");
        assertThat(queryLong("SELECT idgen_worker(actor_id) FROM actor WHERE last_name = 'Script'"))
                .isEqualTo(1023);

        migration.rollback();
        execute("INSERT INTO actor (first_name, last_name) VALUES ('Old', 'Instance')");
        assertThat(queryLong("SELECT actor_id FROM actor WHERE last_name = 'Instance'"))
                .isEqualTo(201);
        migration.rollback();
        dropSqlIdObjects();
        assertThat(dumpSchema()).isEqualTo(widened);
    }

    private Map<String, String> readIntegerColumnTypes() {
        return db.queryStrings("""
                        SELECT CONCAT(table_name, '.', column_name, ' ', data_type) FROM information_schema.columns
                        WHERE table_schema = '%1$s' AND data_type LIKE '%%int%%' AND table_name IN
                            (SELECT table_name FROM information_schema.tables WHERE table_schema = '%1$s' AND table_type = 'BASE TABLE')
                        """.formatted(isMySqlFamily() ? db.name() : "public")).stream()
                .map(line -> line.split(" ", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
    }

    private void insertSnowflakeRows() {
        execute(Stream.of(
                        "INSERT INTO language (language_id, name) VALUES (#, 'Snow')",
                        "INSERT INTO film (film_id, title, language_id) VALUES (#, 'Flake', #)",
                        "INSERT INTO actor (actor_id, first_name, last_name) VALUES (#, 'New', 'Comer')",
                        "INSERT INTO film_actor (actor_id, film_id) VALUES (#, #)",
                        "INSERT INTO staff (staff_id, first_name, last_name, address_id, store_id, username) VALUES (#, 'a', 'b', 1, 1, 'c')",
                        "INSERT INTO store (store_id, manager_staff_id, address_id) VALUES (#, #, 1)",
                        "INSERT INTO customer (customer_id, store_id, first_name, last_name, address_id, create_date) VALUES (#, #, 'a', 'b', 1, '2022-07-02')",
                        "INSERT INTO inventory (inventory_id, film_id, store_id) VALUES (#, #, #)",
                        "INSERT INTO rental (rental_id, rental_date, inventory_id, customer_id, staff_id) VALUES (#, '2022-07-02', #, #, #)",
                        "INSERT INTO payment (payment_id, customer_id, staff_id, rental_id, amount, payment_date) VALUES (#, #, #, #, 1, '2022-07-02')")
                .map(sql -> sql.replace("#", String.valueOf(SNOWFLAKE_ID)))
                .toArray(String[]::new));
        assertThat(queryLong("SELECT MAX(id) FROM customer_list")).isEqualTo(SNOWFLAKE_ID);
    }
}
