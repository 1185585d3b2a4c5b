package dev.idgen.hibernate;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.config.LayoutSettings;
import dev.idgen.config.SettingNames;
import dev.idgen.internal.sql.SqlIdInstaller;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.Settings;
import dev.idgen.lease.LeaseStoreProvider;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import javax.sql.DataSource;
import org.hibernate.cfg.JdbcSettings;
import org.hibernate.engine.jdbc.connections.spi.ConnectionProvider;
import org.hibernate.service.ServiceRegistry;
import org.jspecify.annotations.Nullable;

/** Gives idgen the properties and the database connections of a persistence unit. */
final class PersistenceUnitContext implements LeaseStoreProvider.Context {
    private final Map<String, Object> properties;

    /** Null with a database per tenant, because then no single database can hold the leases of all replicas. */
    private final @Nullable ConnectionProvider connectionProvider;

    PersistenceUnitContext(Map<String, Object> properties, ServiceRegistry registry) {
        this.properties = properties;
        // Hibernate stops services in reverse order of creation. Requesting the provider now keeps it open until
        // GeneratorService has released its lease.
        this.connectionProvider = registry.getService(ConnectionProvider.class);
    }

    /** Returns the generator in {@link SnowflakeIntegrator#GENERATOR}, or null if that property is absent. */
    @Nullable
    IdGenerator findProvidedGenerator() {
        if (!properties.containsKey(SnowflakeIntegrator.GENERATOR)) {
            return null;
        }
        Object value = properties.get(SnowflakeIntegrator.GENERATOR);
        return requireInstance(
                SnowflakeIntegrator.GENERATOR,
                value instanceof Supplier<?> supplier ? supplier.get() : value,
                IdGenerator.class);
    }

    TenantNumbers getTenantNumbers() {
        return requireInstance(
                SnowflakeIntegrator.TENANT_NUMBERS,
                properties.getOrDefault(SnowflakeIntegrator.TENANT_NUMBERS, TenantNumbers.AS_IDENTIFIED),
                TenantNumbers.class);
    }

    private static <T> T requireInstance(String propertyName, @Nullable Object value, Class<T> expectedType) {
        if (value == null || !expectedType.isInstance(value)) {
            throw new InvalidConfigurationException(
                    propertyName + " is '" + value + "', which is not an instance of " + expectedType.getName() + ".",
                    "Pass the instance itself in the map of Hibernate properties, or remove the property.");
        }
        return expectedType.cast(value);
    }

    /** Returns false if Hibernate may not use the database at start-up, as in Spring's AOT step. Then idgen may not. */
    boolean isDatabaseAccessAllowedAtStartup() {
        String value = String.valueOf(properties.get(JdbcSettings.ALLOW_METADATA_ON_BOOT))
                .strip();
        return !value.equalsIgnoreCase("false") && !value.equalsIgnoreCase("disallow");
    }

    boolean isEnabled() {
        return createSettingReader(properties).get(Settings.ENABLED);
    }

    /** Returns empty unless a schema that Hibernate generates is to have the SQL id functions. */
    Optional<SqlIdInstaller> findSqlIdInstaller() {
        SettingReader settings = new SettingReader(this::setting);
        if (!settings.get(Settings.HIBERNATE_SQL_IDS)) {
            return Optional.empty();
        }
        if (settings.get(Settings.SEGMENT_ENABLED)) {
            throw new InvalidConfigurationException(
                    Settings.HIBERNATE_SQL_IDS + " and " + Settings.SEGMENT_ENABLED
                            + " are both true, but SQL cannot issue segment ids.",
                    "Remove one of them.");
        }
        IdLayout layout = LayoutSettings.read(this::setting);
        // A new schema has no lease records yet, from which the SQL could infer the datacenter.
        Integer worker = settings.find(Settings.DATACENTER_ID)
                .map(datacenter -> ((datacenter + 1) << layout.machineBits()) - 1)
                .orElse(null);
        return Optional.of(new SqlIdInstaller(
                layout, settings.find(Settings.LEASE_NAMESPACE).orElse("default"), worker));
    }

    boolean isSchemaCheckEnabled() {
        return isDatabaseAccessAllowedAtStartup()
                && createSettingReader(properties).get(Settings.HIBERNATE_SCHEMA_CHECK);
    }

    /** Rejects misspelt names of properties and environment variables, unless the starter has checked them. */
    void rejectUnknownSettings() {
        if (isConfiguredByStarter(properties)) {
            return;
        }
        SettingNames.rejectUnknown(
                properties.keySet().stream().map(String::valueOf).toList(),
                SnowflakeIntegrator.GENERATOR,
                SnowflakeIntegrator.TENANT_NUMBERS);
        SettingNames.rejectUnknown(System.getenv().keySet());
    }

    /** Returns whether the Spring Boot starter supplies the settings, which it passes as suppliers. */
    static boolean isConfiguredByStarter(Map<String, Object> properties) {
        return properties.get(Settings.ENABLED.name()) instanceof Supplier;
    }

    @Override
    public @Nullable String setting(String name) {
        return findRawValue(name, properties);
    }

    static SettingReader createSettingReader(Map<String, Object> properties) {
        return new SettingReader(name -> findRawValue(name, properties));
    }

    /**
     * An environment variable overrides a property, as in Spring Boot. The exception is a {@link Supplier}, in which the
     * starter passes a value that it has already resolved from all of its sources.
     */
    private static @Nullable String findRawValue(String name, Map<String, Object> properties) {
        if (properties.get(name) instanceof Supplier<?> resolvedValue) {
            return (String) resolvedValue.get();
        }
        return SettingReader.findRawValue(name, System.getenv(), properties);
    }

    @Override
    public <T> @Nullable T client(Class<T> type) {
        return type == DataSource.class && connectionProvider != null
                ? type.cast(new ConnectionProviderDataSource(connectionProvider))
                : null;
    }
}
