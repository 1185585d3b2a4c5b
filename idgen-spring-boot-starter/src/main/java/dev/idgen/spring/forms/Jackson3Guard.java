package dev.idgen.spring.forms;

import static dev.idgen.spring.forms.RejectingValueFilter.newUnsupportedMapperException;

import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;

/** Makes a Jackson 3 mapper without {@link OpaqueIdModule} fail instead of writing or accepting the plain id. */
final class Jackson3Guard {
    private Jackson3Guard() {}

    /** Fails while Jackson introspects the type, because {@code @JsonIdentityInfo} writes an id without its serializer. */
    public static final class RejectingSerializer extends ValueSerializer<Object> {
        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            throw newUnsupportedMapperException(property == null ? null : property.getName());
        }

        @Override
        public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
            throw newUnsupportedMapperException(null);
        }
    }

    public static final class RejectingDeserializer extends ValueDeserializer<Object> {
        @Override
        public ValueDeserializer<?> createContextual(DeserializationContext context, @Nullable BeanProperty property) {
            throw newUnsupportedMapperException(property == null ? null : property.getName());
        }

        @Override
        public Object deserialize(JsonParser parser, DeserializationContext context) {
            throw newUnsupportedMapperException(null);
        }
    }
}
