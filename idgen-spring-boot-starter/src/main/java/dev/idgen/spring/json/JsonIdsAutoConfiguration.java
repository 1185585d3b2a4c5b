package dev.idgen.spring.json;

import dev.idgen.spring.internal.HttpMapperCustomizer;
import dev.idgen.spring.internal.OnIdGenEnabledCondition;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.core.env.Environment;

/** Keeps JavaScript clients from rounding the ids in the responses of Spring MVC and WebFlux. */
@AutoConfiguration
@ConditionalOnClass(name = "org.springframework.http.converter.HttpMessageConverter")
@ImportRuntimeHints(CodecRuntimeHints.class)
public final class JsonIdsAutoConfiguration {
    JsonIdsAutoConfiguration() {}

    /** The other beans stay if idgen is disabled, because the annotations on ids still take effect. */
    @Bean
    @Conditional(OnIdGenEnabledCondition.class)
    static StringIdCustomizer idgenStringIdCustomizer(Environment environment) {
        return new StringIdCustomizer(environment);
    }

    /** Runs after every other bean has configured the mappers, or has taken the server's converters for a client. */
    @Bean
    SmartInitializingSingleton idgenServerCodecInstaller(
            ListableBeanFactory beanFactory, ObjectProvider<HttpMapperCustomizer> customizers) {
        return () -> {
            CodecCopier copier = new CodecCopier(customizers.orderedStream().toList());
            new ServerCodecs(beanFactory, copier).replaceCodecs();
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = "org.springdoc.core.customizers.ParameterCustomizer")
    static class SpringdocConfiguration {
        @Bean
        IdSchemaConverter idgenIdSchemaConverter() {
            return new IdSchemaConverter();
        }
    }
}
