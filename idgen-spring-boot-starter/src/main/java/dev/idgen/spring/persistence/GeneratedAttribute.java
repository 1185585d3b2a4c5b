package dev.idgen.spring.persistence;

import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.hibernate.internal.IdType;

/** An attribute that is annotated with {@link SnowflakeId}, independent of the library that maps it. */
record GeneratedAttribute(String qualifiedName, IdType idType, boolean allowAssigned) {
    static GeneratedAttribute of(Class<?> ownerType, String name, Class<?> javaType, SnowflakeId annotation) {
        String qualifiedName = ownerType.getName() + "." + name;
        return new GeneratedAttribute(
                qualifiedName, IdType.forJavaType(javaType, qualifiedName), annotation.allowAssigned());
    }
}
