package dev.idgen.spring.persistence;

import dev.idgen.hibernate.SnowflakeId;
import java.beans.PropertyDescriptor;
import java.util.LinkedHashMap;
import java.util.Map;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ReflectionUtils;

/** Finds {@link SnowflakeId} by reflection, for libraries that have no mapping model to query. */
final class AnnotatedProperties {
    private AnnotatedProperties() {}

    /** Returns the annotations on the fields and getters of {@code type} and its supertypes, by property name. */
    static Map<String, SnowflakeId> findAnnotations(Class<?> type) {
        Map<String, SnowflakeId> annotations = new LinkedHashMap<>();
        ReflectionUtils.doWithFields(
                type,
                field -> annotations.putIfAbsent(field.getName(), field.getAnnotation(SnowflakeId.class)),
                field -> field.isAnnotationPresent(SnowflakeId.class));
        ReflectionUtils.doWithMethods(
                type,
                method -> {
                    PropertyDescriptor property = BeanUtils.findPropertyForMethod(method);
                    annotations.putIfAbsent(
                            property != null ? property.getName() : method.getName(),
                            method.getAnnotation(SnowflakeId.class));
                },
                method -> !method.isBridge() && method.isAnnotationPresent(SnowflakeId.class));
        return annotations;
    }
}
