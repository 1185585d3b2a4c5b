package dev.idgen.spring.forms;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.forms.OpaqueIds;
import java.util.Collection;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.MapperConfig;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedMethod;
import tools.jackson.databind.introspect.NopAnnotationIntrospector;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.StdScalarSerializer;

/** Writes and reads {@link OpaqueId} properties as tokens. It overrides each annotation of {@link RequiresOpaqueIdModule}. */
final class OpaqueIdModule extends SimpleModule {
    private static final long serialVersionUID = 1;
    private static final JsonInclude.Value INCLUDE_NON_NULL =
            JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.USE_DEFAULTS);

    private final transient Supplier<OpaqueIds> opaqueIds;

    OpaqueIdModule(Supplier<OpaqueIds> opaqueIds) {
        super("idgen-opaque-ids");
        this.opaqueIds = opaqueIds;
        setSerializerModifier(new ObjectIdentityGuard());
        setDeserializerModifier(new WrapperDeserializerModifier(opaqueIds));
    }

    @Override
    public void setupModule(SetupContext context) {
        super.setupModule(context);
        context.insertAnnotationIntrospector(new OpaqueIdIntrospector());
    }

    private static JavaType getValueType(Annotated member) {
        return member instanceof AnnotatedMethod setter && setter.getParameterCount() == 1
                ? setter.getParameterType(0)
                : member.getType();
    }

    /** Distinguishes a container of ids from a single id, and rejects the types that would expose plain ids. */
    private static boolean isContainer(Annotated member) {
        Class<?> type = getValueType(member).getRawClass();
        if (type == long.class || type == Long.class) {
            return false;
        }
        if (Collection.class.isAssignableFrom(type) || type == Optional.class) {
            return true;
        }
        throw new InvalidConfigurationException(
                "@OpaqueId is on " + member + ", whose type is " + type.getSimpleName() + ".",
                "Change the type to long, Long, or a collection or Optional of Long.");
    }

    private final class OpaqueIdIntrospector extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public @Nullable Object findSerializer(MapperConfig<?> config, Annotated member) {
            if (!member.hasAnnotation(OpaqueId.class)) {
                return null;
            }
            return isContainer(member) ? new DefaultContainerSerializer(getValueType(member)) : new TokenSerializer();
        }

        @Override
        public @Nullable Object findContentSerializer(MapperConfig<?> config, Annotated member) {
            return member.hasAnnotation(OpaqueId.class) && isContainer(member) ? new TokenSerializer() : null;
        }

        @Override
        public @Nullable Object findDeserializer(MapperConfig<?> config, Annotated member) {
            if (!member.hasAnnotation(OpaqueId.class)) {
                return null;
            }
            return isContainer(member)
                    ? new DefaultContainerDeserializer(getValueType(member))
                    : new TokenDeserializer();
        }

        @Override
        public @Nullable Object findContentDeserializer(MapperConfig<?> config, Annotated member) {
            return member.hasAnnotation(OpaqueId.class) && isContainer(member) ? new TokenDeserializer() : null;
        }

        @Override
        public JsonInclude.Value findPropertyInclusion(MapperConfig<?> config, Annotated member) {
            return member.hasAnnotation(OpaqueId.class) ? INCLUDE_NON_NULL : JsonInclude.Value.empty();
        }
    }

    private final class TokenSerializer extends StdScalarSerializer<Long> {
        TokenSerializer() {
            super(Long.class);
        }

        @Override
        public void serialize(Long id, JsonGenerator generator, SerializationContext context) {
            generator.writeString(opaqueIds.get().encode(id));
        }
    }

    private final class TokenDeserializer extends ValueDeserializer<Long> {
        @Override
        public Long deserialize(JsonParser parser, DeserializationContext context) {
            String token = parser.getValueAsString("");
            try {
                return opaqueIds.get().decode(token);
            } catch (IllegalArgumentException e) {
                throw context.weirdStringException(token, Long.class, e.getMessage());
            }
        }
    }

    /** Resolves to Jackson's serializer for the container. Returning no serializer would select the rejecting one. */
    private static final class DefaultContainerSerializer extends ValueSerializer<Object> {
        private final JavaType type;

        DefaultContainerSerializer(JavaType type) {
            this.type = type;
        }

        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            return context.findPrimaryPropertySerializer(type, property);
        }

        @Override
        public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
            throw new IllegalStateException("The serializer for " + type + " was not contextualized.");
        }
    }

    /** Resolves to Jackson's deserializer for the container. Returning no deserializer would select the rejecting one. */
    private static final class DefaultContainerDeserializer extends ValueDeserializer<Object> {
        private final JavaType type;

        DefaultContainerDeserializer(JavaType type) {
            this.type = type;
        }

        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            return context.findContextualValueDeserializer(property == null ? type : property.getType(), property);
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            throw new IllegalStateException("The deserializer for " + type + " was not contextualized.");
        }
    }
}
