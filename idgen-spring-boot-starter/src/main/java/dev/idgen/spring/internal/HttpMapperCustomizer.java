package dev.idgen.spring.internal;

/** Customizes each mapper that reads HTTP requests or writes HTTP responses, whether or not it is a bean. */
public interface HttpMapperCustomizer {
    /** Returns {@code mapper} or its replacement. It is a Jackson 2 or 3 mapper, a {@code Gson} or a {@code Jsonb}. */
    Object customizeMapper(MapperLibrary library, Object mapper);
}
