package dev.idgen.spring.actuate;

import dev.idgen.spring.internal.OnIdGenEnabledCondition;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** Adds health, the {@code idgen} endpoint and metrics, each if its library is on the class path. */
@AutoConfiguration
@Conditional(OnIdGenEnabledCondition.class)
public final class IdGenActuatorAutoConfiguration {
    private static final String HEALTH_INDICATOR_BEAN = "idgenHealthIndicator";

    IdGenActuatorAutoConfiguration() {}

    @Bean
    static GeneratorRegistry idgenGeneratorRegistry(ConfigurableListableBeanFactory beanFactory) {
        return new GeneratorRegistry(beanFactory);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
    static class HealthConfiguration {
        @Bean(HEALTH_INDICATOR_BEAN)
        @ConditionalOnMissingBean(name = HEALTH_INDICATOR_BEAN)
        @ConditionalOnEnabledHealthIndicator("idgen")
        HealthIndicator idgenHealthIndicator(GeneratorRegistry generators) {
            return new IdGenHealthIndicator(generators::getMonitors);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(
            name = "org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint")
    static class EndpointConfiguration {
        @Bean
        @ConditionalOnAvailableEndpoint
        IdGenEndpoint idgenEndpoint(GeneratorRegistry generators) {
            return new IdGenEndpoint(generators);
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
    static class MetricsConfiguration {
        @Bean
        MeterBinder idgenMetrics(GeneratorRegistry generators) {
            return meterRegistry -> generators.addListener(monitor -> GeneratorMeters.register(monitor, meterRegistry));
        }
    }
}
