package dev.idgen.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Finds and runs the programs that {@code scripts/test-stores} installs. */
public final class Programs {
    private Programs() {}

    /** Returns the path of the executable {@code name}, or skips the test if it is not installed. */
    public static String find(String name) {
        String cacheDirectory = Objects.requireNonNullElse(
                System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache");
        return Stream.concat(
                        Stream.of(cacheDirectory + "/idgen/kubernetes-1.34.3/bin"),
                        Stream.of(System.getenv("PATH").split(File.pathSeparator)))
                .map(directory -> Path.of(directory, name))
                .filter(Files::isExecutable)
                .findFirst()
                .orElseThrow(() -> Prerequisite.missing(name + " is missing. .ci/run shows how to install it."))
                .toString();
    }

    /** Returns the path of this JVM's {@code java} executable. */
    public static String getJavaPath() {
        return Path.of(System.getProperty("java.home"), "bin", "java").toString();
    }

    /** Runs {@code command} and returns its output. A nonzero exit code throws an exception that holds the output. */
    public static String run(List<String> command, String input) {
        try {
            Process process =
                    new ProcessBuilder(command).redirectErrorStream(true).start();
            try (OutputStream standardInput = process.getOutputStream()) {
                standardInput.write(input.getBytes(UTF_8));
            }
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.onExit().join().exitValue() != 0) {
                throw new IllegalStateException(command + " failed: " + output);
            }
            return output.strip();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static String run(String... command) {
        return run(List.of(command), "");
    }
}
