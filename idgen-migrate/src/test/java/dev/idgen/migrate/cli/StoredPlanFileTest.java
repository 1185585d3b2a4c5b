package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Flyway and Liquibase checksum the files that an earlier release wrote, so plan must accept and keep them. */
class StoredPlanFileTest extends MigrationFixture {
    @TempDir
    Path outputDirectory;

    @ParameterizedTest
    @CsvSource({"H2,", "POSTGRESQL,", "MARIADB,TICKET"})
    void planRecognizesFilesOfAnEarlierReleaseAndWritesNothing(Server server, GuardMode mode) throws IOException {
        Map<String, String> storedFiles = readFiles(
                Path.of("src/test/resources/format-1/plan", server.name().toLowerCase(Locale.ROOT)));
        assertThat(storedFiles).hasSize(4);
        for (Map.Entry<String, String> file : storedFiles.entrySet()) {
            Files.writeString(outputDirectory.resolve(file.getKey()), file.getValue());
        }
        openDatabase(server);
        execute(
                translateSql("CREATE TABLE author (id SERIAL_KEY, name VARCHAR(40) NOT NULL)")
                        .replace("BY DEFAULT", "ALWAYS"),
                "CREATE TABLE book (id SERIAL_KEY, author_id INT NOT NULL, title VARCHAR(40) NOT NULL,"
                        + " CONSTRAINT book_author FOREIGN KEY (author_id) REFERENCES author (id) ON DELETE CASCADE)");

        assertThat(runPlan("flyway", mode)).contains("V2__widen_guard_author_book.sql");
        assertThat(runPlan("liquibase", mode)).contains("widen_guard_author_book.xml");
        buildMigration().widen();
        buildMigration().guard(mode);
        assertThat(runPlan("flyway", mode)).contains("V3__finish_author_book.sql");
        assertThat(runPlan("liquibase", mode)).contains("finish_author_book.xml");

        assertThat(readFiles(outputDirectory)).isEqualTo(storedFiles);
    }

    private String runPlan(String format, GuardMode mode) {
        List<String> arguments = new ArrayList<>(
                List.of("plan", "--all", "--url", db.url(), "--format", format, "--out", outputDirectory.toString()));
        if (mode != null) {
            arguments.add("--mode=" + mode);
        }
        StringWriter output = new StringWriter();
        int exitStatus = Main.commandLine(Map.of())
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(output))
                .execute(arguments.toArray(String[]::new));
        assertThat(exitStatus).as(output.toString()).isZero();
        return output.toString();
    }

    private static Map<String, String> readFiles(Path directory) throws IOException {
        Map<String, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                contents.put(file.getFileName().toString(), Files.readString(file));
            }
        }
        return contents;
    }
}
