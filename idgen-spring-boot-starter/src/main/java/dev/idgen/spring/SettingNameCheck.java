package dev.idgen.spring;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.config.SettingNames;
import java.util.List;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;

/** Fails the start-up on a misspelt setting name in any property source, before any bean is created. */
final class SettingNameCheck implements BeanFactoryPostProcessor {
    private final List<? extends EnumerablePropertySource<?>> sources;

    SettingNameCheck(ConfigurableEnvironment environment) {
        sources = environment.getPropertySources().stream()
                .filter(EnumerablePropertySource.class::isInstance)
                .map(source -> (EnumerablePropertySource<?>) source)
                .toList();
    }

    @Override
    public void postProcessBeanFactory(ConfigurableListableBeanFactory beanFactory) {
        sources.forEach(source -> List.of(source.getPropertyNames()).forEach(this::checkName));
    }

    private void checkName(String name) {
        try {
            SettingNames.rejectUnknown(List.of(name));
        } catch (InvalidConfigurationException e) {
            // In idgen.datacenter.id=${IDGEN_DATACENTER}, the variable is the application's own.
            if (!isUsedInPlaceholder(name)) {
                throw e;
            }
        }
    }

    private boolean isUsedInPlaceholder(String name) {
        for (EnumerablePropertySource<?> source : sources) {
            for (String propertyName : source.getPropertyNames()) {
                if (source.getProperty(propertyName) instanceof CharSequence value
                        && (value.toString().contains("${" + name + "}")
                                || value.toString().contains("${" + name + ":"))) {
                    return true;
                }
            }
        }
        return false;
    }
}
