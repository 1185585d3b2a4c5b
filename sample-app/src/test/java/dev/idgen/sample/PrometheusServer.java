package dev.idgen.sample;

import dev.idgen.testing.LocalServer;
import dev.idgen.testing.Programs;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A Prometheus server that scrapes its targets and evaluates its rules every second. */
final class PrometheusServer extends LocalServer {
    PrometheusServer(Path rulesFile, List<String> targets) throws IOException {
        String configuration = """
                global: { scrape_interval: 1s, evaluation_interval: 1s }
                rule_files: ['%s']
                scrape_configs:
                  - job_name: shop
                    metrics_path: /actuator/prometheus
                    static_configs: [{ targets: ['%s'] }]
                """.formatted(rulesFile.toAbsolutePath(), String.join("', '", targets));
        Files.writeString(directory.resolve("prometheus.yml"), configuration);
    }

    @Override
    protected List<String> buildCommand() {
        return List.of(
                Programs.find("prometheus"),
                "--config.file=prometheus.yml",
                "--storage.tsdb.path=data",
                "--web.listen-address=127.0.0.1:" + port);
    }

    @Override
    protected void checkReady() throws IOException {
        query("up");
    }

    /** Runs an instant query and returns its series. */
    List<JsonNode> query(String expression) throws IOException {
        URI uri = URI.create("http://127.0.0.1:" + port + "/api/v1/query?query="
                + URLEncoder.encode(expression, StandardCharsets.UTF_8));
        try (InputStream response = uri.toURL().openStream()) {
            return JsonMapper.shared()
                    .readTree(response)
                    .at("/data/result")
                    .valueStream()
                    .toList();
        }
    }
}
