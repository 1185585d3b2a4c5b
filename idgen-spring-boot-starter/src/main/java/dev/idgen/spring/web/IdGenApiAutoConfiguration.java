package dev.idgen.spring.web;

import dev.idgen.IdGenerator;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.internal.EnvironmentSettings;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Serves the application's {@link IdGenerator} under {@code /api/v1/id}, if {@code idgen.api.enabled} is true. */
@AutoConfiguration
@Conditional(IdGenApiAutoConfiguration.OnApiEnabledCondition.class)
@ConditionalOnWebApplication
@Import({ServletIdController.class, ReactiveIdController.class})
@ImportRuntimeHints(IdGenApiAutoConfiguration.OpenApiRuntimeHints.class)
public final class IdGenApiAutoConfiguration {
    IdGenApiAutoConfiguration() {}

    /** Eager even with lazy initialization, so that a missing generator fails the start-up instead of the first request. */
    @Bean
    @Lazy(false)
    IdApi idgenApi(IdGenerator generator, Environment environment) {
        if (!isEnabled(environment)) {
            throw new InvalidConfigurationException(
                    Settings.ENABLED + " or " + Settings.API_ENABLED
                            + " is false at run time, but was true during Spring's AOT processing.",
                    "Build and run the application with the same value.");
        }
        return new IdApi(generator);
    }

    /** Replaces {@code @ConditionalOnProperty}, which would silently treat "true " and "ture" as false. */
    private static boolean isEnabled(Environment environment) {
        SettingReader settings = EnvironmentSettings.createReader(environment);
        return settings.get(Settings.ENABLED) && settings.get(Settings.API_ENABLED);
    }

    @Configuration(proxyBeanMethods = false)
    @Conditional(OnApiEnabledCondition.class)
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    static class ReactiveConfiguration {
        @Bean
        GenerateHandlerAdapter idgenGenerateHandlerAdapter(ApplicationContext context) {
            return new GenerateHandlerAdapter(context);
        }
    }

    static final class OnApiEnabledCondition implements Condition {
        @Override
        public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
            return isEnabled(context.getEnvironment());
        }
    }

    static final class OpenApiRuntimeHints implements RuntimeHintsRegistrar {
        @Override
        public void registerHints(RuntimeHints hints, @Nullable ClassLoader classLoader) {
            hints.resources().registerPattern(IdApi.OPENAPI_RESOURCE);
        }
    }
}
