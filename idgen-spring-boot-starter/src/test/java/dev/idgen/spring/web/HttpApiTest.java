package dev.idgen.spring.web;

import static dev.idgen.spring.web.OpenApiAssertions.assertMatchesOpenApi;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.entry;

import com.jayway.jsonpath.DocumentContext;
import dev.idgen.IdLayout;
import dev.idgen.spring.fixtures.WebStackTestBase;
import dev.idgen.testing.Conditions;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class HttpApiTest extends WebStackTestBase {
    private static final String GENERATE = "/api/v1/id/generate";
    private static final String STATUS = "/api/v1/id/status";

    private static HttpResponse<String> postBatch(String body) {
        return application.sendAsync(application.newBatchRequest(body)).join();
    }

    @Test
    void generateReturnsIdInThreeFormatsWithItsFields() {
        long previousId = ids.nextId();
        Map<String, Object> body = readFields(assertMatchesOpenApi(200, application.get(GENERATE)));

        long id = (Long) body.get("id");
        IdLayout.Parts parts = ids.layout().decode(id);
        assertThat(id).isStrictlyBetween(previousId, ids.nextId());
        assertThat(Long.parseLong((String) body.get("id_hex"), 16)).isEqualTo(id);
        assertThat(body)
                .contains(
                        entry("id_str", "" + id),
                        entry("timestamp", parts.time().toEpochMilli()),
                        entry("datacenter_id", 5),
                        entry("machine_id", 12),
                        entry("sequence", parts.sequence()));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"{\"count\":1}|1", "{ \"note\": [], \"count\" : 1e2 }|100", "{\"count\":100000}|100000"})
    void batchReturnsRequestedNumberOfIncreasingIds(String request, int count) {
        long startMillis = System.currentTimeMillis();
        DocumentContext body = assertMatchesOpenApi(200, postBatch(request));

        List<Long> numbers = body.read("ids");
        assertThat(numbers).hasSize(count).isSorted().doesNotHaveDuplicates();
        assertThat(body.<List<String>>read("ids_str"))
                .isEqualTo(numbers.stream().map(String::valueOf).toList());
        assertThat(body.<Integer>read("count")).isEqualTo(count);
        assertThat(body.<Long>read("generated_at")).isBetween(startMillis, System.currentTimeMillis());
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "{\"count\":0}|count is 0",
                "{\"count\":-1}|count is -1",
                "{\"count\":100001}|count is 100001",
                "{\"count\":4294967297}|count is 4294967297",
                "{\"count\":99999999999999999999999}|count is 9999",
                "{\"count\":1.5}|count is 1.5",
                "{\"count\":\"7\"}|'7' is not a JSON number",
                "{\"count\":null}|no count",
                "{\"Count\":7}|no count",
                "{\"count\":7|not a JSON object",
                "[7]|not a JSON object",
                "null|not a JSON object",
                "''|not a JSON object"
            },
            quoteCharacter = '`')
    void invalidCountIsRejectedWithValueAndLimitAndIssuesNoId(String request, String expectedDetail) {
        long issuedBefore = ids.status().issued();

        assertThat(assertMatchesOpenApi(400, postBatch(request.replace("''", "")))
                        .<String>read("detail"))
                .contains(expectedDetail, "1 to 100000");
        assertThat(ids.status().issued()).isEqualTo(issuedBefore);
    }

    @Test
    void bodyOverSizeLimitIsRejected() {
        String maxLengthBody = "{\"count\":1}" + " ".repeat(1013);

        assertMatchesOpenApi(200, postBatch(maxLengthBody));
        assertThat(assertMatchesOpenApi(400, postBatch(maxLengthBody + " ")).<String>read("detail"))
                .contains("1024 bytes");
    }

    @ParameterizedTest
    @CsvSource({
        "53814598558203905, 1748520000123, 2025-05-29T12:00:00.123Z, 5, 12, 1",
        "0, 1735689600000, 2025-01-01T00:00:00.000Z, 0, 0, 0",
        "9223372036854775807, 3934712855551, 2094-09-07T15:47:35.551Z, 31, 31, 4095"
    })
    void parseReturnsFieldsOfId(String id, long millis, String iso, int datacenter, int machine, int sequence) {
        Map<String, Object> body = readFields(assertMatchesOpenApi(200, application.get("/api/v1/id/parse/" + id)));

        assertThat(body.get("id")).hasToString(id);
        assertThat(body)
                .contains(
                        entry("id_str", id),
                        entry("timestamp_ms", millis),
                        entry("timestamp_iso", iso),
                        entry("datacenter_id", datacenter),
                        entry("machine_id", machine),
                        entry("sequence", sequence));
    }

    @ParameterizedTest
    @ValueSource(strings = {"-1", "abc", "1.5", "9223372036854775808", "0x10", "%D9%A1", "a%22b%0A"})
    void invalidIdIsRejected(String id) {
        assertThat(assertMatchesOpenApi(400, application.get("/api/v1/id/parse/" + id))
                        .<String>read("detail"))
                .contains("is not an id", "9223372036854775807");
        assertThat(application.get("/actuator/idgen/" + id).statusCode()).isEqualTo(400);
    }

    @Test
    void statusCountsIdsOfAllCallersAndRateReturnsToZero() {
        Conditions.waitUntil(() -> {
            ids.nextIds(500);
            return application.getJson(STATUS).<Integer>read("ids_generated_last_sec") >= 500;
        });
        Conditions.waitUntil(() -> application.getJson(STATUS).<Integer>read("ids_generated_last_sec") == 0);

        Map<String, Object> body = readFields(assertMatchesOpenApi(200, application.get(STATUS)));
        assertThat(body)
                .contains(
                        entry("datacenter_id", 5),
                        entry("machine_id", 12),
                        entry("ids_generated_total", (int) ids.status().issued()),
                        entry("clock_status", "synchronized"));
        assertThat((Integer) body.get("uptime_seconds")).isBetween(0, 600);
    }

    @Test
    void generatorFailureReturns503WithoutExposingCause() {
        ids.suspend();
        store.refuseConnections = true;

        assertThat(assertMatchesOpenApi(503, application.get(GENERATE)).jsonString())
                .doesNotContain("db.internal");
        assertMatchesOpenApi(503, postBatch("{\"count\":5}"));
        assertThat(readFields(assertMatchesOpenApi(200, application.get(STATUS))))
                .containsEntry("machine_id", null);
        assertThat(application.get("/actuator/health").statusCode()).isEqualTo(503);
        assertThat(application.getJson("/actuator/health").<String>read("components.idgen.details.lease.lastFailure"))
                .contains("db.internal");
    }

    @Test
    void requestsBlockedOnStoreDoNotBlockStatusHealthOrScrapes() {
        ids.suspend();
        store.blockUntil = new CompletableFuture<>();
        // On a few cores, this exceeds Netty's event loops and Reactor's shared threads, but not Tomcat's thread pool.
        int requestCount = 25;
        List<CompletableFuture<HttpResponse<String>>> blockedRequests = new ArrayList<>();
        IntStream.range(0, requestCount)
                .forEach(_ -> blockedRequests.add(application.sendAsync(application.newRequest(GENERATE))));
        IntStream.range(0, requestCount)
                .forEach(_ -> blockedRequests.add(application.sendAsync(application.newBatchRequest("{\"count\":2}"))));

        Conditions.waitUntil(() -> application.get("/actuator/idgen").body().contains("did not respond"));
        for (String path : List.of(STATUS, "/actuator/health", "/actuator/prometheus")) {
            assertThat(application.get(path).statusCode()).isEqualTo(200);
        }
        assertThat(blockedRequests).noneMatch(CompletableFuture::isDone);
        store.blockUntil.complete(null);
        blockedRequests.forEach(call -> assertMatchesOpenApi(200, call.join()));
    }

    @Test
    void keepAliveConnectionServesRequestsAfterBatch() {
        for (int i = 0; i < 100; i++) {
            assertThat(postBatch("{\"count\":1}").statusCode()).isEqualTo(200);
            assertThat(application.get(GENERATE).statusCode()).isEqualTo(200);
        }
    }

    @Test
    void applicationFiltersApplyToApi() {
        long issuedBefore = ids.status().issued();

        assertThat(application
                        .sendAsync(application.newRequest(GENERATE).header(UNAUTHENTICATED_HEADER, "yes"))
                        .join()
                        .statusCode())
                .isEqualTo(401);
        assertThat(ids.status().issued()).isEqualTo(issuedBefore);
    }

    @Test
    void servesOpenApiDocument() {
        assertThat(application.get("/api/v1/id/openapi.yaml").body()).startsWith("openapi: 3.1");
    }
}
