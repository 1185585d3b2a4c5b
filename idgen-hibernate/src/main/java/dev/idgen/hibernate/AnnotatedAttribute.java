package dev.idgen.hibernate;

import dev.idgen.hibernate.internal.IdRules;
import jakarta.persistence.Access;
import jakarta.persistence.Id;
import java.lang.reflect.AccessibleObject;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.hibernate.HibernateException;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.jspecify.annotations.Nullable;

/** A field or getter that is annotated with {@link SnowflakeId}. */
record AnnotatedAttribute(Member member) {
    AnnotatedAttribute {
        ((AccessibleObject) member).setAccessible(true);
    }

    /** Returns the annotated fields and getters of {@code type} and its superclasses, or none if it is null. */
    static List<AnnotatedAttribute> findAttributes(@Nullable Class<?> type) {
        List<AnnotatedAttribute> attributes = new ArrayList<>();
        for (Class<?> current = type; current != null && current != Object.class; current = current.getSuperclass()) {
            Stream.concat(Stream.of(current.getDeclaredFields()), Stream.of(current.getDeclaredMethods()))
                    .filter(member -> member.isAnnotationPresent(SnowflakeId.class))
                    .forEach(member -> attributes.add(new AnnotatedAttribute(member)));
        }
        return attributes;
    }

    boolean matchesProperty(String propertyName) {
        String name = member.getName();
        return name.equals(propertyName) || (member instanceof Method && name.equalsIgnoreCase("get" + propertyName));
    }

    Class<?> getJavaType() {
        return member instanceof Field field ? field.getType() : ((Method) member).getReturnType();
    }

    boolean hasTypeVariable() {
        return (member instanceof Field field ? field.getGenericType() : ((Method) member).getGenericReturnType())
                instanceof TypeVariable;
    }

    SnowflakeId getAnnotation() {
        return Objects.requireNonNull(((AccessibleObject) member).getAnnotation(SnowflakeId.class));
    }

    boolean isId() {
        return ((AccessibleObject) member).isAnnotationPresent(Id.class);
    }

    /** Returns whether Hibernate reads this member's annotations even if it reads the value through another member. */
    boolean determinesAccessType() {
        return isId() || ((AccessibleObject) member).isAnnotationPresent(Access.class);
    }

    /**
     * Returns the value that the application assigned, or null. Hibernate passes {@code currentValue} to a generator only
     * for some mappings, so otherwise the value is read from the entity or from its embedded id.
     *
     * @param entity null for an HQL insert statement
     */
    @Nullable
    Object findAssignedValue(
            @Nullable Object entity, @Nullable Object currentValue, SharedSessionContractImplementor session) {
        if (currentValue != null || entity == null) {
            return convertUnassignedToNull(currentValue);
        }
        boolean declaredByEntity = member.getDeclaringClass().isInstance(entity);
        return readAssignedValue(
                entity,
                declaredByEntity
                        ? null
                        : session.getEntityPersister(null, entity).getIdentifier(entity, session));
    }

    /** Reads the value from {@code entity} or {@code id}, whichever declares it. Returns null if it is unassigned. */
    @Nullable
    Object readAssignedValue(Object entity, @Nullable Object id) {
        Class<?> declaringClass = member.getDeclaringClass();
        Object instance = declaringClass.isInstance(entity) ? entity : id;
        return instance != null && declaringClass.isInstance(instance)
                ? convertUnassignedToNull(readValue(instance))
                : null;
    }

    private static @Nullable Object convertUnassignedToNull(@Nullable Object value) {
        return IdRules.isAssigned(value) ? value : null;
    }

    private @Nullable Object readValue(Object instance) {
        try {
            return member instanceof Field field ? field.get(instance) : ((Method) member).invoke(instance);
        } catch (ReflectiveOperationException e) {
            throw new HibernateException("Cannot read " + this, e);
        }
    }

    @Override
    public String toString() {
        return member.getDeclaringClass().getName() + "." + member.getName() + (member instanceof Method ? "()" : "");
    }
}
