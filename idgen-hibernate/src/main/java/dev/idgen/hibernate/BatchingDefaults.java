package dev.idgen.hibernate;

import dev.idgen.internal.util.BatchRewriting;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.Settings;
import java.lang.System.Logger.Level;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.hibernate.boot.SessionFactoryBuilder;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.cfg.BatchSettings;
import org.hibernate.cfg.JdbcSettings;
import org.hibernate.engine.config.spi.ConfigurationService;
import org.hibernate.engine.jdbc.env.spi.ExtractedDatabaseMetaData;
import org.hibernate.engine.jdbc.mutation.spi.MutationExecutorService;
import org.hibernate.service.ServiceRegistry;

/** Applies {@code idgen.hibernate.batching}. It sets only what the application has left unset. */
final class BatchingDefaults {
    private static final System.Logger LOG = System.getLogger(BatchingDefaults.class.getName());
    private static final int BATCH_SIZE = 100;
    private static final List<String> URL_PROPERTIES = List.of(
            JdbcSettings.JAKARTA_JDBC_URL,
            "javax.persistence.jdbc.url",
            "hibernate.connection.url",
            "hibernate.hikari.jdbcUrl");

    private BatchingDefaults() {}

    /** Configures the services that Hibernate creates before it reads the mapping, including its connection pool. */
    static void configureServices(StandardServiceRegistryBuilder registryBuilder) {
        Map<String, Object> properties = registryBuilder.getSettings();
        String mode = readMode(properties);
        if (!mode.equals("off") && !isSet(properties, BatchSettings.STATEMENT_BATCH_SIZE)) {
            registryBuilder.addInitiator(new InsertBatchingService.Initiator());
        }
        // The starter configures the driver on the DataSource bean.
        if (mode.equals("full") && !PersistenceUnitContext.isConfiguredByStarter(properties)) {
            enableBatchRewriting(registryBuilder);
        }
    }

    private static void enableBatchRewriting(StandardServiceRegistryBuilder registryBuilder) {
        Map<String, Object> properties = registryBuilder.getSettings();
        List<String> urlProperties =
                URL_PROPERTIES.stream().filter(name -> isSet(properties, name)).toList();
        if (urlProperties.isEmpty()) {
            LOG.log(
                    Level.WARNING,
                    Settings.HIBERNATE_BATCHING + " is full, but idgen cannot configure the driver of a DataSource"
                            + " that the application provides. " + BatchRewriting.MANUAL_CONFIGURATION_ADVICE);
        }
        for (String urlProperty : urlProperties) {
            String url = String.valueOf(properties.get(urlProperty)).strip();
            String driverProperty = BatchRewriting.findUnsetProperty(url, properties.keySet());
            if (driverProperty != null) {
                registryBuilder.applySetting(
                        urlProperty, url + (url.contains("?") ? "&" : "?") + driverProperty + "=true");
            }
        }
    }

    /** Sets the batch size and the ordering of inserts, if the mapping uses {@link SnowflakeId}. */
    static void configureFactory(MetadataImplementor metadata, SessionFactoryBuilder factoryBuilder) {
        ServiceRegistry registry = metadata.getMetadataBuildingOptions().getServiceRegistry();
        Map<String, Object> properties =
                registry.requireService(ConfigurationService.class).getSettings();
        String mode = readMode(properties);
        if (mode.equals("off")
                || Boolean.FALSE.equals(metadata.getDatabase().getDialect().supportsBatchUpdates())
                || (mode.equals("default") && isMySqlDriverWithoutRewriting(metadata))
                || !hasSnowflakeAttribute(metadata)) {
            return;
        }
        if (registry.getService(MutationExecutorService.class) instanceof InsertBatchingService service) {
            service.setInsertBatchSize(BATCH_SIZE);
            factoryBuilder.applyJdbcBatchSize(BATCH_SIZE);
        }
        if (mode.equals("full") && !isSet(properties, BatchSettings.ORDER_INSERTS)) {
            factoryBuilder.applyOrderingOfInserts(true);
        }
    }

    /** That driver sends the statements of a batch one at a time, after an additional query, so a batch only costs time. */
    private static boolean isMySqlDriverWithoutRewriting(MetadataImplementor metadata) {
        ExtractedDatabaseMetaData database =
                metadata.getDatabase().getJdbcEnvironment().getExtractedDatabaseMetaData();
        return "MySQL Connector/J".equals(database.getDriver())
                && !String.valueOf(database.getUrl()).matches("(?i).*rewriteBatchedStatements=(true|yes).*");
    }

    private static String readMode(Map<String, Object> properties) {
        SettingReader settings = PersistenceUnitContext.createSettingReader(properties);
        return settings.get(Settings.ENABLED) ? settings.get(Settings.HIBERNATE_BATCHING) : "off";
    }

    private static boolean isSet(Map<String, Object> properties, String name) {
        Object value = properties.get(name);
        return value != null && !value.toString().isBlank();
    }

    private static boolean hasSnowflakeAttribute(MetadataImplementor metadata) {
        if (metadata.getEntityBindings().stream()
                .anyMatch(entity -> !AnnotatedAttribute.findAttributes(entity.getMappedClass())
                        .isEmpty())) {
            return true;
        }
        AtomicBoolean found = new AtomicBoolean();
        metadata.visitRegisteredComponents(embeddable -> {
            if (!AnnotatedAttribute.findAttributes(MappingScanner.findEmbeddableClass(embeddable))
                    .isEmpty()) {
                found.set(true);
            }
        });
        return found.get();
    }
}
