package dev.idgen.sample;

import static dev.idgen.sample.Browser.readProperty;
import static dev.idgen.sample.ShopProcess.parseJson;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Conditions;
import dev.idgen.testing.Programs;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.openqa.selenium.By;
import org.openqa.selenium.OutputType;
import org.openqa.selenium.chrome.ChromeDriver;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Tests the alerts, the dashboard and the live view against two replicas and a Prometheus server that scrapes them. */
class MonitoringIT {
    private static final Path RULES_FILE = Path.of("../deploy/prometheus/idgen-alerts.yml");

    private static TestDatabase database;
    private static ShopProcess firstShop;
    private static ShopProcess secondShop;
    private static PrometheusServer prometheus;

    @BeforeAll
    static void startServers() throws Exception {
        Programs.find("prometheus");
        database = Server.POSTGRESQL.newDatabase();
        // A short lease, so that there are renewals to show.
        String[] settings = {"--spring.datasource.url=" + database.url(), "--idgen.lease.duration=20s"};
        firstShop = new ShopProcess(settings);
        secondShop = new ShopProcess(settings);
        prometheus =
                new PrometheusServer(RULES_FILE, List.of(getInstanceLabel(firstShop), getInstanceLabel(secondShop)));
        prometheus.start();
        Conditions.waitUntil(() -> prometheus
                        .query(
                                "rate(idgen_lease_renewals_seconds_count[1m]) > 0 and on (instance) idgen_workers_free > 0")
                        .size()
                == 2);
    }

    @AfterAll
    static void stopServers() throws Exception {
        for (AutoCloseable resource : new AutoCloseable[] {prometheus, firstShop, secondShop, database}) {
            if (resource != null) {
                resource.close();
            }
        }
    }

    private static String getInstanceLabel(ShopProcess shop) {
        return URI.create(shop.getBaseUrl()).getAuthority();
    }

    private static String getWorker(ShopProcess shop) {
        return parseJson(shop.get("/actuator/health/idgen"))
                .at("/details/worker")
                .asString();
    }

    private static List<String> findMatches(String pattern, String text) {
        return Pattern.compile(pattern)
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .toList();
    }

    @Test
    void alertRulesPassTheirPromtoolTests() {
        String tests = RULES_FILE.resolveSibling("idgen-alerts.test.yml").toString();

        assertThat(Programs.run(Programs.find("promtool"), "test", "rules", tests))
                .contains("SUCCESS");
    }

    @Test
    void everyAlertHasARunbookEntryAndReadsSeriesThatBothReplicasExport() throws Exception {
        String rules = Files.readString(RULES_FILE);
        String runbook = Files.readString(Path.of("../docs/operations.md"));

        assertThat(findMatches("(?<=alert: )\\w+", rules)).isNotEmpty().allSatisfy(alert -> {
            assertThat(runbook).contains("### " + alert + "\n");
            assertThat(rules).contains("operations.md#" + alert.toLowerCase(Locale.ROOT) + "\n");
        });
        for (String series : findMatches("idgen_\\w+(\\{[^}]*})?", rules)) {
            assertThat(prometheus.query("count by (instance) (" + series + ")"))
                    .as(series)
                    .hasSize(2);
        }
    }

    @Test
    void burstFiresTheOverflowAlertOnlyForItsReplica() throws Exception {
        String alert = "ALERTS{alertname=\"IdgenSequenceOverflows\", alertstate=\"firing\"}";
        Conditions.waitUntil(() -> {
            secondShop.post("/api/v1/id/generate/batch", "{\"count\":100000}");
            return !prometheus.query(alert).isEmpty();
        });

        assertThat(prometheus.query(alert))
                .map(series -> series.at("/metric/instance").asString())
                .containsExactly(getInstanceLabel(secondShop));
    }

    @Test
    void everyDashboardQueryReturnsANumberForEveryReplica() throws Exception {
        JsonNode dashboard = JsonMapper.shared().readTree(Path.of("../deploy/grafana/idgen.json"));
        assertThat(dashboard.get("panels")).isNotEmpty();

        for (JsonNode panel : dashboard.get("panels")) {
            for (JsonNode target : panel.get("targets")) {
                String query = target.get("expr")
                        .asString()
                        .replace("$job", "shop")
                        .replace("$instance", ".*")
                        .replace("$__rate_interval", "1m");
                assertThat(prometheus.query(query))
                        .as(query)
                        .hasSize(panel.get("type").asString().equals("stat") ? 1 : 2)
                        .allMatch(series -> !series.at("/value/1").asString().equals("NaN"));
            }
        }
        List<String> variables = findMatches("(?<=label_values\\()idgen_\\w+", dashboard.toString());
        assertThat(variables).isNotEmpty();
        for (String series : variables) {
            assertThat(prometheus.query(series)).hasSize(2);
        }
        assertThat(prometheus.query("idgen_worker"))
                .map(series -> series.at("/value/1").asString())
                .containsExactlyInAnyOrder(getWorker(firstShop), getWorker(secondShop));
    }

    @Test
    void liveViewShowsBothWorkersAndChartsTheLocalRate() throws Exception {
        ChromeDriver browser = Browser.open();
        try {
            browser.get(firstShop.getBaseUrl());
            Conditions.waitUntil(() -> readProperty(browser, "#workers td:first-child", "textContent")
                    .equals(List.of(getWorker(firstShop) + " (this node)", getWorker(secondShop))));
            assertThat(readProperty(browser, "#free", "textContent")).containsExactly("1,022 of 1,024 free");
            Conditions.waitUntil(
                    () -> !readProperty(browser, "#rate-chart span", "title").isEmpty());

            browser.findElement(By.id("burst")).click();

            Conditions.waitUntil(
                    () -> readProperty(browser, "#total", "textContent").equals(List.of("1,000")));
            assertThat(readProperty(browser, "#rate-chart span", "offsetHeight"))
                    .map(Integer::valueOf)
                    .anyMatch(height -> height <= 2)
                    .anyMatch(height -> height > 40);
            assertThat(readProperty(browser, ".error", "textContent")).containsOnly("");
            Files.write(Path.of("target/live.png"), browser.getScreenshotAs(OutputType.BYTES));
        } finally {
            browser.quit();
        }
    }
}
