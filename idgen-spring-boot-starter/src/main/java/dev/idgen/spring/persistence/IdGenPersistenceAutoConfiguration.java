package dev.idgen.spring.persistence;

import dev.idgen.spring.internal.OnIdGenEnabledCondition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;

/**
 * Applies {@code @SnowflakeId} in the persistence libraries other than Hibernate. The adapters are also defined while
 * idgen is disabled, so that an insert fails instead of writing a row without an id.
 */
@AutoConfiguration
public final class IdGenPersistenceAutoConfiguration {
    IdGenPersistenceAutoConfiguration() {}

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.jdbc.core.mapping.JdbcMappingContext")
    static class DataJdbcConfiguration {
        @Bean
        DataJdbcIdCallback idgenDataJdbcCallback(ConfigurableListableBeanFactory beanFactory, Environment environment) {
            return new DataJdbcIdCallback(beanFactory, new IdSource(beanFactory, environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.data.r2dbc.mapping.R2dbcMappingContext")
    static class DataR2dbcConfiguration {
        @Bean
        DataR2dbcIdCallback idgenDataR2dbcCallback(
                ConfigurableListableBeanFactory beanFactory, Environment environment) {
            return new DataR2dbcIdCallback(beanFactory, new IdSource(beanFactory, environment));
        }

        @Bean
        DataR2dbcIdCallback.IdConfirmationCallback idgenDataR2dbcConfirmationCallback(DataR2dbcIdCallback callback) {
            return callback.new IdConfirmationCallback();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.apache.ibatis.session.SqlSessionFactory")
    static class MyBatisConfiguration {
        @Bean
        static MyBatisPostProcessor idgenMyBatisPostProcessor(
                ConfigurableListableBeanFactory beanFactory, Environment environment) {
            return new MyBatisPostProcessor(new IdSource(beanFactory, environment));
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnIdGenEnabledCondition.class)
    @ConditionalOnClass(
            name = {
                "jakarta.persistence.EntityManagerFactory",
                "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"
            })
    static class JpaProviderConfiguration {
        @Bean
        static JpaProviderCheck idgenJpaProviderCheck() {
            return new JpaProviderCheck();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnIdGenEnabledCondition.class)
    @ConditionalOnClass(name = "org.springframework.data.mapping.context.MappingContext")
    static class DataModuleConfiguration {
        @Bean
        DataModuleCheck idgenDataModuleCheck(ConfigurableListableBeanFactory beanFactory) {
            return new DataModuleCheck(beanFactory);
        }
    }
}
