package dev.idgen.spring;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.hibernate.SnowflakeIntegrator;
import dev.idgen.internal.util.Deferred;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;

/**
 * Delegates to the {@link IdGenerator} bean, which it resolves on first use. Resolving it earlier would be a circular
 * reference if an application-defined generator depends on the Hibernate factory that is being created.
 */
final class LazyGeneratorProxy implements IdGenerator, Deferred<IdGenerator> {
    private final ConfigurableListableBeanFactory beanFactory;
    private final String factoryBeanName;
    private final List<Consumer<IdGenerator>> resolutionActions = new CopyOnWriteArrayList<>();
    private volatile @Nullable IdGenerator cachedTarget;

    LazyGeneratorProxy(ConfigurableListableBeanFactory beanFactory, String factoryBeanName) {
        this.beanFactory = beanFactory;
        this.factoryBeanName = factoryBeanName;
    }

    @Override
    public long nextId() {
        return getTarget().nextId();
    }

    @Override
    public @Nullable IdLayout layout() {
        return getTarget().layout();
    }

    @Override
    public void whenResolved(Consumer<IdGenerator> action) {
        resolutionActions.add(action);
        // With background bootstrapping, the context may have started while Hibernate was checking the schema.
        IdGenerator target = cachedTarget;
        if (target != null) {
            action.accept(target);
        }
    }

    IdGenerator getTarget() {
        IdGenerator target = cachedTarget;
        if (target == null) {
            NamedBeanHolder<IdGenerator> generatorBean = resolveGeneratorBean();
            // Spring then closes the generator after the factory, and after every bean that depends on the factory.
            beanFactory.registerDependentBean(generatorBean.getBeanName(), factoryBeanName);
            target = generatorBean.getBeanInstance();
            runResolutionActions(target);
            cachedTarget = target;
            // An action that was added since the first pass has not seen cachedTarget.
            runResolutionActions(target);
        }
        return target;
    }

    private void runResolutionActions(IdGenerator target) {
        for (Consumer<IdGenerator> action : List.copyOf(resolutionActions)) {
            action.accept(target);
            resolutionActions.remove(action);
        }
    }

    private NamedBeanHolder<IdGenerator> resolveGeneratorBean() {
        try {
            return beanFactory.resolveNamedBean(IdGenerator.class);
        } catch (NoUniqueBeanDefinitionException e) {
            throw new InvalidConfigurationException(
                    "The bean '" + factoryBeanName + "' requires a single IdGenerator bean, but found "
                            + e.getBeanNamesFound() + ".",
                    "Annotate one with @Primary, or pass a generator to the factory in the JPA property "
                            + SnowflakeIntegrator.GENERATOR + ".");
        }
    }
}
