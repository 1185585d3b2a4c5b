package dev.idgen.spring.actuate;

import dev.idgen.SnowflakeGenerator;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;

/** Records Snowflake generator beans as they are created. Looking them up by type would instantiate the lazy ones. */
final class GeneratorRegistry implements BeanPostProcessor {
    static final String NO_GENERATOR_MESSAGE = "The application has created no SnowflakeGenerator bean.";

    private final ConfigurableListableBeanFactory beanFactory;
    private final List<GeneratorMonitor> monitors = new CopyOnWriteArrayList<>();
    private final List<Consumer<GeneratorMonitor>> listeners = new ArrayList<>();

    GeneratorRegistry(ConfigurableListableBeanFactory beanFactory) {
        this.beanFactory = beanFactory;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof SnowflakeGenerator generator
                && beanFactory.containsBeanDefinition(beanName)
                && beanFactory.getMergedBeanDefinition(beanName).isSingleton()) {
            boolean primary = beanFactory.getMergedBeanDefinition(beanName).isPrimary();
            addMonitor(new GeneratorMonitor(beanName, generator, System::nanoTime), primary);
        }
        return bean;
    }

    private synchronized void addMonitor(GeneratorMonitor monitor, boolean primary) {
        monitors.add(primary ? 0 : monitors.size(), monitor);
        listeners.forEach(listener -> listener.accept(monitor));
    }

    /** Returns a monitor for each generator created so far, starting with the primary bean. */
    List<GeneratorMonitor> getMonitors() {
        return List.copyOf(monitors);
    }

    @Nullable
    GeneratorMonitor getPrimaryMonitor() {
        return monitors.isEmpty() ? null : monitors.getFirst();
    }

    /** Calls {@code listener} for each existing monitor, and for each one that is added later. */
    synchronized void addListener(Consumer<GeneratorMonitor> listener) {
        monitors.forEach(listener);
        listeners.add(listener);
    }
}
