package dev.idgen.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * A server process on the loopback address that one test owns, and can kill and restart with the same port and files.
 */
public abstract class LocalServer implements AutoCloseable {
    // Below the ephemeral port range, so that no client socket can take a stopped server's port.
    private static final int FIRST_PORT = 16000;
    private static final int PORT_COUNT = 1000;
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger(ThreadLocalRandom.current().nextInt(PORT_COUNT));

    protected final int port = freePort();
    protected final Path directory;
    private final Thread shutdownHook = new Thread(this::killAndDeleteFiles);
    private volatile @Nullable Process process;

    protected LocalServer() {
        try {
            directory = Files.createTempDirectory("idgen-server-");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        Runtime.getRuntime().addShutdownHook(shutdownHook);
    }

    /** Returns a port that is free now and that this JVM has not returned recently. */
    public static int freePort() {
        for (int i = 0; i < PORT_COUNT; i++) {
            int candidate = FIRST_PORT + NEXT_PORT.getAndIncrement() % PORT_COUNT;
            try (ServerSocket socket = new ServerSocket(candidate, 1, InetAddress.getLoopbackAddress())) {
                return socket.getLocalPort();
            } catch (IOException _) {
                // The port is in use. Try the next one.
            }
        }
        throw new IllegalStateException(
                "No port is free between " + FIRST_PORT + " and " + (FIRST_PORT + PORT_COUNT - 1));
    }

    protected abstract List<String> buildCommand();

    /** Throws unless the server is ready for clients. */
    protected abstract void checkReady() throws IOException;

    public int port() {
        return port;
    }

    /** Starts the process and blocks until {@link #checkReady} succeeds. */
    public void start() {
        Path log = directory.resolve("log");
        try {
            Process started = new ProcessBuilder(buildCommand())
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            process = started;
            Conditions.waitUntil(() -> {
                try {
                    checkReady();
                    return true;
                } catch (IOException | IllegalStateException notReady) {
                    if (!started.isAlive()) {
                        throw new IllegalStateException(
                                "The server exited during start-up: " + Files.readString(log), notReady);
                    }
                    Thread.sleep(100);
                    return false;
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Sends SIGKILL to the server and its descendants. */
    public void kill() {
        Process running = process;
        if (running != null) {
            List<ProcessHandle> children = running.descendants().toList();
            children.forEach(ProcessHandle::destroyForcibly);
            running.destroyForcibly().onExit().join();
        }
    }

    /** Sends SIGTERM and waits for the process to exit. */
    public void terminate() {
        Process running = Objects.requireNonNull(process);
        running.destroy();
        running.onExit().join();
    }

    private void killAndDeleteFiles() {
        kill();
        Programs.run("rm", "-rf", directory.toString());
    }

    @Override
    public void close() {
        Runtime.getRuntime().removeShutdownHook(shutdownHook);
        killAndDeleteFiles();
    }
}
