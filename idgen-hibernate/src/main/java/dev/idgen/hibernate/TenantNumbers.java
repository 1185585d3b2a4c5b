package dev.idgen.hibernate;

import dev.idgen.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/** Maps Hibernate's current tenant to the tenant number in an id. It is called only if the layout has tenant bits. */
@FunctionalInterface
public interface TenantNumbers {
    /** The default mapping, which parses Hibernate's tenant identifier as a decimal number. */
    TenantNumbers AS_IDENTIFIED = tenant -> {
        String text = String.valueOf(tenant);
        if (!text.matches("[0-9]{1,9}")) {
            throw new InvalidConfigurationException(
                    "The id layout has tenant bits, but Hibernate's current tenant is "
                            + (tenant == null ? "not set." : "'" + text + "', which is not a number."),
                    "Define a TenantNumbers bean, or pass an instance in the Hibernate property "
                            + SnowflakeIntegrator.TENANT_NUMBERS + ".");
        }
        return Integer.parseInt(text);
    };

    /**
     * Returns the tenant number for the id that the calling thread is generating.
     *
     * @param hibernateTenant the session's tenant identifier, or null without multi-tenancy
     */
    int numberOf(@Nullable Object hibernateTenant);
}
