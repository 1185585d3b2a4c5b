package dev.idgen.sample;

import dev.idgen.testing.Conditions;
import dev.idgen.testing.Programs;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The packaged sample in a separate process, on a free loopback port. */
final class ShopProcess implements AutoCloseable {
    private static final HttpClient HTTP_CLIENT =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private static final Pattern STARTED_PATTERN = Pattern.compile("Tomcat started on port (\\d+)");

    private final Process process;
    private final Path log;
    private volatile String baseUrl;

    ShopProcess(String... settings) {
        List<String> command = new ArrayList<>(List.of(
                Programs.getJavaPath(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx256m",
                "-jar",
                "target/sample-app.jar",
                "--server.address=127.0.0.1",
                "--server.port=0"));
        command.addAll(List.of(settings));
        try {
            log = Files.createTempFile(Path.of("target"), "shop", ".log");
            process = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Blocks until the application has started. */
    String getBaseUrl() {
        if (baseUrl == null) {
            Conditions.waitUntil(() -> {
                String output = Files.readString(log);
                if (!process.isAlive()) {
                    throw new IllegalStateException("The sample exited during start-up:\n" + output);
                }
                Matcher started = STARTED_PATTERN.matcher(output);
                baseUrl = started.find() ? "http://127.0.0.1:" + started.group(1) : null;
                return baseUrl != null;
            });
        }
        return baseUrl;
    }

    HttpResponse<String> get(String path) {
        return send(HttpRequest.newBuilder(URI.create(getBaseUrl() + path)));
    }

    HttpResponse<String> post(String path, String json) {
        return send(HttpRequest.newBuilder(URI.create(getBaseUrl() + path))
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(json)));
    }

    HttpResponse<String> placeOrder(String customer) {
        return post("/orders", "{\"customer\":\"" + customer + "\",\"item\":\"tea\"}");
    }

    static JsonNode parseJson(HttpResponse<String> response) {
        return JsonMapper.shared().readTree(response.body());
    }

    private static HttpResponse<String> send(HttpRequest.Builder request) {
        try {
            return HTTP_CLIENT.send(
                    request.timeout(Duration.ofMinutes(1)).build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** Sends SIGKILL. */
    void kill() {
        process.destroyForcibly().onExit().join();
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().join();
    }
}
