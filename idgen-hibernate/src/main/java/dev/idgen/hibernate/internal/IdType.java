package dev.idgen.hibernate.internal;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.forms.UuidV7;
import java.util.UUID;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/** The attribute types that can hold an id. */
public enum IdType {
    LONG,
    STRING,
    UUID_V7;

    public static IdType forJavaType(Class<?> javaType, String attributeName) {
        if (javaType == Long.class || javaType == long.class) {
            return LONG;
        }
        if (javaType == UUID.class) {
            return UUID_V7;
        }
        if (javaType == String.class) {
            return STRING;
        }
        throw new InvalidConfigurationException(
                attributeName + " is of type " + javaType.getSimpleName()
                        + ", which cannot hold a 64-bit Snowflake id.",
                "Change its type to Long or long and its column to BIGINT, or use String or UUID.");
    }

    /** Returns a new id of this type. {@code tenantNumber} is called only if the layout has tenant bits. */
    public Object generateId(IdGenerator generator, IntSupplier tenantNumber) {
        IdLayout layout = generator.layout();
        long id = generator.nextId();
        if (layout != null && layout.tenantBits() > 0) {
            id = layout.withTenant(id, tenantNumber.getAsInt());
        }
        return convertId(id, layout);
    }

    /** Converts {@code id} to this type. {@code layout} is null for a generator whose ids have no timestamp. */
    private Object convertId(long id, @Nullable IdLayout layout) {
        return switch (this) {
            case LONG -> id;
            case STRING -> Long.toString(id);
            case UUID_V7 -> UuidV7.of(id, requireLayout(layout));
        };
    }

    private static IdLayout requireLayout(@Nullable IdLayout layout) {
        if (layout == null) {
            throw new InvalidConfigurationException(
                    "A UUID attribute requires ids that contain a timestamp, but the generator has no id layout.",
                    "Change the attribute's type to Long, or use a SnowflakeGenerator.");
        }
        return layout;
    }
}
