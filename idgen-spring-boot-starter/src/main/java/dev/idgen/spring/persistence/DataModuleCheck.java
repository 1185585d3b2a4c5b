package dev.idgen.spring.persistence;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.hibernate.SnowflakeId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.data.mapping.PersistentEntity;
import org.springframework.data.mapping.PersistentProperty;
import org.springframework.data.mapping.context.MappingContext;

/** Fails the start-up if only a Spring Data module without an adapter maps an id that has {@link SnowflakeId}. */
final class DataModuleCheck implements SmartInitializingSingleton {
    /** Package names, because each module is optional. */
    private static final List<String> SUPPORTED_MODULES = List.of(
            "org.springframework.data.jpa.", "org.springframework.data.jdbc.", "org.springframework.data.r2dbc.");

    private final ListableBeanFactory beanFactory;

    DataModuleCheck(ListableBeanFactory beanFactory) {
        this.beanFactory = beanFactory;
    }

    @Override
    public void afterSingletonsInstantiated() {
        List<MappingContext<?, ?>> supportedContexts = new ArrayList<>();
        List<MappingContext<?, ?>> otherContexts = new ArrayList<>();
        for (MappingContext<?, ?> context :
                beanFactory.getBeansOfType(MappingContext.class, false, false).values()) {
            (isSupported(context) ? supportedContexts : otherContexts).add(context);
        }
        for (MappingContext<?, ?> context : otherContexts) {
            for (PersistentEntity<?, ?> entity : context.getPersistentEntities()) {
                PersistentProperty<?> id = entity.getIdProperty();
                // An entity that is also saved to a search index or a cache gets its id from the supported module.
                if (id != null
                        && id.isAnnotationPresent(SnowflakeId.class)
                        && supportedContexts.stream()
                                .noneMatch(supported -> supported.hasPersistentEntityFor(entity.getType()))) {
                    throw new InvalidConfigurationException(
                            "@SnowflakeId in " + entity.getName()
                                    + " would be ignored, because idgen does not support the"
                                    + " Spring Data module of "
                                    + context.getClass().getSimpleName() + ".",
                            "Replace the annotation with @JsonId, and assign IdGenerator.nextId() to the attribute.");
                }
            }
        }
    }

    private static boolean isSupported(MappingContext<?, ?> context) {
        return Stream.<Class<?>>iterate(context.getClass(), type -> type != null, Class::getSuperclass)
                .anyMatch(type -> SUPPORTED_MODULES.stream().anyMatch(type.getName()::startsWith));
    }
}
