package dev.idgen.spring;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.internal.util.BatchRewriting;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.internal.EnvironmentSettings;
import java.lang.System.Logger.Level;
import java.util.Optional;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.Environment;

/**
 * Enables the driver's batch rewriting on every HikariCP bean if {@code idgen.hibernate.batching} is {@code full}. It runs
 * after Spring Boot has bound the pool's properties, and before Flyway or Hibernate starts the pool.
 */
final class BatchRewritingPostProcessor implements BeanPostProcessor {
    private static final System.Logger LOG = System.getLogger(BatchRewritingPostProcessor.class.getName());

    private final boolean enabled;

    BatchRewritingPostProcessor(Environment environment) {
        // As in the Hibernate module, a property of the persistence unit takes precedence.
        enabled = new SettingReader(
                        name -> Optional.ofNullable(environment.getProperty("spring.jpa.properties." + name))
                                .orElse(EnvironmentSettings.findRawValue(environment, name)))
                .get(Settings.HIBERNATE_BATCHING)
                .equals("full");
    }

    @Override
    public Object postProcessBeforeInitialization(Object bean, String beanName) {
        if (enabled && bean instanceof DataSource && !enableRewriting(bean)) {
            LOG.log(
                    Level.WARNING,
                    Settings.HIBERNATE_BATCHING + " is full, but idgen cannot configure the driver of the bean '"
                            + beanName + "', because it is not a HikariCP pool that has yet to start. "
                            + BatchRewriting.MANUAL_CONFIGURATION_ADVICE);
        }
        return bean;
    }

    /** Returns false if the driver's properties are out of reach. */
    private static boolean enableRewriting(Object dataSource) {
        if (!(dataSource instanceof HikariDataSource pool) || pool.getJdbcUrl() == null) {
            return false;
        }
        String property = BatchRewriting.findUnsetProperty(
                pool.getJdbcUrl(), pool.getDataSourceProperties().keySet());
        if (property == null) {
            return true;
        }
        if (pool.getHikariPoolMXBean() != null) {
            return false;
        }
        pool.addDataSourceProperty(property, "true");
        return true;
    }
}
