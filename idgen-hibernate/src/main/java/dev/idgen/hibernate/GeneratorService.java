package dev.idgen.hibernate;

import dev.idgen.IdGenerator;
import dev.idgen.ManagedGenerator;
import dev.idgen.config.IdGenSettings;
import dev.idgen.hibernate.internal.IdRules;
import dev.idgen.hibernate.internal.IdType;
import dev.idgen.internal.util.Deferred;
import java.util.List;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.service.Service;
import org.hibernate.service.spi.Stoppable;
import org.jspecify.annotations.Nullable;

/**
 * The Hibernate service that holds the {@link IdGenerator} of a persistence unit. It uses the generator provided in
 * {@link SnowflakeIntegrator#GENERATOR}, or else creates and owns one.
 */
final class GeneratorService implements Service, Stoppable {
    private static final long serialVersionUID = 1;

    private final transient PersistenceUnitContext context;
    private final transient TenantNumbers tenantNumbers;
    private transient volatile @Nullable IdGenerator cachedGenerator;

    /** Null if the generator was provided. Only an owned generator is started and closed here. */
    private transient @Nullable ManagedGenerator ownedGenerator;

    private boolean acquiresAtStartup;

    GeneratorService(PersistenceUnitContext context) {
        this.context = context;
        this.tenantNumbers = context.getTenantNumbers();
    }

    static GeneratorService getInstance(SessionFactoryImplementor factory) {
        return factory.getServiceRegistry().requireService(GeneratorService.class);
    }

    PersistenceUnitContext getContext() {
        return context;
    }

    /** Returns a new id as an instance of {@code idType}, with the session's tenant if the layout has tenant bits. */
    Object generateId(IdType idType, SharedSessionContractImplementor session) {
        return idType.generateId(getGenerator(), () -> tenantNumbers.numberOf(session.getTenantIdentifierValue()));
    }

    /** Resolves the generator, so that invalid settings fail the start-up, and acquires an owned generator's lease. */
    synchronized void startGenerator(List<SqlIdCheck> sqlIdChecks) {
        IdGenerator generator = resolveGenerator();
        for (SqlIdCheck check : sqlIdChecks) {
            if (generator instanceof Deferred<?> proxy) {
                proxy.whenResolved(target -> check.applyTo((IdGenerator) target));
            } else {
                check.applyTo(generator);
            }
        }
        if (ownedGenerator != null && acquiresAtStartup && context.isDatabaseAccessAllowedAtStartup()) {
            ownedGenerator.acquire();
        }
    }

    private IdGenerator getGenerator() {
        IdGenerator generator = cachedGenerator;
        return generator != null ? generator : resolveGenerator();
    }

    private synchronized IdGenerator resolveGenerator() {
        IdGenerator generator = cachedGenerator;
        if (generator == null) {
            if (!context.isEnabled()) {
                throw IdRules.createDisabledException();
            }
            IdGenerator providedGenerator = context.findProvidedGenerator();
            generator = providedGenerator != null ? providedGenerator : createOwnedGenerator();
            cachedGenerator = generator;
        }
        return generator;
    }

    private IdGenerator createOwnedGenerator() {
        IdGenSettings settings = IdGenSettings.read(context);
        acquiresAtStartup = settings.acquiresAtStartup();
        ownedGenerator = settings.newGenerator();
        return ownedGenerator;
    }

    /** Called when the service registry closes, which is after the last session factory that shares it. */
    @Override
    public synchronized void stop() {
        if (ownedGenerator != null) {
            ownedGenerator.close();
        }
    }
}
