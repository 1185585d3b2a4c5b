package dev.idgen.spring;

import dev.idgen.IdGenerator;
import dev.idgen.hibernate.SnowflakeIntegrator;
import dev.idgen.hibernate.TenantNumbers;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.internal.EnvironmentSettings;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.env.Environment;
import org.springframework.orm.jpa.AbstractEntityManagerFactoryBean;
import org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean;
import org.springframework.util.function.SingletonSupplier;

/**
 * Passes the {@link IdGenerator} bean to every entity manager factory and session factory, in the Hibernate property
 * {@link SnowflakeIntegrator#GENERATOR}. Unlike a {@code HibernatePropertiesCustomizer}, a post-processor also applies to
 * factories that the application defines itself.
 */
final class HibernateGeneratorPostProcessor implements BeanPostProcessor, SmartLifecycle {
    private final ConfigurableListableBeanFactory beanFactory;
    private final Environment environment;

    /** One for each factory that has Snowflake attributes. */
    private final List<LazyGeneratorProxy> proxies = new CopyOnWriteArrayList<>();

    private volatile boolean running;

    HibernateGeneratorPostProcessor(ConfigurableListableBeanFactory beanFactory, Environment environment) {
        this.beanFactory = beanFactory;
        this.environment = environment;
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        switch (bean) {
            case AbstractEntityManagerFactoryBean factory -> addProperties(factory.getJpaPropertyMap(), beanName);
            case LocalSessionFactoryBean factory -> addProperties(factory.getHibernateProperties(), beanName);
            default -> {}
        }
        return bean;
    }

    private void addProperties(Map<? super String, Object> hibernateProperties, String factoryBeanName) {
        Supplier<IdGenerator> generatorSupplier = () -> provideGenerator(factoryBeanName);
        hibernateProperties.putIfAbsent(SnowflakeIntegrator.GENERATOR, generatorSupplier);
        hibernateProperties.putIfAbsent(SnowflakeIntegrator.TENANT_NUMBERS, createLazyTenantNumbers());
        for (Setting<?> setting : Settings.getAll()) {
            Supplier<@Nullable String> resolvedValue =
                    () -> EnvironmentSettings.findRawValue(environment, setting.name());
            hibernateProperties.putIfAbsent(setting.name(), resolvedValue);
        }
    }

    private TenantNumbers createLazyTenantNumbers() {
        SingletonSupplier<TenantNumbers> tenantNumbers = SingletonSupplier.of(() ->
                beanFactory.getBeanProvider(TenantNumbers.class).getIfAvailable(() -> TenantNumbers.AS_IDENTIFIED));
        return tenant -> tenantNumbers.obtain().numberOf(tenant);
    }

    private IdGenerator provideGenerator(String factoryBeanName) {
        LazyGeneratorProxy proxy = new LazyGeneratorProxy(beanFactory, factoryBeanName);
        proxies.add(proxy);
        return running ? proxy.getTarget() : proxy;
    }

    /** Resolves the generator bean, so that a missing or ambiguous one fails the start-up instead of the first insert. */
    @Override
    public void start() {
        running = true;
        proxies.forEach(LazyGeneratorProxy::getTarget);
    }

    @Override
    public void stop() {
        running = false;
    }

    @Override
    public boolean isRunning() {
        return running;
    }

    @Override
    public int getPhase() {
        return GeneratorLifecycle.PHASE;
    }
}
