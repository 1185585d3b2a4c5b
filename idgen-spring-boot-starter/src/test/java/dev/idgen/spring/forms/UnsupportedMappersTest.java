package dev.idgen.spring.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonIdentityReference;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.annotation.JsonSerialize;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.idgen.hibernate.SnowflakeId;
import java.util.List;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.json.JsonMapper;

/** A mapper that cannot encrypt ids must fail, and never write or accept a plain id. */
class UnsupportedMappersTest {
    private static final long ID = 53814598558203905L;
    private static final ApplicationContextRunner RUNNER = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(IdFormsAutoConfiguration.class))
            .withPropertyValues("idgen.opaque.keys=AAECAwQFBgcICQoLDA0ODw==");

    interface JsonWriter {
        String write(Object value) throws Exception;
    }

    interface JsonReader {
        Object read(String json, Class<?> type) throws Exception;
    }

    record Mapper(JsonWriter writer, JsonReader reader) {}

    public record SingleId(@OpaqueId long id) {}

    public record IdList(@OpaqueId List<Long> id) {}

    public record OwnInclusion(
            @OpaqueId @JsonInclude(JsonInclude.Include.NON_NULL)
            Long id) {}

    public record OwnSerializer(
            @OpaqueId @JsonSerialize(using = ToStringSerializer.class)
            Long id) {}

    public record ValueWrapper(@OpaqueId @JsonValue long id) {}

    public record Wrapper(List<SingleId> values) {}

    public static class OpaqueGetter {
        private Long id = ID;

        @OpaqueId
        @SnowflakeId
        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    @JsonIdentityReference(alwaysAsId = true)
    public static class IdentityReference {
        @OpaqueId
        public Long id = ID;
    }

    public record AllGuardsOverridden(
            @OpaqueId
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @JsonSerialize(using = ToStringSerializer.class)
            @JsonDeserialize(as = Long.class)
            Long id) {}

    public static class Entity {
        @SnowflakeId
        public Long id = ID;
    }

    static Stream<Named<Mapper>> createMappers() {
        ObjectMapper jackson2 = new ObjectMapper();
        ObjectMapper jackson2Bean = createJackson2Bean();
        JsonMapper jackson3 = new JsonMapper();
        return Stream.of(
                Named.of("Jackson 2", new Mapper(jackson2::writeValueAsString, jackson2::readValue)),
                Named.of("Jackson 2 bean", new Mapper(jackson2Bean::writeValueAsString, jackson2Bean::readValue)),
                Named.of("Jackson 3", new Mapper(jackson3::writeValueAsString, jackson3::readValue)));
    }

    private static ObjectMapper createJackson2Bean() {
        ObjectMapper mapper = new ObjectMapper();
        RUNNER.withBean(ObjectMapper.class, () -> mapper)
                .run(context -> assertThat(context).getBean(ObjectMapper.class).isSameAs(mapper));
        return mapper;
    }

    /** Calls twice, because Jackson caches serializers, and a failed call must not leave a usable one. */
    private static void assertRejected(Object description, ThrowingCallable call) {
        for (int attempt = 0; attempt < 2; attempt++) {
            assertThatException()
                    .as("%s", description)
                    .isThrownBy(call)
                    .withStackTraceContaining("only a Jackson 3 JsonMapper bean can encrypt ids");
        }
    }

    @ParameterizedTest
    @MethodSource("createMappers")
    void writingFails(Mapper mapper) {
        for (Object value : List.of(
                new SingleId(ID),
                new IdList(List.of(ID)),
                new OwnInclusion(ID),
                new OwnSerializer(ID),
                new ValueWrapper(ID),
                new Wrapper(List.of(new SingleId(ID))),
                new OpaqueGetter(),
                new IdentityReference())) {
            assertRejected(value, () -> mapper.writer().write(value));
        }
    }

    @ParameterizedTest
    @MethodSource("createMappers")
    void readingPlainIdFails(Mapper mapper) {
        for (Class<?> type : List.of(SingleId.class, OwnInclusion.class, OpaqueGetter.class, IdentityReference.class)) {
            assertRejected(type, () -> mapper.reader().read("{\"id\":42}", type));
        }
        assertRejected(IdList.class, () -> mapper.reader().read("{\"id\":[42]}", IdList.class));
        assertRejected(Wrapper.class, () -> mapper.reader().read("{\"values\":[{\"id\":42}]}", Wrapper.class));
    }

    @ParameterizedTest
    @MethodSource("createMappers")
    void snowflakeIdIsStillWrittenAsString(Mapper mapper) throws Exception {
        assertThat(mapper.writer().write(new Entity())).isEqualTo("{\"id\":\"" + ID + "\"}");
    }

    @Test
    void jackson2BeanFailsRegardlessOfOtherAnnotations() {
        ObjectMapper mapper = createJackson2Bean();

        assertRejected("write", () -> mapper.writeValueAsString(new AllGuardsOverridden(ID)));
        assertRejected("read", () -> mapper.readValue("{\"id\":42}", AllGuardsOverridden.class));
        assertRejected("read wrapper", () -> mapper.readValue("42", ValueWrapper.class));
    }
}
