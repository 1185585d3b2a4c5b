package dev.idgen.spring.forms;

import static dev.idgen.spring.forms.RejectingValueFilter.newUnsupportedMapperException;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.BeanProperty;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.deser.BeanDeserializerBuilder;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.ContextualDeserializer;
import com.fasterxml.jackson.databind.introspect.Annotated;
import com.fasterxml.jackson.databind.introspect.NopAnnotationIntrospector;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.ContextualSerializer;
import org.jspecify.annotations.Nullable;

/**
 * Makes Jackson 2 fail on an {@link OpaqueId} property instead of writing or accepting the plain id. Every mapper finds
 * the serializer and deserializer through {@link RequiresOpaqueIdModule}. A mapper bean also gets this module, which takes
 * precedence over the property's other annotations.
 */
final class Jackson2Guard extends SimpleModule {
    private static final long serialVersionUID = 1;

    private Jackson2Guard() {
        super("idgen-opaque-id-guard");
    }

    /** Takes an {@code Object}, so that the calling class loads without Jackson 2. */
    static Object installIn(Object mapper) {
        return ((ObjectMapper) mapper).registerModule(new Jackson2Guard());
    }

    @Override
    public void setupModule(SetupContext context) {
        context.insertAnnotationIntrospector(new RejectingIntrospector());
        context.addBeanDeserializerModifier(new RejectingWrapperModifier());
    }

    /** Jackson passes a JSON number straight to a constructor that takes one {@code long}, without a deserializer. */
    private static final class RejectingWrapperModifier extends BeanDeserializerModifier {
        private static final long serialVersionUID = 1;

        @Override
        public BeanDeserializerBuilder updateBuilder(
                DeserializationConfig config, BeanDescription bean, BeanDeserializerBuilder builder) {
            if (builder.getValueInstantiator().canCreateFromLong() && OpaqueMembers.isIdWrapper(bean.getBeanClass())) {
                throw newUnsupportedMapperException(null);
            }
            return builder;
        }
    }

    private static final class RejectingIntrospector extends NopAnnotationIntrospector {
        private static final long serialVersionUID = 1;

        @Override
        public @Nullable Object findSerializer(Annotated member) {
            return member.hasAnnotation(OpaqueId.class) ? new RejectingSerializer() : null;
        }

        @Override
        public @Nullable Object findDeserializer(Annotated member) {
            return member.hasAnnotation(OpaqueId.class) ? new RejectingDeserializer() : null;
        }
    }

    /** Fails while Jackson introspects the type, because {@code @JsonIdentityInfo} writes an id without its serializer. */
    public static final class RejectingSerializer extends JsonSerializer<Object> implements ContextualSerializer {
        @Override
        public JsonSerializer<?> createContextual(SerializerProvider context, @Nullable BeanProperty property) {
            throw newUnsupportedMapperException(property == null ? null : property.getName());
        }

        @Override
        public void serialize(Object value, JsonGenerator generator, SerializerProvider context) {
            throw newUnsupportedMapperException(null);
        }
    }

    public static final class RejectingDeserializer extends JsonDeserializer<Object> implements ContextualDeserializer {
        @Override
        public JsonDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            throw newUnsupportedMapperException(property == null ? null : property.getName());
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            throw newUnsupportedMapperException(null);
        }
    }
}
