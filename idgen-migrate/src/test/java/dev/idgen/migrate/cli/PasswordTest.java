package dev.idgen.migrate.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PasswordTest extends MigrationFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            MYSQL      | jdbc:mysql://admin:hunter2@%s/shop          | Give --user
            MARIADB    | jdbc:mariadb://admin:hunter2/?x@%s/shop     | Give --user
            MARIADB    | jdbc:mariadb://%s;password=a;hunter2        | Give --user
            POSTGRESQL | jdbc:postgresql://admin:hunter2@%s/shop     | Give --user
            POSTGRESQL | jdbc:postgresql://%s?password=hunter2       | Cannot connect
            POSTGRESQL | jdbc:postgresql://%s?password=me@ hunter2   | Cannot connect
            """)
    void aMistypedUrlNeverShowsItsPassword(Server server, String url, String message) throws IOException {
        String address = openDatabase(server).url().split("/")[2];
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Main.class.getName(),
                        "check",
                        "--all",
                        "--url",
                        url.formatted(address))
                .redirectErrorStream(true)
                .start();

        assertThat(new String(process.getInputStream().readAllBytes(), UTF_8))
                .contains(message)
                .doesNotContain("hunter2");
        assertThat(process.onExit().join().exitValue()).isEqualTo(2);
    }
}
