package dev.idgen.spring;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.spring.internal.EnvironmentSettings;
import dev.idgen.spring.internal.r2dbc.R2dbcDataSource;
import io.r2dbc.spi.ConnectionFactory;
import java.util.ArrayList;
import java.util.List;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.NoUniqueBeanDefinitionException;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.NamedBeanHolder;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/** Gives a lease store the application's settings, and its client beans such as the {@link DataSource}. */
final class SpringStoreContext implements LeaseStoreProvider.Context, AutoCloseable {
    private final ConfigurableListableBeanFactory beanFactory;
    private final Environment environment;
    private final List<Runnable> closeActions = new ArrayList<>();

    SpringStoreContext(ConfigurableListableBeanFactory beanFactory, Environment environment) {
        this.beanFactory = beanFactory;
        this.environment = environment;
    }

    @Override
    public @Nullable String setting(String name) {
        return EnvironmentSettings.findRawValue(environment, name);
    }

    @Override
    public <T> @Nullable T client(Class<T> type) {
        NamedBeanHolder<T> clientBean = findClientBean(type, beanFactory);
        if (clientBean == null) {
            return type == DataSource.class ? type.cast(findR2dbcDataSource()) : null;
        }
        // Spring then closes the client after the generator has released its lease.
        beanFactory.registerDependentBean(clientBean.getBeanName(), IdGenAutoConfiguration.GENERATOR_BEAN);
        return type == DataSource.class
                ? type.cast(addFallbackPool((DataSource) clientBean.getBeanInstance()))
                : clientBean.getBeanInstance();
    }

    private @Nullable DataSource findR2dbcDataSource() {
        if (!ClassUtils.isPresent(
                "org.springframework.r2dbc.core.DatabaseClient", getClass().getClassLoader())) {
            return null;
        }
        ConnectionFactory factory = client(ConnectionFactory.class);
        return factory == null ? null : R2dbcDataSource.wrapIfSupported(factory);
    }

    /** Returns the {@link LeaseDataSource} bean, or else the primary or only bean, of the nearest context that has one. */
    private static <T> @Nullable NamedBeanHolder<T> findClientBean(
            Class<T> type, ConfigurableListableBeanFactory beanFactory) {
        List<String> beanNames = List.of(beanFactory.getBeanNamesForType(type));
        if (beanNames.isEmpty()) {
            return beanFactory.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent
                    ? findClientBean(type, parent)
                    : null;
        }
        List<String> annotatedNames = beanNames.stream()
                .filter(name -> beanFactory.findAnnotationOnBean(name, LeaseDataSource.class) != null)
                .toList();
        if (annotatedNames.size() > 1) {
            throw new InvalidConfigurationException(
                    "More than one bean is annotated with @LeaseDataSource: " + annotatedNames + ".",
                    "Remove the annotation from all but one.");
        }
        if (annotatedNames.size() == 1) {
            String name = annotatedNames.getFirst();
            return new NamedBeanHolder<>(name, beanFactory.getBean(name, type));
        }
        try {
            return beanFactory.resolveNamedBean(type);
        } catch (NoUniqueBeanDefinitionException _) {
            throw new InvalidConfigurationException(
                    "The lease store requires a single " + type.getSimpleName() + " bean, but found " + beanNames + ".",
                    type == DataSource.class
                            ? "Annotate one with @LeaseDataSource or @Primary. Every replica must use the same database for leases."
                            : "Annotate one with @Primary.");
        }
    }

    private synchronized DataSource addFallbackPool(DataSource dataSource) {
        // HikariCP and spring-jdbc are optional dependencies.
        ClassLoader classLoader = getClass().getClassLoader();
        if (ClassUtils.isPresent("com.zaxxer.hikari.HikariDataSource", classLoader)
                && ClassUtils.isPresent("org.springframework.jdbc.datasource.DelegatingDataSource", classLoader)) {
            return FallbackDataSource.wrapIfSupported(dataSource, closeActions::add);
        }
        return dataSource;
    }

    @Override
    public synchronized void close() {
        closeActions.forEach(Runnable::run);
    }
}
