package dev.idgen.spring.json;

import static dev.idgen.spring.json.SurfacesController.ID;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.forms.OpaqueIds;
import dev.idgen.spring.forms.IdFormsAutoConfiguration;
import dev.idgen.spring.forms.OpaqueId;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.http.converter.HttpMessageConverter;
import org.springframework.http.converter.json.GsonHttpMessageConverter;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.http.converter.json.JsonbHttpMessageConverter;
import org.springframework.mock.http.MockHttpInputMessage;
import org.springframework.mock.http.MockHttpOutputMessage;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerAdapter;
import tools.jackson.core.JsonGenerator;

/** Converters that the application created itself, and shares with its HTTP clients. */
@SuppressWarnings("removal")
class ServerCodecsTest {
    private static final String KEYS = "idgen.opaque.keys=AAECAwQFBgcICQoLDA0ODw==";

    @SuppressWarnings("ArrayRecordComponent") // Only serialized, never compared.
    public record Values(long[] ids, String text) {}

    public record OrderId(@OpaqueId @JsonValue long value) {}

    public record Order(List<OrderId> lines) {}

    @RestController
    static class OpaqueController {
        @GetMapping("/orders")
        List<Order> getOrders() {
            return List.of();
        }
    }

    static Stream<HttpMessageConverter<Object>> createConverters() {
        return Stream.of(
                new JacksonJsonHttpMessageConverter(),
                createJackson2Converter(),
                new GsonHttpMessageConverter(),
                new JsonbHttpMessageConverter());
    }

    private static HttpMessageConverter<Object> createJackson2Converter() {
        return new org.springframework.http.converter.json.MappingJackson2HttpMessageConverter();
    }

    private static ApplicationContextRunner createRunner(HttpMessageConverter<?>... converters) {
        Supplier<RequestMappingHandlerAdapter> adapterSupplier = () -> {
            RequestMappingHandlerAdapter adapter = new RequestMappingHandlerAdapter();
            adapter.setMessageConverters(List.of(converters));
            return adapter;
        };
        return new ApplicationContextRunner()
                .withConfiguration(
                        AutoConfigurations.of(IdFormsAutoConfiguration.class, JsonIdsAutoConfiguration.class))
                .withBean(RequestMappingHandlerAdapter.class, adapterSupplier);
    }

    @SuppressWarnings("unchecked")
    private static HttpMessageConverter<Object> getServerConverter(ApplicationContext context) {
        return (HttpMessageConverter<Object>) context.getBean(RequestMappingHandlerAdapter.class)
                .getMessageConverters()
                .getFirst();
    }

    private static String writeJson(HttpMessageConverter<Object> converter, Object value) throws IOException {
        MockHttpOutputMessage message = new MockHttpOutputMessage();
        converter.write(value, MediaType.APPLICATION_JSON, message);
        return message.getBodyAsString().replace('"', '\'');
    }

    private static void assertResponse(ApplicationContextRunner runner, Object value, String expected) {
        runner.run(context ->
                assertThat(writeJson(getServerConverter(context), value)).isEqualTo(expected));
    }

    @ParameterizedTest
    @MethodSource("createConverters")
    void settingSelectsStringsInResponsesAndSharedConverterIsUnchanged(HttpMessageConverter<Object> shared)
            throws IOException {
        Values values = new Values(new long[] {7, ID, Long.MAX_VALUE}, "$1 " + ID);
        String template = "{'ids':[7,%s,%s],'text':'$1 " + ID + "'}";
        String numbers = template.formatted(ID, Long.MAX_VALUE);
        ApplicationContextRunner runner = createRunner(shared);

        assertResponse(runner, values, template.formatted("'" + ID + "'", Long.MAX_VALUE));
        assertResponse(
                runner.withPropertyValues("idgen.json.large-longs-as-strings=true"),
                values,
                template.formatted("'" + ID + "'", "'" + Long.MAX_VALUE + "'"));
        assertResponse(runner.withPropertyValues("idgen.json.large-longs-as-strings=false"), values, numbers);
        assertResponse(runner.withPropertyValues("idgen.enabled=false"), values, numbers);
        assertThat(writeJson(shared, values)).isEqualTo(numbers);
    }

    @Test
    void converterKeepsItsStateAndOverrides() {
        JacksonJsonHttpMessageConverter prefixed = new JacksonJsonHttpMessageConverter();
        prefixed.setJsonPrefix("prefix");
        JacksonJsonHttpMessageConverter subclass = new JacksonJsonHttpMessageConverter() {
            @Override
            protected void writeSuffix(JsonGenerator generator, Object value) {
                generator.writeRaw("suffix");
            }
        };

        assertResponse(createRunner(prefixed), ID, "prefix'" + ID + "'");
        assertResponse(createRunner(subclass), ID, "'" + ID + "'suffix");
    }

    @Test
    void layoutComesFromSettingsAndFromGeneratorBeans() {
        long id = IdLayout.TWITTER.lastIdAt(Instant.now());
        ApplicationContextRunner runner = createRunner(new JacksonJsonHttpMessageConverter());
        Supplier<IdGenerator> generator = () -> SnowflakeGenerator.builder()
                .layout(IdLayout.TWITTER)
                .workerId(901)
                .build();

        assertResponse(runner, id, "" + id);
        assertResponse(runner.withPropertyValues("idgen.layout.preset=twitter"), id, "'" + id + "'");
        assertResponse(runner.withBean(IdGenerator.class, generator), id, "'" + id + "'");
    }

    @Test
    void jacksonMappersThatAreNotBeansRejectPlainId() {
        for (HttpMessageConverter<?> converter :
                List.of(new JacksonJsonHttpMessageConverter(), createJackson2Converter())) {
            createRunner(converter)
                    .withPropertyValues(KEYS)
                    .run(context -> assertThatException()
                            .isThrownBy(() -> getServerConverter(context)
                                    .read(OrderId.class, new MockHttpInputMessage(new byte[] {'4', '2'})))
                            .withStackTraceContaining(
                                    converter instanceof JacksonJsonHttpMessageConverter
                                            ? "is not an id"
                                            : "Jackson 2 is not supported"));
        }
    }

    @Test
    void plainObjectMapperBeanUsesTokens() {
        createRunner(new JacksonJsonHttpMessageConverter())
                .withPropertyValues(KEYS)
                .withBean(tools.jackson.databind.ObjectMapper.class, tools.jackson.databind.ObjectMapper::new)
                .run(context -> {
                    var mapper = context.getBean(tools.jackson.databind.ObjectMapper.class);
                    assertThat(mapper.writeValueAsString(new OrderId(ID)))
                            .contains(context.getBean(OpaqueIds.class).encode(ID));
                    assertThatException()
                            .isThrownBy(() -> mapper.readValue("42", OrderId.class))
                            .withMessageContaining("is not an id");
                });
    }

    @Test
    void jsonbAndForeignGsonFailStartupIfTheyCanServeOpaqueIds() {
        for (HttpMessageConverter<?> converter :
                List.of(new GsonHttpMessageConverter(), new JsonbHttpMessageConverter())) {
            ApplicationContextRunner runner = createRunner(converter);
            for (ApplicationContextRunner opaque :
                    List.of(runner.withPropertyValues(KEYS), runner.withBean(OpaqueController.class))) {
                opaque.run(context -> assertThat(context).getFailure().hasMessageContaining("ignores @OpaqueId"));
            }
            createRunner(new JacksonJsonHttpMessageConverter(), converter)
                    .withPropertyValues(KEYS)
                    .run(context -> assertThat(context).hasNotFailed());
        }
    }
}
