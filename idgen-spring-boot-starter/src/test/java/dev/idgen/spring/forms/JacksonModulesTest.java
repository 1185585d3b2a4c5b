package dev.idgen.spring.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import com.fasterxml.jackson.annotation.JsonIdentityInfo;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.annotation.ObjectIdGenerators;
import dev.idgen.forms.OpaqueIds;
import dev.idgen.hibernate.SnowflakeId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class JacksonModulesTest {
    private static final OpaqueIds OPAQUE_IDS = new OpaqueIds(List.of("AAECAwQFBgcICQoLDA0ODw=="));
    private static final long ID = 53814598558203905L;

    private final JsonMapper mapper = JsonMapper.builder()
            .addModules(new OpaqueIdModule(() -> OPAQUE_IDS), new LargeLongModule(true))
            .build();

    public record Order(@OpaqueId long id, @OpaqueId List<Long> lines, Long total) {}

    public static class Entity {
        @SnowflakeId
        @OpaqueId
        private Long id = ID;

        @SnowflakeId
        public Long oldKey = 7L;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    public static class ArrayProperty {
        @OpaqueId
        public long[] ids = {ID};
    }

    @Test
    void opaquePropertiesRoundTripAsTokens() {
        Order order = new Order(ID, List.of(1L, 2L), 1200L);

        String json = mapper.writeValueAsString(order);

        assertThat(json).contains("\"id\":\"" + OPAQUE_IDS.encode(ID) + '"', OPAQUE_IDS.encode(2), "\"total\":1200");
        assertThat(mapper.readValue(json, Order.class)).isEqualTo(order);
    }

    @Test
    void opaqueIdOverridesSnowflakeIdAndOtherSnowflakeIdsStayStrings() {
        assertThat(mapper.writeValueAsString(new Entity()))
                .contains(OPAQUE_IDS.encode(ID), "\"oldKey\":\"7\"")
                .doesNotContain("" + ID);
        assertThat(mapper.readValue("{\"id\":\"" + OPAQUE_IDS.encode(3) + "\"}", Entity.class)
                        .getId())
                .isEqualTo(3);
    }

    @Test
    void plainIdIsRejected() {
        for (String json : List.of(
                "{\"id\":42}",
                "{\"id\":\"42\"}",
                "{\"id\":{}}",
                "{\"id\":\"" + OPAQUE_IDS.encode(1) + "\",\"lines\":[42]}")) {
            assertThatException()
                    .isThrownBy(() -> mapper.readValue(json, Order.class))
                    .withMessageContaining("is not an id");
        }
    }

    @Test
    void unsupportedPropertyTypeIsRejected() {
        assertThatException()
                .isThrownBy(() -> mapper.writeValueAsString(new ArrayProperty()))
                .withStackTraceContaining("whose type is long[]");
    }

    public record OrderId(@OpaqueId @JsonValue long value) {}

    @Test
    void wrapperTypeRoundTripsAsTokenAndRejectsPlainId() {
        String json = '"' + OPAQUE_IDS.encode(ID) + '"';

        assertThat(mapper.writeValueAsString(new OrderId(ID))).isEqualTo(json);
        assertThat(mapper.readValue(json, OrderId.class)).isEqualTo(new OrderId(ID));
        for (String plainId : List.of("42", "" + ID, "\"42\"")) {
            assertThatException()
                    .isThrownBy(() -> mapper.readValue(plainId, OrderId.class))
                    .withMessageContaining("is not an id");
        }
    }

    public record Containers(
            @OpaqueId Optional<Long> parent,
            @OpaqueId Set<Long> tags,
            @OpaqueId List<Long> lines) {}

    public static class Cart {
        private List<Long> lines = List.of();

        @OpaqueId
        public List<Long> getLines() {
            return lines;
        }

        public void setLines(List<Long> lines) {
            this.lines = lines;
        }
    }

    @Test
    void containersHoldTokensAndNullIsOmitted() {
        String token = OPAQUE_IDS.encode(ID);
        String containersJson = "{\"parent\":\"%s\",\"tags\":[\"%s\"]}".formatted(token, token);
        String cartJson = "{\"lines\":[\"%s\"]}".formatted(token);
        Containers containers = new Containers(Optional.of(ID), Set.of(ID), null);

        assertThat(mapper.writeValueAsString(containers)).isEqualTo(containersJson);
        assertThat(mapper.readValue(containersJson, Containers.class)).isEqualTo(containers);
        Cart cart = mapper.readValue(cartJson, Cart.class);
        assertThat(cart.getLines()).containsExactly(ID);
        assertThat(mapper.writeValueAsString(cart)).isEqualTo(cartJson);
    }

    public static class GenericKeyEntity<K> {
        @OpaqueId
        public K id;
    }

    public static class LongKeyEntity extends GenericKeyEntity<Long> {}

    @Test
    void typeVariableIsResolvedToLong() {
        String json = "{\"id\":\"" + OPAQUE_IDS.encode(ID) + "\"}";

        LongKeyEntity entity = mapper.readValue(json, LongKeyEntity.class);

        assertThat(entity.id).isEqualTo(ID);
        assertThat(mapper.writeValueAsString(entity)).isEqualTo(json);
    }

    @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
    public static class ClassLevelIdentity {
        @OpaqueId
        public Long id = ID;
    }

    public static class OpaqueGetter {
        @OpaqueId
        public long getId() {
            return ID;
        }
    }

    public static class PropertyLevelIdentity {
        @JsonIdentityInfo(generator = ObjectIdGenerators.PropertyGenerator.class, property = "id")
        public List<OpaqueGetter> targets = List.of(new OpaqueGetter());
    }

    @Test
    void objectIdentityOnOpaquePropertyIsRejected() {
        for (Object value : List.of(new ClassLevelIdentity(), new PropertyLevelIdentity())) {
            assertThatException()
                    .isThrownBy(() -> mapper.writeValueAsString(value))
                    .withStackTraceContaining("would expose the plain value");
        }
    }

    @Test
    void onlyLongsOutsideJavaScriptSafeRangeBecomeStrings() {
        assertThat(mapper.writeValueAsString(
                        new long[] {9007199254740991L, 9007199254740992L, -9007199254740991L, Long.MIN_VALUE}))
                .isEqualTo("[9007199254740991,\"9007199254740992\",-9007199254740991,\"-9223372036854775808\"]");
        Random random = new Random(6);
        for (int i = 0; i < 500; i++) {
            long value = random.nextLong() >> random.nextInt(20);
            String expected = Math.abs((double) value) < Math.pow(2, 53) ? "" + value : "\"" + value + '"';

            assertThat(mapper.writeValueAsString(Map.of("n", value))).isEqualTo("{\"n\":" + expected + "}");
        }
    }
}
