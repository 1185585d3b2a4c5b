package dev.idgen.fleet;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/**
 * A loopback proxy between one process and its store. While blocked it forwards nothing and keeps connections open,
 * like a network partition. Data sent in that time is delivered after {@link #unblock}, so the store applies writes
 * late.
 */
final class TcpProxy implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService executor = Executors.newCachedThreadPool();
    private volatile CompletableFuture<Void> unblocked = CompletableFuture.completedFuture(null);

    private volatile int serverPort;

    TcpProxy(int serverPort) throws IOException {
        this.serverPort = serverPort;
        executor.execute(() -> {
            try {
                while (true) {
                    Socket client = listener.accept();
                    executor.execute(() -> forwardConnection(client));
                }
            } catch (IOException _) {
                // The listener was closed.
            }
        });
    }

    int getPort() {
        return listener.getLocalPort();
    }

    /** Sends new connections to another server. */
    void redirect(int newServerPort) {
        serverPort = newServerPort;
    }

    void block() {
        unblocked = new CompletableFuture<>();
    }

    void unblock() {
        unblocked.complete(null);
    }

    private void forwardConnection(Socket client) {
        try (client;
                Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort)) {
            executor.execute(() -> copyBytes(server, client));
            copyBytes(client, server);
        } catch (IOException _) {
            // The server is down, so the client connection is closed.
        }
    }

    private void copyBytes(Socket source, Socket target) {
        byte[] buffer = new byte[16384];
        try (target) {
            target.setTcpNoDelay(true);
            int length;
            while ((length = source.getInputStream().read(buffer)) >= 0) {
                unblocked.join();
                target.getOutputStream().write(buffer, 0, length);
            }
        } catch (IOException _) {
            // One side disconnected, so the other connection is closed.
        }
    }

    @Override
    public void close() throws IOException {
        unblock();
        listener.close();
        executor.shutdown();
    }
}
