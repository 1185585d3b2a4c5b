package dev.idgen.spring.internal;

import org.jspecify.annotations.Nullable;

/** The JSON libraries that Spring supports. Mappers are matched by class name, because each library may be absent. */
public enum MapperLibrary {
    JACKSON_3("tools.jackson.databind.ObjectMapper"),
    JACKSON_2("com.fasterxml.jackson.databind.ObjectMapper"),
    GSON("com.google.gson.Gson"),
    JSON_B("jakarta.json.bind.Jsonb");

    private final String mapperClassName;

    MapperLibrary(String mapperClassName) {
        this.mapperClassName = mapperClassName;
    }

    /** Returns the library of which {@code object} is a mapper, or null. */
    public static @Nullable MapperLibrary findLibrary(Object object) {
        for (MapperLibrary library : values()) {
            if (isSubtype(object.getClass(), library.mapperClassName)) {
                return library;
            }
        }
        return null;
    }

    /** Returns whether {@code type} is, extends or implements the type with the given name, which is not loaded. */
    public static boolean isSubtype(@Nullable Class<?> type, String supertypeName) {
        if (type == null) {
            return false;
        }
        for (Class<?> implemented : type.getInterfaces()) {
            if (isSubtype(implemented, supertypeName)) {
                return true;
            }
        }
        return type.getName().equals(supertypeName) || isSubtype(type.getSuperclass(), supertypeName);
    }
}
