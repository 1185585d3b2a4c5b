package dev.idgen.spring.json;

import java.util.function.LongPredicate;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.io.NumberOutput;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.UTF8JsonGenerator;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.cfg.MapperBuilderState;
import tools.jackson.databind.json.JsonMapper;

/** Writes selected longs as strings. Unlike a serializer, it also sees the longs of trees and of custom serializers. */
final class Jackson3IdGenerator extends JsonGeneratorDelegate {
    private static final int MAX_LONG_LENGTH = 20;

    private final LongPredicate requiresString;
    private final byte[] digits = new byte[MAX_LONG_LENGTH];

    private Jackson3IdGenerator(JsonGenerator delegate, LongPredicate requiresString) {
        super(delegate, false);
        this.requiresString = requiresString;
    }

    /** Returns a copy that uses this generator and reads longs from strings, or {@code mapper} if it is not for JSON. */
    static Object copyMapper(Object mapper, LongPredicate requiresString) {
        if (!(mapper instanceof JsonMapper jsonMapper)) {
            return mapper;
        }
        JsonMapper.Builder builder = jsonMapper.rebuild();
        for (Class<?> type : new Class<?>[] {long.class, Long.class}) {
            builder.withCoercionConfig(
                    type, config -> config.setCoercion(CoercionInputShape.String, CoercionAction.TryConvert));
        }
        JsonFactory factory = jsonMapper
                .tokenStreamFactory()
                .rebuild()
                .addDecorator((_, generator) -> new Jackson3IdGenerator(generator, requiresString))
                .build();
        return new FactoryReplacingBuilder(builder.saveStateApplyModules(), factory).build();
    }

    @Override
    public JsonGenerator writeNumber(long value) {
        if (!requiresString.test(value)) {
            delegate.writeNumber(value);
        } else if (delegate instanceof UTF8JsonGenerator) {
            // Avoids allocating a string and searching it for characters to escape.
            delegate.writeRawUTF8String(digits, 0, NumberOutput.outputLong(value, digits, 0));
        } else {
            delegate.writeString(Long.toString(value));
        }
        return this;
    }

    @Override
    public JsonGenerator writeArray(long[] values, int offset, int length) {
        writeStartArray(values, length);
        for (int i = offset; i < offset + length; i++) {
            writeNumber(values[i]);
        }
        return writeEndArray();
    }

    /** Jackson's builder has no setter for the factory. */
    private static final class FactoryReplacingBuilder extends JsonMapper.Builder {
        private final JsonFactory factory;

        FactoryReplacingBuilder(MapperBuilderState state, JsonFactory factory) {
            super((StateImpl) state);
            this.factory = factory;
        }

        @Override
        public TokenStreamFactory streamFactory() {
            return factory;
        }
    }
}
