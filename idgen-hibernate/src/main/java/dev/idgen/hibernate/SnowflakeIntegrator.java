package dev.idgen.hibernate;

import java.util.List;
import java.util.Map;
import org.hibernate.SessionFactory;
import org.hibernate.SessionFactoryObserver;
import org.hibernate.boot.Metadata;
import org.hibernate.boot.SessionFactoryBuilder;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.boot.registry.StandardServiceRegistryBuilder;
import org.hibernate.boot.spi.BootstrapContext;
import org.hibernate.boot.spi.MetadataImplementor;
import org.hibernate.boot.spi.SessionFactoryBuilderFactory;
import org.hibernate.boot.spi.SessionFactoryBuilderImplementor;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.integrator.spi.Integrator;
import org.hibernate.service.spi.ServiceContributor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.jspecify.annotations.Nullable;

/**
 * Integrates idgen with Hibernate, which finds this class through {@link java.util.ServiceLoader}. When a session factory
 * with Snowflake attributes has been created, it validates their columns and starts the generator. It also enables
 * the batching of their inserts. It ignores other session factories.
 */
public final class SnowflakeIntegrator implements Integrator, ServiceContributor, SessionFactoryBuilderFactory {
    /**
     * The Hibernate property whose value is the {@link dev.idgen.IdGenerator} to use, or a {@code Supplier} of it. The
     * supplier is called only if the persistence unit needs ids. Hibernate does not close this generator. Without the
     * property, the persistence unit creates its own generator from the {@code idgen.*} properties.
     */
    public static final String GENERATOR = "idgen.hibernate.generator";

    /** The Hibernate property whose value is the {@link TenantNumbers} to use. */
    public static final String TENANT_NUMBERS = "idgen.hibernate.tenant-numbers";

    /** The Hibernate property that disables the start-up check of the id columns when it is {@code false}. */
    public static final String SCHEMA_CHECK = "idgen.hibernate.schema-check";

    /** Called by Hibernate. */
    public SnowflakeIntegrator() {}

    @Override
    public void contribute(StandardServiceRegistryBuilder registryBuilder) {
        HibernateVersionCheck.requireSupportedVersion();
        BatchingDefaults.configureServices(registryBuilder);
        registryBuilder.addInitiator(new StandardServiceInitiator<GeneratorService>() {
            @Override
            public Class<GeneratorService> getServiceInitiated() {
                return GeneratorService.class;
            }

            @Override
            public GeneratorService initiateService(
                    Map<String, Object> properties, ServiceRegistryImplementor registry) {
                return new GeneratorService(new PersistenceUnitContext(properties, registry));
            }
        });
    }

    /** Configures Hibernate's own builder, and returns null so that Hibernate uses it. */
    @Override
    public @Nullable SessionFactoryBuilder getSessionFactoryBuilder(
            MetadataImplementor metadata, SessionFactoryBuilderImplementor defaultBuilder) {
        BatchingDefaults.configureFactory(metadata, defaultBuilder);
        return null;
    }

    @Override
    public void integrate(Metadata metadata, BootstrapContext context, SessionFactoryImplementor factory) {
        GeneratorService.getInstance(factory)
                .getContext()
                .findSqlIdInstaller()
                .ifPresent(installer -> metadata.getDatabase()
                        .addAuxiliaryDatabaseObject(new SqlIdSchemaObject(
                                installer,
                                () -> ColumnSource.selectGenerated(MappingScanner.scanMapping(metadata, factory)
                                        .columns()))));
        // Observers run in registration order, so this one runs after the one that creates the schema.
        factory.addObserver(new SessionFactoryObserver() {
            @Override
            public void sessionFactoryCreated(SessionFactory createdFactory) {
                initializeFactory(metadata, factory);
            }
        });
    }

    private static void initializeFactory(Metadata metadata, SessionFactoryImplementor factory) {
        MappingScanner.Result mapping = MappingScanner.scanMapping(metadata, factory);
        if (mapping.columns().isEmpty()) {
            return;
        }
        AssignedIdCheck assignedIdCheck = new AssignedIdCheck(mapping.idAttributesByEntityName());
        assignedIdCheck.validateEntities(factory);
        assignedIdCheck.registerListeners(factory);
        GeneratorService service = GeneratorService.getInstance(factory);
        if (!service.getContext().isEnabled()) {
            return;
        }
        service.getContext().rejectUnknownSettings();
        service.startGenerator(
                service.getContext().isSchemaCheckEnabled()
                        ? SchemaCheck.validateSchema(factory, mapping.columns())
                        : List.of());
    }
}
