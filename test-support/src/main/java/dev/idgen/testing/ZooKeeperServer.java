package dev.idgen.testing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.util.List;

/** A ZooKeeper server in a separate JVM, started from the caller's class path. */
public final class ZooKeeperServer extends LocalServer {
    private ZooKeeperServer(List<String> options) {
        try {
            Files.write(
                    directory.resolve("zoo.cfg"),
                    List.of(
                            "dataDir=" + directory,
                            "clientPort=" + port,
                            "clientPortAddress=127.0.0.1",
                            String.join("\n", options)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Each option is a line of zoo.cfg. */
    public static ZooKeeperServer started(String... options) {
        ZooKeeperServer server = new ZooKeeperServer(List.of(options));
        server.start();
        return server;
    }

    @Override
    protected List<String> buildCommand() {
        return List.of(
                Programs.getJavaPath(),
                "-XX:TieredStopAtLevel=1",
                "-Dzookeeper.admin.enableServer=false",
                "-cp",
                System.getProperty("java.class.path"),
                "org.apache.zookeeper.server.ZooKeeperServerMain",
                directory.resolve("zoo.cfg").toString());
    }

    @Override
    protected void checkReady() throws IOException {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout(2000);
            socket.getOutputStream().write("srvr".getBytes(UTF_8));
            if (!new String(socket.getInputStream().readAllBytes(), UTF_8).contains("Mode: standalone")) {
                throw new IOException("ZooKeeper is not accepting clients yet");
            }
        }
    }
}
