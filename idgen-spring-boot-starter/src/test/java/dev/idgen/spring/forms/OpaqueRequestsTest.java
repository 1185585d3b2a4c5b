package dev.idgen.spring.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.gson.Gson;
import dev.idgen.forms.OpaqueIds;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.MethodParameter;
import org.springframework.core.convert.TypeDescriptor;
import org.springframework.format.support.FormattingConversionService;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

class OpaqueRequestsTest {
    private static final String OLD_KEY = "AAECAwQFBgcICQoLDA0ODw==";
    private static final String NEW_KEY = "ICEiIyQlJicoKSorLC0uLw==";
    private static final long ID = 53814598558203905L;

    private final HttpClient http = HttpClient.newHttpClient();
    private final ApplicationContextRunner runner =
            new ApplicationContextRunner().withConfiguration(AutoConfigurations.of(IdFormsAutoConfiguration.class));
    private String baseUrl;

    record Order(@OpaqueId long id, Long plain) {}

    @EnableAutoConfiguration
    @RestController
    static class OrderController {
        @GetMapping("/orders/{id}")
        Order findOrder(@PathVariable @OpaqueId long id) {
            return new Order(id, id);
        }

        @GetMapping("/sum")
        long sumIds(
                @RequestParam @OpaqueId List<Long> ids,
                @RequestParam(required = false) @OpaqueId Long optionalId,
                @RequestParam long plain) {
            return ids.stream().mapToLong(id -> id).sum() + (optionalId == null ? 0 : optionalId) + plain;
        }

        @PostMapping("/orders")
        long getOrderId(@RequestBody Order order) {
            return order.id();
        }
    }

    private String sendRequest(String path, String body) throws Exception {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(baseUrl + path)).header("Content-Type", "application/json");
        HttpResponse<String> response = http.send(
                (body == null ? request : request.POST(HttpRequest.BodyPublishers.ofString(body))).build(),
                HttpResponse.BodyHandlers.ofString());
        return response.statusCode() == 200 ? response.body() : "status " + response.statusCode();
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void tokensRoundTripAndOtherValuesAreBadRequests(String webType) throws Exception {
        OpaqueIds oldTokens = new OpaqueIds(List.of(OLD_KEY));
        OpaqueIds newTokens = new OpaqueIds(List.of(NEW_KEY));
        try (ConfigurableApplicationContext context = SpringApplication.run(
                OrderController.class,
                "--spring.main.web-application-type=" + webType,
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--server.shutdown=immediate",
                "--idgen.opaque.keys=" + NEW_KEY + ", " + OLD_KEY,
                "--idgen.json.large-longs-as-strings=true")) {
            baseUrl = "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");

            assertThat(sendRequest("/orders/" + oldTokens.encode(ID), null))
                    .isEqualTo("{\"id\":\"" + newTokens.encode(ID) + "\",\"plain\":\"" + ID + "\"}");
            assertThat(sendRequest("/orders", "{\"id\":\"" + oldTokens.encode(5) + "\"}"))
                    .isEqualTo("5");
            assertThat(sendRequest(
                            "/sum?plain=1&optionalId=&ids=" + oldTokens.encode(2) + "," + oldTokens.encode(4), null))
                    .isEqualTo("7");
            assertThat(sendRequest(
                            "/sum?plain=1&ids=" + oldTokens.encode(2) + "&ids=" + oldTokens.encode(4) + "&optionalId="
                                    + oldTokens.encode(8),
                            null))
                    .isEqualTo("15");
            for (String path : List.of(
                    "/orders/" + ID,
                    "/orders/" + "A".repeat(22),
                    "/sum?plain=1&ids=2",
                    "/sum?plain=1&optionalId=8&ids=" + oldTokens.encode(2))) {
                assertThat(sendRequest(path, null)).as(path).isEqualTo("status 400");
            }
            assertThat(sendRequest("/orders", "{\"id\":5}")).isEqualTo("status 400");

            // Spring performs this conversion when it builds a link to the handler.
            TypeDescriptor parameter = new TypeDescriptor(
                    new MethodParameter(OrderController.class.getDeclaredMethod("findOrder", long.class), 0));
            assertThat(context.getBean(FormattingConversionService.class)
                            .convert(ID, parameter, TypeDescriptor.valueOf(String.class)))
                    .isEqualTo(newTokens.encode(ID));
        }
    }

    @Test
    void invalidKeyFailsStartupAndMissingKeyFailsFirstUse() {
        runner.withPropertyValues("idgen.opaque.keys=c2hvcnQ=")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("has 5 bytes"));
        runner.run(context -> assertThatThrownBy(() -> context.getBean(OpaqueIds.class))
                .rootCause()
                .hasMessageContaining("there is no default"));
    }

    @Test
    void customJsonMapperBeanUsesTokens() {
        String token = new OpaqueIds(List.of(OLD_KEY)).encode(ID);
        runner.withPropertyValues("idgen.opaque.keys=" + OLD_KEY)
                .withBean(JsonMapper.class, () -> new JsonMapper())
                .run(context -> {
                    assertThat(context.getBean(JsonMapper.class).writeValueAsString(new Order(ID, 1L)))
                            .contains(token);
                });
    }

    @RestController
    static class OpaqueReturnValueController {
        @GetMapping("/new")
        @OpaqueId
        long createId() {
            return ID;
        }
    }

    @Test
    void annotationOnHandlerMethodFailsStartup() {
        runner.withBean(OpaqueReturnValueController.class)
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("createId() has no effect"));
    }

    @RestController
    static class OpaqueRequestBodyController {
        @PostMapping("/ids")
        void acceptIds(@RequestBody @OpaqueId List<Long> ids) {}
    }

    @Test
    void annotationOnRequestBodyFailsStartup() {
        runner.withBean(OpaqueRequestBodyController.class)
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("would be accepted"));
    }

    @Test
    void opaqueParameterWithoutKeyFailsStartup() {
        assertThatThrownBy(
                        () -> SpringApplication.run(OrderController.class, "--spring.main.web-application-type=none"))
                .hasStackTraceContaining("there is no default");
    }

    @Test
    void gsonBeanRejectsOpaqueProperty() {
        runner.withBean(Gson.class, Gson::new).run(context -> {
            assertThat(context.getBean(Gson.class).toJson(List.of(1))).isEqualTo("[1]");
            assertThatThrownBy(() -> context.getBean(Gson.class).toJson(new Order(ID, 1L)))
                    .hasMessageContaining("Gson would expose the plain id");
            assertThatThrownBy(() -> context.getBean(Gson.class).toJson(List.of(new JacksonModulesTest.OpaqueGetter())))
                    .hasMessageContaining("OpaqueGetter.getId");
        });
    }
}
