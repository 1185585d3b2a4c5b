package dev.idgen.spring.json;

import com.google.gson.Gson;
import com.google.gson.TypeAdapter;
import com.google.gson.TypeAdapterFactory;
import com.google.gson.reflect.TypeToken;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonWriter;
import java.io.IOException;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Makes Gson write selected longs as strings. */
record GsonIdAdapterFactory(LongPredicate requiresString) implements TypeAdapterFactory {
    static Object copyMapper(Object gson, LongPredicate requiresString) {
        return ((Gson) gson)
                .newBuilder()
                .registerTypeAdapterFactory(new GsonIdAdapterFactory(requiresString))
                .create();
    }

    @Override
    public <T> @Nullable TypeAdapter<T> create(Gson gson, TypeToken<T> type) {
        if (type.getRawType() != long.class && type.getRawType() != Long.class) {
            return null;
        }
        TypeAdapter<T> delegate = gson.getDelegateAdapter(this, type);
        return new TypeAdapter<>() {
            @Override
            public void write(JsonWriter writer, T value) throws IOException {
                if (value instanceof Long number && requiresString.test(number)) {
                    writer.value(number.toString());
                } else {
                    delegate.write(writer, value);
                }
            }

            @Override
            public T read(JsonReader reader) throws IOException {
                return delegate.read(reader);
            }
        };
    }
}
