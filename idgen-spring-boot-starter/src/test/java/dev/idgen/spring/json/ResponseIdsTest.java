package dev.idgen.spring.json;

import static dev.idgen.spring.json.SurfacesController.ID;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.annotation.JsonValue;
import com.jayway.jsonpath.DocumentContext;
import dev.idgen.JsonId;
import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.spring.fixtures.RunningApplication;
import dev.idgen.spring.forms.OpaqueId;
import dev.idgen.spring.json.SurfacesController.Order;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.http.MediaType;
import org.springframework.http.codec.ServerCodecConfigurer;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.ExchangeStrategies;
import org.springframework.web.reactive.function.client.WebClient;
import tools.jackson.databind.json.JsonMapper;

/** The responses of an application that has no setting for JSON ids. */
@ParameterizedClass
@EnumSource(names = {"SERVLET", "REACTIVE"})
class ResponseIdsTest {
    private static RunningApplication application;

    @Parameter
    WebApplicationType webType;

    public record Token(@OpaqueId @JsonValue long value) {}

    @SuppressWarnings("ArrayRecordComponent") // Only serialized, never compared.
    public record Annotated(
            long count,
            List<Long> counts,
            @JsonId long id,
            @JsonId List<Long> list,
            @JsonId long[] array,
            @JsonId Optional<Long> optional,
            @JsonId OptionalLong primitive,
            @JsonId Map<String, Long> map,
            @SnowflakeId Long key,
            List<Long> totals) {}

    public record Opaque(@OpaqueId long id, Token wrapper) {}

    @RestController
    static class DocumentedController extends SurfacesController {
        @GetMapping("/annotated")
        Annotated getAnnotated() {
            return new Annotated(
                    1,
                    List.of(1L),
                    2,
                    List.of(3L),
                    new long[] {4},
                    Optional.of(5L),
                    OptionalLong.of(9),
                    Map.of("a", 6L),
                    7L,
                    List.of(8L));
        }

        @GetMapping("/opaque/{id}")
        Opaque getOpaque(@PathVariable("id") @OpaqueId long id, @RequestParam("limit") long limit) {
            return new Opaque(id, new Token(id));
        }
    }

    @BeforeParameterizedClassInvocation
    static void startApplication(WebApplicationType webType) {
        application = new RunningApplication(
                webType,
                DocumentedController.class,
                "idgen.opaque.keys=AAECAwQFBgcICQoLDA0ODw==",
                "springdoc.api-docs.enabled=true",
                "spring.web.resources.static-locations=classpath:browser/",
                "spring.jackson.property-naming-strategy=SNAKE_CASE",
                "spring.jackson.mapper.allow-coercion-of-scalars=false");
    }

    @AfterParameterizedClassInvocation
    static void stopApplication() {
        application.close();
    }

    @Test
    void browserGetsExactIdFromEverySurface(@TempDir Path directory) throws Exception {
        Path page = directory.resolve("page.html");
        Process browser = new ProcessBuilder(
                        "chromium",
                        "--headless",
                        "--no-sandbox",
                        "--disable-gpu",
                        "--disable-background-networking",
                        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
                        "--user-data-dir=" + directory.resolve("profile"),
                        "--virtual-time-budget=60000",
                        "--dump-dom",
                        getUri("/ids.html").toString())
                .redirectOutput(page.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(browser.waitFor(2, TimeUnit.MINUTES)).isTrue();
        } finally {
            browser.destroyForcibly();
        }

        String surfaces = "dto record projection list array boxed map optional atomic reference"
                + " bare entity flux failure route events put";
        for (String surface : surfaces.split(" ")) {
            assertThat(Files.readString(page)).contains(surface + "=" + ID + ";");
        }
    }

    @Test
    void onlyPossibleIdsBecomeStrings() {
        assertThat(application.get("/numbers").body())
                .isEqualTo("[7,9223372036854775807,8000000000000000001,\"9000000000000000001\",\"" + ID + "\"]");
    }

    @Test
    void mapperSettingsAndViewsStillApply() {
        assertThat(application.get("/entity").body()).isEqualTo("{\"customer_id\":\"" + ID + "\"}");
        assertThat(application.get("/view").body()).isEqualTo("{\"id\":\"" + ID + "\"}");
    }

    @Test
    void mapperBeanStillWritesNumbers() {
        JsonMapper mapper = application.context.getBean(JsonMapper.class);

        assertThat(mapper.readValue(mapper.writeValueAsString(ID), Object.class))
                .isEqualTo(ID);
    }

    @Test
    void webClientWithServerCodecsStillSendsNumbers() {
        ServerCodecConfigurer serverCodecs = application
                .context
                .getBeanProvider(ServerCodecConfigurer.class)
                .getIfAvailable(ServerCodecConfigurer::create);
        ExchangeStrategies strategies = ExchangeStrategies.empty()
                .codecs(codecs -> {
                    serverCodecs.getWriters().forEach(codecs.customCodecs()::register);
                    serverCodecs.getReaders().forEach(codecs.customCodecs()::register);
                })
                .build();

        String body = WebClient.builder()
                .exchangeStrategies(strategies)
                .build()
                .put()
                .uri(getUri("/echo"))
                .contentType(MediaType.APPLICATION_JSON)
                .bodyValue(new Order(ID))
                .retrieve()
                .bodyToMono(String.class)
                .block();

        assertThat(body).endsWith(":" + ID + "}");
    }

    @Test
    void jsonIdIsAlwaysString() {
        assertThat(application.get("/annotated").body().replace('"', '\''))
                .isEqualTo("{'count':1,'counts':[1],'id':'2','list':['3'],'array':['4'],'optional':'5',"
                        + "'primitive':'9','map':{'a':'6'},'key':'7','totals':[8]}");
    }

    @Test
    void openApiDeclaresStringsForAnnotatedIdsOnly() {
        DocumentContext document = application.getJson("/v3/api-docs");
        String annotated = "$.components.schemas.Annotated.properties.";
        String opaque = "$.components.schemas.Opaque.properties.";
        String parameters = "$.paths['/opaque/{id}'].get.parameters";

        for (String path : List.of(
                annotated + "id",
                annotated + "list.items",
                annotated + "array.items",
                annotated + "optional",
                annotated + "map.additionalProperties",
                annotated + "key",
                opaque + "id",
                opaque + "wrapper",
                parameters + "[0].schema")) {
            assertThat(document.<Object>read(path)).as(path).isEqualTo(Map.of("type", "string"));
        }
        for (String path : List.of(
                annotated + "count",
                annotated + "counts.items",
                annotated + "totals.items",
                parameters + "[1].schema")) {
            assertThat(document.<Object>read(path)).as(path).isEqualTo(Map.of("type", "integer", "format", "int64"));
        }
    }

    private static URI getUri(String path) {
        return application.newRequest(path).build().uri();
    }
}
