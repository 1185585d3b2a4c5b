package dev.idgen.sample;

import static dev.idgen.sample.ShopProcess.parseJson;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import dev.idgen.IdLayout;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import dev.idgen.testing.Threads;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class OrdersIT {
    /** H2 is the default, which {@link PageIT} runs. */
    @ParameterizedTest
    @EnumSource(names = {"POSTGRESQL", "MYSQL", "MARIADB"})
    void newOrdersGetSnowflakeIdsAndOldOrdersKeepTheirKeys(Server server) throws Exception {
        try (TestDatabase database = server.newDatabase();
                ShopProcess shop = new ShopProcess("--spring.datasource.url=" + database.url())) {
            shop.getBaseUrl();
            Instant before = Instant.now().minusMillis(1);

            // All requests name the same new customer, so they race to insert it.
            List<HttpResponse<String>> responses = Threads.runConcurrently(8, _ -> shop.placeOrder("Ada"));

            assertThat(responses).allSatisfy(response -> {
                assertThat(response.statusCode()).isEqualTo(201);
                assertThat(parseJson(response).get("item").asString()).isEqualTo("tea");
                assertThat(IdLayout.DEFAULT
                                .decode(parseJson(response).get("id").asLong())
                                .time())
                        .isAfter(before);
                assertThat(shop.get(response.headers().firstValue("Location").orElseThrow())
                                .body())
                        .isEqualTo(response.body());
            });
            assertThat(readIdsOfAllPages(shop, "&from=" + before)).hasSize(8);
            assertThat(readIdsOfAllPages(shop, "&to=" + before)).containsExactly(3L, 2L, 1L);
            assertThat(readIdsOfAllPages(shop, ""))
                    .hasSize(11)
                    .isSortedAccordingTo(Comparator.reverseOrder())
                    .endsWith(3L, 2L, 1L);
            assertThat(parseJson(shop.get("/orders/1")).get("item").asString()).isEqualTo("coffee, milk");
            assertErrorsNameTheInvalidInput(shop);
            assertThatIllegalStateException()
                    .as("an insert that relies on auto-increment")
                    .isThrownBy(() -> database.execute("INSERT INTO customers (name) VALUES ('No id')"));
        }
    }

    @Test
    void segmentIdsContinueAboveTheOldKeys() {
        try (ShopProcess shop = new ShopProcess(
                "--idgen.segment.enabled=true", "--idgen.segment.start-above=orders.id,order_lines.id")) {
            assertThat(parseJson(shop.get("/api/v1/id/generate")).get("id").asLong())
                    .isEqualTo(5);
            assertThat(parseJson(shop.post("/api/v1/id/generate/batch", "{\"count\":2}"))
                            .get("ids"))
                    .hasToString("[6,7]");
            assertThat(parseJson(shop.placeOrder("Ada")).get("id").asLong()).isEqualTo(9);
        }
    }

    private static List<Long> readIdsOfAllPages(ShopProcess shop, String filter) {
        List<Long> ids = new ArrayList<>();
        Optional<String> nextPageUrl = Optional.of("/orders?size=4" + filter);
        while (nextPageUrl.isPresent()) {
            HttpResponse<String> page = shop.get(nextPageUrl.get());
            parseJson(page).forEach(order -> ids.add(order.get("id").asLong()));
            nextPageUrl = page.headers().firstValue("Link").map(link -> link.substring(1, link.indexOf('>')));
        }
        return ids;
    }

    private static void assertErrorsNameTheInvalidInput(ShopProcess shop) {
        assertThat(shop.get("/orders/99").statusCode()).isEqualTo(404);
        assertThat(shop.get("/orders?from=1999-01-01T00:00:00Z").body()).contains("the layout runs from", "400");
        assertThat(shop.get("/orders/tea").statusCode()).isEqualTo(400);
        assertThat(shop.get("/orders?size=5000").body()).contains("size: ", "1000");
        assertThat(shop.placeOrder(" ").body()).contains("customer: ", "400");
        assertThat(shop.placeOrder("a\\u0000b").body()).contains("one line of text");
    }
}
