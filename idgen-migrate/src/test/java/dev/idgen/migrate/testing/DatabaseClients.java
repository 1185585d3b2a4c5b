package dev.idgen.migrate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Prerequisite;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Runs a server's own client programs against a test's database. */
public final class DatabaseClients {
    private DatabaseClients() {}

    /** Runs {@code program} (psql, pg_dump, mysql or mariadb-dump) with {@code input} on standard input, and returns its output. */
    public static String run(TestDatabase db, String program, String input, String... options) {
        URI address = URI.create(db.url().substring("jdbc:".length()));
        Map<String, String> credentials = Arrays.stream(address.getQuery().split("&"))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1]));
        boolean mySqlFamily = db.server() != Server.POSTGRESQL;
        List<String> command = new ArrayList<>(
                mySqlFamily
                        ? List.of(program.equals("mysql") ? findMySqlClient(db) : program, "--no-defaults")
                        : List.of(findPostgresClient(db, program)));
        command.addAll(List.of("--host=" + address.getHost(), "--port=" + address.getPort()));
        command.add((mySqlFamily ? "--user=" : "--username=") + credentials.get("user"));
        command.addAll(List.of(options));
        command.add(db.name());
        try {
            Path script = Files.writeString(Files.createTempFile("idgen", ".sql"), input);
            try {
                ProcessBuilder builder =
                        new ProcessBuilder(command).redirectErrorStream(true).redirectInput(script.toFile());
                builder.environment()
                        .putAll(Map.of(
                                "PGPASSWORD", credentials.get("password"), "MYSQL_PWD", credentials.get("password")));
                Process process = builder.start();
                String output = new String(process.getInputStream().readAllBytes(), UTF_8);
                assertThat(process.onExit().join().exitValue()).as(output).isZero();
                return output;
            } finally {
                Files.delete(script);
            }
        } catch (IOException e) {
            throw Prerequisite.missing(
                    "Install " + command.get(0) + " with scripts/test-databases install: " + e.getMessage());
        }
    }

    /** pg_dump refuses a server that is newer than itself. */
    private static String findPostgresClient(TestDatabase db, String program) {
        String home = System.getenv("IDGEN_TEST_POSTGRESQL_ALTERNATE_HOME");
        return db.isAlternate() && home != null ? Path.of(home, "bin", program).toString() : program;
    }

    private static String findMySqlClient(TestDatabase db) {
        String cache = Objects.requireNonNullElse(
                System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
        Path installed = Path.of(cache, "idgen/mysql-9.6.0/bin/mysql");
        return db.server() == Server.MARIADB ? "mariadb" : Files.exists(installed) ? installed.toString() : "mysql";
    }
}
