package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SampleAppTest extends MigrationFixture {
    @ParameterizedTest
    @EnumSource
    void secondMigrationStartsWithTheStatementsThatPlanWritesBeforeFinish(Server server) throws IOException {
        Path directory = Path.of(
                "../sample-app/src/main/resources/db/migration", server.name().toLowerCase(Locale.ROOT));
        openDatabase(
                server,
                Files.readString(directory.resolve("V1__auto_increment_keys.sql"))
                        .strip()
                        .split(";\\s*", 0));
        GuardMode mode = isMySqlFamily() ? GuardMode.CEILING : null;

        String expected = buildMigration()
                .plan(mode)
                .flywayFiles("2", false)
                .values()
                .iterator()
                .next();

        // Flyway has checksummed the file in existing sample databases, so it is never regenerated.
        try (Stream<Path> files = Files.list(directory)) {
            Path file = files.max(Comparator.naturalOrder()).orElseThrow();
            assertThat(removeComments(Files.readString(file)))
                    .startsWith(removeComments(expected).toArray(String[]::new));
        }
    }

    private static List<String> removeComments(String script) {
        return script.lines().filter(line -> !line.startsWith("-- ")).toList();
    }
}
