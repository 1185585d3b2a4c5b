package dev.idgen.spring.forms;

import dev.idgen.forms.OpaqueIds;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.internal.EnvironmentSettings;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.env.Environment;
import org.springframework.util.function.SingletonSupplier;

/** Supports {@link OpaqueId} and {@code idgen.json.large-longs-as-strings} in Jackson 3, Spring MVC and WebFlux. */
@AutoConfiguration
public final class IdFormsAutoConfiguration {
    static final String OPAQUE_IDS_BEAN = "idgenOpaqueIds";

    private static final String JACKSON_3_MAPPER = "tools.jackson.databind.ObjectMapper";

    IdFormsAutoConfiguration() {}

    /** Lazy, so that only an application that uses opaque ids needs a key. */
    @Bean(OPAQUE_IDS_BEAN)
    @Lazy
    @ConditionalOnMissingBean
    OpaqueIds idgenOpaqueIds(Environment environment) {
        return new OpaqueIds(readKeys(environment));
    }

    @Bean
    OpaqueIdToStringConverter idgenOpaqueIdToStringConverter(BeanFactory beanFactory) {
        return new OpaqueIdToStringConverter(newOpaqueIdsSupplier(beanFactory));
    }

    @Bean
    static FormsPostProcessor idgenFormsPostProcessor(ListableBeanFactory beanFactory, Environment environment) {
        return new FormsPostProcessor(
                beanFactory,
                newOpaqueIdsSupplier(beanFactory),
                !readKeys(environment).isEmpty());
    }

    @Bean
    HttpMapperGuard idgenHttpMapperGuard(ListableBeanFactory beanFactory, FormsPostProcessor postProcessor) {
        return new HttpMapperGuard(beanFactory, postProcessor);
    }

    private static List<String> readKeys(Environment environment) {
        return EnvironmentSettings.createReader(environment)
                .find(Settings.OPAQUE_KEYS)
                .orElse(List.of());
    }

    private static boolean isLargeLongsEnabled(Environment environment) {
        SettingReader settings = EnvironmentSettings.createReader(environment);
        return settings.get(Settings.ENABLED)
                && settings.find(Settings.JSON_LARGE_LONGS_AS_STRINGS).orElse(false);
    }

    /** The supplier resolves the lazy bean on first use, and caches it. */
    private static Supplier<OpaqueIds> newOpaqueIdsSupplier(BeanFactory beanFactory) {
        return SingletonSupplier.<OpaqueIds>of(() -> beanFactory.getBean(OpaqueIds.class))::obtain;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(name = JACKSON_3_MAPPER)
    static class JacksonConfiguration {
        @Bean
        @Lazy
        OpaqueIdModule idgenOpaqueIdModule(BeanFactory beanFactory) {
            return new OpaqueIdModule(newOpaqueIdsSupplier(beanFactory));
        }

        @Bean
        @Lazy
        LargeLongModule idgenLargeLongModule(Environment environment) {
            return new LargeLongModule(isLargeLongsEnabled(environment));
        }
    }
}
