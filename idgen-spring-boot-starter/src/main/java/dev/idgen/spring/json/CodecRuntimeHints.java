package dev.idgen.spring.json;

import java.lang.reflect.Modifier;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.MemberCategory;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.aot.hint.TypeReference;
import org.springframework.util.ClassUtils;

/** Registers the classes that {@link ServerCodecs} and {@link CodecCopier} access, for a GraalVM native image. */
final class CodecRuntimeHints implements RuntimeHintsRegistrar {
    private static final List<String> CONCRETE_CODECS = List.of(
            CodecCopier.JACKSON_3_CONVERTER,
            "org.springframework.http.converter.json.MappingJackson2HttpMessageConverter",
            "org.springframework.http.converter.json.GsonHttpMessageConverter",
            "org.springframework.http.converter.json.JsonbHttpMessageConverter",
            "org.springframework.http.codec.json.JacksonJsonEncoder",
            "org.springframework.http.codec.json.JacksonJsonDecoder",
            "org.springframework.http.codec.json.Jackson2JsonEncoder",
            "org.springframework.http.codec.json.Jackson2JsonDecoder");

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
        hints.proxies().registerJdkProxy(TypeReference.of("jakarta.json.bind.Jsonb"));
        Stream.of(
                        CONCRETE_CODECS,
                        CodecCopier.CODEC_CLASSES,
                        ServerCodecs.BEAN_TYPES,
                        ServerCodecs.FIELDS_BY_CLASS.keySet())
                .flatMap(names -> names.stream())
                .filter(name -> ClassUtils.isPresent(name, classLoader))
                .forEach(name -> registerHierarchy(hints, ClassUtils.resolveClassName(name, classLoader)));
    }

    private static void registerHierarchy(RuntimeHints hints, Class<?> leaf) {
        for (Class<?> type = leaf; type != null && type != Object.class; type = type.getSuperclass()) {
            hints.reflection().registerType(type, MemberCategory.ACCESS_DECLARED_FIELDS);
        }
        if (!Modifier.isAbstract(leaf.getModifiers())) {
            hints.reflection().registerType(leaf, MemberCategory.UNSAFE_ALLOCATED);
        }
    }
}
