package dev.idgen.spring.json;

import dev.idgen.spring.internal.HttpMapperCustomizer;
import dev.idgen.spring.internal.MapperLibrary;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.http.codec.DecoderHttpMessageReader;
import org.springframework.http.codec.EncoderHttpMessageWriter;
import org.springframework.http.codec.ServerSentEventHttpMessageWriter;
import org.springframework.http.codec.json.JacksonJsonDecoder;
import org.springframework.http.codec.json.JacksonJsonEncoder;
import org.springframework.http.converter.json.JacksonJsonHttpMessageConverter;
import org.springframework.objenesis.SpringObjenesis;
import org.springframework.util.MimeType;
import org.springframework.util.ReflectionUtils;

/**
 * Copies a <em>codec</em> (a message converter, reader, writer, encoder or decoder) with customized mappers. The original
 * does not change, because HTTP clients may share it.
 *
 * <p>The copy has the class and the fields of the original. A wrapper would not do: response advice, such as the one for
 * {@code @JsonView}, selects converters by class, and subclasses override how the mapper is used.
 */
final class CodecCopier {
    static final String JACKSON_3_CONVERTER = "org.springframework.http.converter.json.JacksonJsonHttpMessageConverter";
    static final String GSON_OR_JSON_B_CONVERTER =
            "org.springframework.http.converter.json.AbstractJsonHttpMessageConverter";
    static final List<String> CODEC_CLASSES = List.of(
            "org.springframework.http.converter.AbstractJacksonHttpMessageConverter",
            GSON_OR_JSON_B_CONVERTER,
            "org.springframework.http.converter.json.AbstractJackson2HttpMessageConverter",
            "org.springframework.http.codec.JacksonCodecSupport",
            "org.springframework.http.codec.json.Jackson2CodecSupport",
            "org.springframework.http.codec.json.GsonEncoder",
            "org.springframework.http.codec.json.GsonDecoder",
            "org.springframework.http.codec.EncoderHttpMessageWriter",
            "org.springframework.http.codec.DecoderHttpMessageReader",
            "org.springframework.http.codec.ServerSentEventHttpMessageWriter");

    private final List<HttpMapperCustomizer> customizers;
    /** Maps each visited object, and each copy, to its replacement, so that nothing is customized twice. */
    private final IdentityHashMap<Object, Object> replacements = new IdentityHashMap<>();

    private final Set<Object> codecsInProgress = Collections.newSetFromMap(new IdentityHashMap<>());

    CodecCopier(List<HttpMapperCustomizer> customizers) {
        this.customizers = customizers;
    }

    /** Returns the replacement of a codec or a mapper, or {@code original} if it needs none. */
    @SuppressWarnings("unchecked") // A codec keeps its class, and a mapper the type of the field that holds it.
    <T> T replace(T original) {
        Object replacement = replacements.get(original);
        if (replacement == null) {
            replacement = createReplacement(original);
            replacements.put(original, replacement);
            replacements.put(replacement, replacement);
        }
        return (T) replacement;
    }

    private Object createReplacement(Object original) {
        MapperLibrary library = MapperLibrary.findLibrary(original);
        if (library != null) {
            Object mapper = original;
            for (HttpMapperCustomizer customizer : customizers) {
                mapper = customizer.customizeMapper(library, mapper);
            }
            return mapper;
        }
        boolean isCodec = CODEC_CLASSES.stream().anyMatch(name -> MapperLibrary.isSubtype(original.getClass(), name));
        return isCodec && codecsInProgress.add(original) ? copyCodec(original) : original;
    }

    @SuppressWarnings("ReferenceEquality")
    private Object copyCodec(Object codec) {
        Map<Field, @Nullable Object> values = new LinkedHashMap<>();
        ReflectionUtils.doWithFields(
                codec.getClass(),
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    values.put(field, replaceFieldValue(field, field.get(codec)));
                },
                field -> !Modifier.isStatic(field.getModifiers()));
        if (values.entrySet().stream()
                .allMatch(entry -> entry.getKey().getType().isPrimitive()
                        || entry.getValue() == ReflectionUtils.getField(entry.getKey(), codec))) {
            return codec;
        }
        Object constructed = constructDefaultCodec(codec);
        Object copy = constructed != null ? constructed : new SpringObjenesis().newInstance(codec.getClass());
        values.forEach((field, value) -> {
            if (constructed == null || !Modifier.isFinal(field.getModifiers())) {
                ReflectionUtils.setField(field, copy, value);
            }
        });
        return copy;
    }

    private @Nullable Object replaceFieldValue(Field field, @Nullable Object value) {
        if (value instanceof Map<?, ?> mappersByClass && field.getName().endsWith("apperRegistrations")) {
            return mapValues(
                    mappersByClass, mappersByMediaType -> mapValues((Map<?, ?>) mappersByMediaType, this::replace));
        }
        return value == null ? null : replace(value);
    }

    private static Map<Object, Object> mapValues(Map<?, ?> map, UnaryOperator<Object> function) {
        Map<Object, Object> result = new LinkedHashMap<>(map);
        result.replaceAll((_, value) -> function.apply(value));
        return result;
    }

    /**
     * Creates the codecs that Spring Boot configures through their constructors, so that no final field is written by
     * reflection. Returns null for any other class. The switch uses names, because Reactor or Jackson may be absent.
     */
    private @Nullable Object constructDefaultCodec(Object codec) {
        return switch (codec.getClass().getName()) {
            case JACKSON_3_CONVERTER ->
                new JacksonJsonHttpMessageConverter(replace(((JacksonJsonHttpMessageConverter) codec).getMapper()));
            case "org.springframework.http.codec.json.JacksonJsonEncoder" -> {
                JacksonJsonEncoder original = (JacksonJsonEncoder) codec;
                JacksonJsonEncoder copy = new JacksonJsonEncoder(
                        replace(original.getMapper()),
                        original.getEncodableMimeTypes().toArray(MimeType[]::new));
                copy.setStreamingMediaTypes(original.getStreamingMediaTypes());
                yield copy;
            }
            case "org.springframework.http.codec.json.JacksonJsonDecoder" -> {
                JacksonJsonDecoder original = (JacksonJsonDecoder) codec;
                yield new JacksonJsonDecoder(
                        replace(original.getMapper()),
                        original.getDecodableMimeTypes().toArray(MimeType[]::new));
            }
            case "org.springframework.http.codec.EncoderHttpMessageWriter" ->
                new EncoderHttpMessageWriter<>(replace(((EncoderHttpMessageWriter<?>) codec).getEncoder()));
            case "org.springframework.http.codec.DecoderHttpMessageReader" ->
                new DecoderHttpMessageReader<>(replace(((DecoderHttpMessageReader<?>) codec).getDecoder()));
            case "org.springframework.http.codec.ServerSentEventHttpMessageWriter" ->
                new ServerSentEventHttpMessageWriter(
                        replace(Objects.requireNonNull(((ServerSentEventHttpMessageWriter) codec).getEncoder())));
            default -> null;
        };
    }
}
