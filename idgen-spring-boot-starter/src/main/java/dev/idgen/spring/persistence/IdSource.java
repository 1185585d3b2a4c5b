package dev.idgen.spring.persistence;

import dev.idgen.IdGenerator;
import dev.idgen.hibernate.TenantNumbers;
import dev.idgen.hibernate.internal.IdRules;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.internal.EnvironmentSettings;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Generates attribute values with the {@link IdGenerator} bean, which is resolved late because it may use a repository. */
final class IdSource {
    private final ConfigurableListableBeanFactory beanFactory;
    private final Environment environment;
    private final SingletonSupplier<IdGenerator> generator = SingletonSupplier.of(this::resolveGenerator);
    private final SingletonSupplier<TenantNumbers> tenantNumbers = SingletonSupplier.of(this::resolveTenantNumbers);

    IdSource(ConfigurableListableBeanFactory beanFactory, Environment environment) {
        this.beanFactory = beanFactory;
        this.environment = environment;
    }

    Object generateValue(GeneratedAttribute attribute) {
        return attribute
                .idType()
                .generateId(generator.obtain(), () -> tenantNumbers.obtain().numberOf(null));
    }

    /** Makes a missing or ambiguous generator fail the start-up instead of the first insert. */
    void requireGeneratorIfEnabled() {
        if (isEnabled()) {
            generator.obtain();
        }
    }

    /** Makes Spring close the generator after the beans of {@code clientType}, and after all beans that use them. */
    void registerDependentBeans(Class<?> clientType) {
        for (String generatorName : beanFactory.getBeanNamesForType(IdGenerator.class, false, false)) {
            for (String clientName : beanFactory.getBeanNamesForType(clientType, false, false)) {
                beanFactory.registerDependentBean(generatorName, clientName);
            }
        }
    }

    private boolean isEnabled() {
        return EnvironmentSettings.createReader(environment).get(Settings.ENABLED);
    }

    private IdGenerator resolveGenerator() {
        if (!isEnabled()) {
            throw IdRules.createDisabledException();
        }
        return beanFactory.getBean(IdGenerator.class);
    }

    private TenantNumbers resolveTenantNumbers() {
        return beanFactory.getBeanProvider(TenantNumbers.class).getIfAvailable(() -> TenantNumbers.AS_IDENTIFIED);
    }
}
