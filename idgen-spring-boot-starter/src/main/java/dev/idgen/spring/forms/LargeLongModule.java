package dev.idgen.spring.forms;

import com.fasterxml.jackson.annotation.JsonFormat;
import dev.idgen.forms.JavaScriptIds;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.module.SimpleModule;
import tools.jackson.databind.ser.std.StdScalarSerializer;
import tools.jackson.databind.ser.std.ToStringSerializer;

/** Implements {@code idgen.json.large-longs-as-strings=true} in mapper beans: every large long is a string. */
final class LargeLongModule extends SimpleModule {
    private static final long serialVersionUID = 1;

    LargeLongModule(boolean enabled) {
        super("idgen-large-longs");
        setSerializerModifier(new PrimitiveJsonIdModifier());
        if (enabled) {
            addSerializer(Long.class, new LongSerializer());
            addSerializer(long.class, new LongSerializer());
            addSerializer(long[].class, new LongArraySerializer());
        }
    }

    private static void writeLong(long value, JsonGenerator generator) {
        if (JavaScriptIds.exceedsSafeRange(value)) {
            generator.writeString(Long.toString(value));
        } else {
            generator.writeNumber(value);
        }
    }

    private static final class LongSerializer extends StdScalarSerializer<Long> {
        LongSerializer() {
            super(Long.class);
        }

        @Override
        public void serialize(Long value, JsonGenerator generator, SerializationContext context) {
            writeLong(value, generator);
        }

        /** A property with the string shape, such as a {@code @SnowflakeId}, is a string for every value. */
        @Override
        public ValueSerializer<?> createContextual(SerializationContext context, @Nullable BeanProperty property) {
            JsonFormat.Value format = findFormatOverrides(context, property, Long.class);
            return format != null && format.getShape() == JsonFormat.Shape.STRING ? ToStringSerializer.instance : this;
        }
    }

    private static final class LongArraySerializer extends StdScalarSerializer<long[]> {
        LongArraySerializer() {
            super(long[].class);
        }

        @Override
        public boolean isEmpty(SerializationContext context, long[] values) {
            return values.length == 0;
        }

        @Override
        public void serialize(long[] values, JsonGenerator generator, SerializationContext context) {
            generator.writeStartArray();
            for (long value : values) {
                writeLong(value, generator);
            }
            generator.writeEndArray();
        }
    }
}
