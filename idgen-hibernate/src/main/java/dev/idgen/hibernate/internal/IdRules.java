package dev.idgen.hibernate.internal;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Settings;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Decides which values count as assigned by the application, and creates the errors of an insert. */
public final class IdRules {
    private static final UUID NIL_UUID = new UUID(0, 0);

    private IdRules() {}

    /** False for null, and for the values with which a field is initialized where it cannot be null, as in Kotlin. */
    public static boolean isAssigned(@Nullable Object value) {
        return switch (value) {
            case null -> false;
            case Long number -> number != 0;
            case String text -> !text.isBlank() && !text.equals("0");
            default -> !value.equals(NIL_UUID);
        };
    }

    public static InvalidConfigurationException createAssignedValueException(
            String attributeName, @Nullable Object assignedValue) {
        return new InvalidConfigurationException(
                attributeName + " is generated, but was already set to " + assignedValue + ".",
                "Leave it unset, or keep assigned values with @SnowflakeId(allowAssigned = true).");
    }

    public static InvalidConfigurationException createDisabledException() {
        return new InvalidConfigurationException(
                "An entity needs a Snowflake id, but " + Settings.ENABLED + " is false.",
                "Remove that setting. To postpone the lease until the first insert, set " + Settings.LEASE_ACQUIRE
                        + "=on-first-use instead.");
    }
}
