package dev.idgen.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.testing.Conditions;
import dev.idgen.testing.Prerequisite;
import dev.idgen.testing.Programs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A child JVM that runs generators. It has its own wall clock, through libfaketime, and its own proxy to the store. */
final class Node implements AutoCloseable {
    final TcpProxy proxy;

    private final Path clockFile;
    private final Process process;
    private final PrintStream commands;
    private final BufferedReader responses;

    Node(StoreBackend backend, Path log) throws IOException {
        proxy = new TcpProxy(backend.getPort());
        clockFile = Path.of(log + ".clock");
        Files.writeString(clockFile, "+0");
        ProcessBuilder builder = new ProcessBuilder(
                        Programs.getJavaPath(),
                        "-Xmx128m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        NodeMain.class.getName())
                .redirectError(log.toFile());
        builder.environment().clear();
        builder.environment().putAll(backend.buildEnvironment(proxy.getPort()));
        builder.environment()
                .putAll(Map.of(
                        "LD_PRELOAD", findLibfaketime(),
                        "FAKETIME_TIMESTAMP_FILE", clockFile.toString(),
                        "FAKETIME_CACHE_DURATION", "1",
                        "FAKETIME_DONT_FAKE_MONOTONIC", "1",
                        "FAKETIME_FORCE_MONOTONIC_FIX", "0")); // Otherwise the JVM's timed waits spin.
        process = builder.start();
        commands = new PrintStream(process.getOutputStream(), true, UTF_8);
        responses = process.inputReader(UTF_8);
    }

    static String findLibfaketime() throws IOException {
        try (Stream<Path> directories = Files.list(Path.of("/usr/lib"))) {
            return directories
                    .map(directory -> directory.resolve("faketime/libfaketimeMT.so.1"))
                    .filter(Files::exists)
                    .findAny()
                    .orElseThrow(() -> Prerequisite.missing("libfaketime is missing. Run scripts/test-stores install."))
                    .toString();
        }
    }

    /** Sends a command to {@link NodeMain}, and returns its response. */
    String sendCommand(String... fields) {
        commands.println(String.join("\t", fields));
        return CompletableFuture.supplyAsync(this::readResponse, Thread.ofPlatform()::start)
                .orTimeout(2, TimeUnit.MINUTES)
                .join();
    }

    private String readResponse() {
        try {
            String response = responses.readLine();
            if (response == null) {
                throw new IOException("The node process " + process.pid() + " exited without a response");
            }
            return response;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /**
     * Sets the node's wall clock to the real time plus {@code offsetSeconds}, and waits until the change takes effect.
     */
    void setClockOffset(int offsetSeconds) throws IOException {
        Path temporaryFile = Files.writeString(Path.of(clockFile + ".next"), "%+d".formatted(offsetSeconds));
        Files.move(temporaryFile, clockFile, StandardCopyOption.ATOMIC_MOVE);
        Conditions.waitUntil(() -> {
            long before = System.currentTimeMillis();
            long nodeTimeWithoutOffset = Long.parseLong(sendCommand("clock", "-")) - offsetSeconds * 1000L;
            return nodeTimeWithoutOffset >= before && nodeTimeWithoutOffset <= System.currentTimeMillis();
        });
    }

    void pause() {
        Programs.run("kill", "-STOP", Long.toString(process.pid()));
    }

    void resume() {
        Programs.run("kill", "-CONT", Long.toString(process.pid()));
    }

    boolean isAlive() {
        return process.isAlive();
    }

    /** Sends SIGKILL. */
    void kill() throws IOException {
        process.destroyForcibly().onExit().join();
        proxy.close();
        // libfaketime removes these only on a normal exit.
        Files.deleteIfExists(Path.of("/dev/shm/faketime_shm_" + process.pid()));
        Files.deleteIfExists(Path.of("/dev/shm/sem.faketime_sem_" + process.pid()));
    }

    @Override
    public void close() throws IOException {
        kill();
    }
}
