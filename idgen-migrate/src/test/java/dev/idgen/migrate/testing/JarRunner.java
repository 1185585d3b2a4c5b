package dev.idgen.migrate.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Runs the packaged command as a user does, with the password in the environment. */
public final class JarRunner {
    public record Result(int exitStatus, String output) {}

    private JarRunner() {}

    public static ProcessBuilder buildProcess(TestDatabase db, String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-jar",
                "target/idgen-migrate.jar"));
        command.addAll(List.of(arguments));
        ProcessBuilder builder = new ProcessBuilder(command).redirectErrorStream(true);
        Matcher credentials = Pattern.compile("user=([^&]*)&password=([^&]*)&?").matcher(db.url());
        assertThat(credentials.find()).isTrue();
        command.addAll(List.of("--user", credentials.group(1)));
        builder.environment().put("IDGEN_MIGRATE_PASSWORD", credentials.group(2));
        // Without the test URL's options, so that the command negotiates TLS by itself.
        command.addAll(List.of("--url", db.url().split("\\?", 2)[0]));
        return builder;
    }

    public static Result run(TestDatabase db, String... arguments) {
        try {
            Process process = buildProcess(db, arguments).start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.onExit().join().exitValue(), output);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
