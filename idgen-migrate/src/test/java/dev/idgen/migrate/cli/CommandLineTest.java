package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

class CommandLineTest extends MigrationFixture {
    private final StringWriter out = new StringWriter();
    private final StringWriter err = new StringWriter();

    private int run(String... arguments) {
        out.getBuffer().setLength(0);
        err.getBuffer().setLength(0);
        return Main.commandLine(Map.of())
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(arguments);
    }

    private int runOnAllTables(String... arguments) {
        return run(Stream.concat(Arrays.stream(arguments), Stream.of("--all", "--url", db.url()))
                .toArray(String[]::new));
    }

    @Test
    void decodeNeedsNoDatabase() {
        assertThat(run("decode", "53814598558203905", " 7, ")).isZero();
        assertThat(out.toString().lines())
                .containsExactly(
                        "53814598558203905 time=2025-05-29T12:00:00.123Z worker=172 datacenter=5 machine=12 sequence=1",
                        "7 time=2025-01-01T00:00:00Z worker=0 datacenter=0 machine=0 sequence=7 (probably an auto-increment id)");
        assertThat(run("decode", "--layout", "preset=twitter", "4194304")).isZero();
        assertThat(out.toString()).contains("time=2010-11-04T01:42:54.658Z");
        assertThat(run("decode", "9223372036854775808")).isEqualTo(2);
        assertThat(err.toString()).contains("is not an id", "9223372036854775807");
    }

    @Test
    void sqlIdsGivesANewTableItsDefault() {
        openDatabase(Server.H2, "CREATE TABLE task (id BIGINT PRIMARY KEY)");

        assertThat(run("sql-ids", "--url", db.url(), "--table", "task", "--worker", "5"))
                .isZero();
        execute("INSERT INTO task DEFAULT VALUES");

        assertThat(queryLong("SELECT idgen_worker(id) FROM task")).isEqualTo(5);
    }

    @Test
    void checkExitsWithOneUntilTheTablesAreReady() {
        openShopDatabase(Server.H2);
        execute("CREATE TABLE visits (customer_id INT)");

        assertThat(runOnAllTables("check")).isEqualTo(1);
        assertThat(out.toString())
                .contains(
                        "CUSTOMERS.ID: NOT READY",
                        "foreign key ORDERS_CUSTOMER",
                        "VISITS.CUSTOMER_ID (INTEGER) -> CUSTOMERS.ID");
        assertThat(runOnAllTables("widen")).isZero();
        assertThat(runOnAllTables("check")).isEqualTo(1);
        assertThat(runOnAllTables("check", "--exclude", "visits.customer_id")).isZero();
        assertThat(runOnAllTables("widen", "--accept-references")).isZero();
        assertThat(runOnAllTables("check", "--strict")).isZero();
        assertThat(out.toString()).isEqualTo("Keys ready for Snowflake ids: 2 of 2. Steps: 2 guarded.\n");
        assertThat(runOnAllTables("check", "--verbose")).isZero();
        assertThat(out.toString()).contains("CUSTOMERS.ID: ready", "ORDERS.CUSTOMER_ID");
        assertThat(runOnAllTables("plan")).isZero();
        assertThat(out.toString()).startsWith("-- Step 5. Roll out").contains("-- Step 6. idgen-migrate finish");
    }

    @Test
    void passwordVariableAppliesIfTheUrlHasOnlyAnotherPassword() {
        String url = openDatabase(Server.POSTGRESQL).url();
        String password = url.replaceFirst(".*[?&]password=([^&]*).*", "$1");

        int status = Main.commandLine(Map.of(TargetOptions.PASSWORD_VARIABLE, password))
                .setOut(new PrintWriter(out))
                .execute("check", "--all", "--url", url.replaceFirst("password=[^&]*", "trustStorePassword=other"));

        assertThat(status).isZero();
    }

    @Test
    void jsonGivesIdsAsStrings() throws IOException {
        openShopDatabase(Server.H2);

        assertThat(run("--url", db.url(), "--table", "customers", "check", "--json"))
                .isEqualTo(1);

        JsonNode report = new ObjectMapper().readTree(out.toString());
        assertThat(report.get("ready").booleanValue()).isFalse();
        assertThat(report.at("/keys/0/step").stringValue()).isEqualTo("NARROW");
        assertThat(report.at("/keys/0/limit").stringValue()).isEqualTo("2147483647");
        assertThat(report.at("/keys/0/family/1/column").stringValue()).isEqualTo("ORDERS.CUSTOMER_ID");
    }

    @Test
    void aFlywayFileTakesTheNextVersionAndIsNeverWrittenTwiceOrReplaced(@TempDir Path directory) throws IOException {
        openShopDatabase(Server.H2);
        Files.writeString(directory.resolve("V11.2__earlier.sql"), "");
        String[] plan = {"plan", "--format", "flyway", "--out", directory.toString()};

        assertThat(runOnAllTables(plan)).isZero();
        assertThat(runOnAllTables(plan)).isZero();
        assertThat(directory.toFile().list()).containsOnly("V11.2__earlier.sql", "V12__widen_customers_orders.sql");

        Files.writeString(directory.resolve("V12__widen_customers_orders.sql"), "edited");
        assertThat(runOnAllTables(plan)).isEqualTo(2);
        assertThat(directory.resolve("V12__widen_customers_orders.sql")).hasContent("edited");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            check --all                                              | --url is missing
            check --url jdbc:h2:mem:x                                | either --table NAME or --all
            check --url jdbc:h2:mem:x --all --table t                | Both
            check --url postgres://u:secret@db/x --all               | jdbc:postgresql:
            check --url jdbc:h2:mem:x --all --password secret        | IDGEN_MIGRATE_PASSWORD
            check --all jdbc:h2:mem:x;PASSWORD=secret                | Unmatched argument
            check --url jdbc:postgresql://:x/?password=secret --all  | Cannot connect
            check --url jdbc:h2:./target/no-such-database --all      | not found
            check --url jdbc:h2:mem:x --all --layout epoch=2999-01-01T00:00:00Z | The layout runs from
            check --url jdbc:h2:mem:x --all --layout epok=1            | idgen.layout.epok is not a setting
            finish --url jdbc:h2:mem:x --all --watch soon            | such as 200ms
            widen --url jdbc:h2:mem:x --all --lock-timeout 200       | with a unit
            widen --url jdbc:h2:mem:x --all --lock-timeout 0         | 1 ms to 7 days
            """)
    void wrongUsageExitsWithTwoNamesTheCauseAndShowsNoPassword(String arguments, String message) {
        assertThat(run(arguments.split(" "))).isEqualTo(2);
        assertThat(err.toString()).contains(message).doesNotContain("secret", "\tat ");
    }
}
