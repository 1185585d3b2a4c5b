package dev.idgen.spring.json;

import com.fasterxml.jackson.annotation.JsonValue;
import io.swagger.v3.core.converter.AnnotatedType;
import io.swagger.v3.core.converter.ModelConverter;
import io.swagger.v3.core.converter.ModelConverterContext;
import io.swagger.v3.core.util.Json;
import io.swagger.v3.oas.models.media.Schema;
import io.swagger.v3.oas.models.parameters.Parameter;
import java.lang.annotation.Annotation;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.customizers.ParameterCustomizer;
import org.springframework.core.MethodParameter;
import org.springframework.util.ReflectionUtils;

/** Makes springdoc declare a string, instead of {@code int64}, for each id that is always written as a string. */
@SuppressWarnings({"rawtypes", "unchecked"}) // Swagger's interfaces use the raw type Schema.
final class IdSchemaConverter implements ModelConverter, ParameterCustomizer {
    /** Names, because {@code SnowflakeId} refers to Hibernate, which may be absent. */
    private static final Set<String> ID_ANNOTATIONS =
            Set.of("dev.idgen.JsonId", "dev.idgen.hibernate.SnowflakeId", "dev.idgen.spring.forms.OpaqueId");

    @Override
    public @Nullable Schema resolve(AnnotatedType type, ModelConverterContext context, Iterator<ModelConverter> chain) {
        Schema schema = chain.hasNext() ? chain.next().resolve(type, context, chain) : null;
        return schema != null && (hasIdAnnotation(type.getCtxAnnotations()) || isIdWrapper(type))
                ? toStringSchema(schema)
                : schema;
    }

    @Override
    public @Nullable Parameter customize(@Nullable Parameter parameter, MethodParameter source) {
        if (parameter != null && parameter.getSchema() != null && hasIdAnnotation(source.getParameterAnnotations())) {
            parameter.setSchema(toStringSchema(parameter.getSchema()));
        }
        return parameter;
    }

    private static boolean hasIdAnnotation(Annotation @Nullable [] annotations) {
        return annotations != null
                && Stream.of(annotations)
                        .anyMatch(annotation -> ID_ANNOTATIONS.contains(
                                annotation.annotationType().getName()));
    }

    /** Returns whether the type's whole JSON value is an id, as in {@code record OrderId(@JsonId @JsonValue long id)}. */
    private static boolean isIdWrapper(AnnotatedType type) {
        Class<?> rawClass = type.getType() == null
                ? Object.class
                : Json.mapper().constructType(type.getType()).getRawClass();
        return Stream.concat(
                        Stream.of(rawClass.getDeclaredFields()),
                        Stream.of(ReflectionUtils.getAllDeclaredMethods(rawClass)))
                .anyMatch(member ->
                        member.isAnnotationPresent(JsonValue.class) && hasIdAnnotation(member.getAnnotations()));
    }

    /** Returns a copy, because Swagger shares a schema between the properties of one type. */
    private static Schema toStringSchema(Schema schema) {
        Schema copy = new Schema();
        ReflectionUtils.doWithFields(
                Schema.class,
                field -> {
                    ReflectionUtils.makeAccessible(field);
                    field.set(copy, field.get(schema));
                },
                ReflectionUtils.COPYABLE_FIELDS);
        Set<String> types = schema.getTypes();
        if (schema.getItems() != null) {
            copy.setItems(toStringSchema(schema.getItems()));
        } else if (schema.getAdditionalProperties() instanceof Schema values) {
            copy.setAdditionalProperties(toStringSchema(values));
        } else if ("integer".equals(schema.getType()) || (types != null && types.contains("integer"))) {
            Set<String> stringTypes = new LinkedHashSet<>(Set.of("string"));
            if (types != null && types.contains("null")) {
                stringTypes.add("null");
            }
            copy.type("string").types(stringTypes).format(null).minimum(null).maximum(null);
            if (schema.getExample() != null) {
                copy.setExample(schema.getExample().toString());
            }
        } else {
            return schema;
        }
        return copy;
    }
}
