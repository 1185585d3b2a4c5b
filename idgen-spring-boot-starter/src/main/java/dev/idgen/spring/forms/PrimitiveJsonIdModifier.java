package dev.idgen.spring.forms;

import dev.idgen.JsonId;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.LongStream;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.SerializationConfig;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.ValueSerializerModifier;

/** Applies {@link JsonId} to {@code long[]} and {@link OptionalLong}, whose serializers ignore the string shape. */
final class PrimitiveJsonIdModifier extends ValueSerializerModifier {
    private static final long serialVersionUID = 1;

    @Override
    public List<BeanPropertyWriter> changeProperties(
            SerializationConfig config, BeanDescription.Supplier bean, List<BeanPropertyWriter> properties) {
        for (BeanPropertyWriter property : properties) {
            Class<?> type = property.getType().getRawClass();
            if ((type == long[].class || type == OptionalLong.class)
                    && property.getAnnotation(JsonId.class) != null
                    && !property.hasSerializer()) {
                property.assignSerializer(new StringIdSerializer());
            }
        }
        return properties;
    }

    private static final class StringIdSerializer extends ValueSerializer<Object> {
        @Override
        public boolean isEmpty(SerializationContext context, Object value) {
            return value instanceof long[] ids ? ids.length == 0 : ((OptionalLong) value).isEmpty();
        }

        @Override
        public void serialize(Object value, JsonGenerator generator, SerializationContext context) {
            if (value instanceof long[] ids) {
                generator.writeArray(LongStream.of(ids).mapToObj(Long::toString).toArray(String[]::new), 0, ids.length);
            } else {
                ((OptionalLong) value)
                        .ifPresentOrElse(id -> generator.writeString(Long.toString(id)), generator::writeNull);
            }
        }
    }
}
