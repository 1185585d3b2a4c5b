package dev.idgen.spring.json;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.config.LayoutSettings;
import dev.idgen.forms.JavaScriptIds;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.internal.EnvironmentSettings;
import dev.idgen.spring.internal.HttpMapperCustomizer;
import dev.idgen.spring.internal.MapperLibrary;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongPredicate;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.core.env.Environment;

/**
 * Copies a mapper so that it writes the longs that {@code idgen.json.large-longs-as-strings} selects as strings. It
 * learns the layouts of generator beans as they are created, because requesting a lazy one could acquire a worker.
 */
final class StringIdCustomizer implements HttpMapperCustomizer, BeanPostProcessor {
    private final Environment environment;
    private final Set<IdLayout> layouts = new HashSet<>();
    private volatile LongPredicate isLargeId = _ -> false;

    StringIdCustomizer(Environment environment) {
        this.environment = environment;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        IdLayout layout = bean instanceof IdGenerator generator ? generator.layout() : null;
        if (layout != null) {
            addLayout(layout);
        }
        return bean;
    }

    @Override
    public Object customizeMapper(MapperLibrary library, Object mapper) {
        Optional<Boolean> setting =
                EnvironmentSettings.createReader(environment).find(Settings.JSON_LARGE_LONGS_AS_STRINGS);
        if (!setting.orElse(true)) {
            return mapper;
        }
        addLayout(readConfiguredLayout());
        LongPredicate requiresString =
                setting.isPresent() ? JavaScriptIds::exceedsSafeRange : value -> isLargeId.test(value);
        return switch (library) {
            case JACKSON_3 -> Jackson3IdGenerator.copyMapper(mapper, requiresString);
            case JACKSON_2 -> Jackson2IdGenerator.copyMapper(mapper, requiresString);
            case GSON -> GsonIdAdapterFactory.copyMapper(mapper, requiresString);
            case JSON_B -> JsonbIdWriter.wrapMapper(mapper, requiresString);
        };
    }

    private synchronized void addLayout(IdLayout layout) {
        if (layouts.add(layout)) {
            LongPredicate added = new JavaScriptIds(layout, InstantSource.system())::requiresString;
            isLargeId = layouts.size() == 1 ? added : isLargeId.or(added);
        }
    }

    private IdLayout readConfiguredLayout() {
        Map<String, String> properties = new HashMap<>();
        for (Setting<?> setting : Settings.getAll()) {
            if (setting.name().startsWith("idgen.layout.")) {
                properties.computeIfAbsent(setting.name(), name -> EnvironmentSettings.findRawValue(environment, name));
            }
        }
        return LayoutSettings.read(properties);
    }
}
