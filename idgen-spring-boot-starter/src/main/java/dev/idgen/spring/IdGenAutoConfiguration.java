package dev.idgen.spring;

import dev.idgen.IdGenerator;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.internal.util.Settings;
import dev.idgen.segment.SegmentGenerator;
import dev.idgen.spring.internal.EnvironmentSettings;
import dev.idgen.spring.internal.OnIdGenEnabledCondition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.sql.init.dependency.DependsOnDatabaseInitialization;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * Defines an {@link IdGenerator} bean unless the application defines one, and passes the bean to Hibernate.
 *
 * <p>No bean definition here depends on a data source, so the order of auto-configurations does not matter.
 */
@AutoConfiguration
@ImportRuntimeHints(IdGenRuntimeHints.class)
public final class IdGenAutoConfiguration {
    static final String GENERATOR_BEAN = "idgenGenerator";
    static final String DATABASE_INITIALIZED_BEAN = "idgenDatabaseInitialized";

    IdGenAutoConfiguration() {}

    @Bean
    @Conditional(OnIdGenEnabledCondition.class)
    static SettingNameCheck idgenSettingNameCheck(ConfigurableEnvironment environment) {
        return new SettingNameCheck(environment);
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnIdGenEnabledCondition.class)
    @ConditionalOnMissingBean(IdGenerator.class)
    static class GeneratorConfiguration {
        @Bean
        SpringStoreContext idgenStoreContext(ConfigurableListableBeanFactory beanFactory, Environment environment) {
            return new SpringStoreContext(beanFactory, environment);
        }

        @Bean
        GeneratorLifecycle idgenLifecycle(
                ConfigurableListableBeanFactory beanFactory, SpringStoreContext storeContext) {
            return new GeneratorLifecycle(beanFactory, storeContext);
        }

        /** Lazy, so that a context with neither a lease store nor a fixed worker starts if no bean needs ids. */
        @Bean(GENERATOR_BEAN)
        @Lazy
        @Conditional(SegmentsDisabledCondition.class)
        SnowflakeGenerator idgenGenerator(GeneratorLifecycle lifecycle) {
            return lifecycle.createGenerator(SnowflakeGenerator.class);
        }

        @Bean(GENERATOR_BEAN)
        @Lazy
        @Conditional(SegmentsEnabledCondition.class)
        SegmentGenerator idgenSegmentGenerator(GeneratorLifecycle lifecycle) {
            return lifecycle.createGenerator(SegmentGenerator.class);
        }

        /** Requesting this bean runs Flyway or Liquibase. Annotating the generator would be a circular reference. */
        @Bean(DATABASE_INITIALIZED_BEAN)
        @Lazy
        @DependsOnDatabaseInitialization
        GeneratorLifecycle.DatabaseInitializedMarker idgenDatabaseInitialized() {
            return new GeneratorLifecycle.DatabaseInitializedMarker();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnIdGenEnabledCondition.class)
    @ConditionalOnClass(name = "org.crac.Resource")
    static class CheckpointConfiguration {
        @Bean
        static CheckpointHandler idgenCheckpointHandler() {
            return new CheckpointHandler();
        }
    }

    /** Also applies while idgen is disabled. Otherwise Hibernate would create a generator of its own. */
    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = {"org.hibernate.Session", "org.springframework.orm.jpa.AbstractEntityManagerFactoryBean"})
    static class HibernateConfiguration {
        @Bean
        static HibernateGeneratorPostProcessor idgenHibernateGeneratorPostProcessor(
                ConfigurableListableBeanFactory beanFactory, Environment environment) {
            return new HibernateGeneratorPostProcessor(beanFactory, environment);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnIdGenEnabledCondition.class)
    @ConditionalOnClass(name = {"org.hibernate.Session", "com.zaxxer.hikari.HikariDataSource"})
    static class BatchRewritingConfiguration {
        @Bean
        static BatchRewritingPostProcessor idgenBatchRewritingPostProcessor(Environment environment) {
            return new BatchRewritingPostProcessor(environment);
        }
    }

    /** Unlike {@code @ConditionalOnProperty}, parses the setting as the generator does, including blank or padded values. */
    static class SegmentsEnabledCondition implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return EnvironmentSettings.createReader(context.getEnvironment()).get(Settings.SEGMENT_ENABLED);
        }
    }

    static final class SegmentsDisabledCondition extends SegmentsEnabledCondition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return !super.matches(context, metadata);
        }
    }
}
