package dev.idgen.spring.json;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import java.io.IOException;
import java.util.function.LongPredicate;

/** The counterpart of {@link Jackson3IdGenerator} for Jackson 2. */
final class Jackson2IdGenerator extends JsonGeneratorDelegate {
    private final LongPredicate requiresString;

    private Jackson2IdGenerator(JsonGenerator delegate, LongPredicate requiresString) {
        super(delegate, false);
        this.requiresString = requiresString;
    }

    static Object copyMapper(Object mapper, LongPredicate requiresString) {
        ObjectMapper original = (ObjectMapper) mapper;
        if (!JsonFactory.FORMAT_NAME_JSON.equals(original.getFactory().getFormatName())) {
            return mapper;
        }
        JsonFactory factory = original.getFactory()
                .rebuild()
                .addDecorator((_, generator) -> new Jackson2IdGenerator(generator, requiresString))
                .build();
        ObjectMapper copy = new MapperCopy(original, factory);
        copy.coercionConfigFor(long.class).setCoercion(CoercionInputShape.String, CoercionAction.TryConvert);
        copy.coercionConfigFor(Long.class).setCoercion(CoercionInputShape.String, CoercionAction.TryConvert);
        return copy;
    }

    @Override
    public void writeNumber(long value) throws IOException {
        if (requiresString.test(value)) {
            delegate.writeString(Long.toString(value));
        } else {
            delegate.writeNumber(value);
        }
    }

    @Override
    public void writeArray(long[] values, int offset, int length) throws IOException {
        writeStartArray(values, length);
        for (int i = offset; i < offset + length; i++) {
            writeNumber(values[i]);
        }
        writeEndArray();
    }

    /** {@code ObjectMapper.copyWith} rejects subclasses, but the protected copy constructor accepts them. */
    private static final class MapperCopy extends ObjectMapper {
        private static final long serialVersionUID = 1;

        MapperCopy(ObjectMapper original, JsonFactory factory) {
            super(original, factory);
        }
    }
}
