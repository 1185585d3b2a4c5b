package dev.idgen.spring.persistence;

import dev.idgen.hibernate.SnowflakeId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.data.relational.core.mapping.RelationalMappingContext;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/** Reads the generated attributes and the child entities of each class from Spring Data's mapping contexts. */
final class AggregateModel {
    record EntityModel(
            RelationalPersistentEntity<?> mapping,
            Map<RelationalPersistentProperty, GeneratedAttribute> attributes,
            List<RelationalPersistentProperty> childProperties) {}

    private final ListableBeanFactory beanFactory;
    private final Class<? extends RelationalMappingContext> contextType;
    private final Supplier<RelationalMappingContext> defaultContext;
    private final Map<Class<?>, EntityModel> modelsByType = new ConcurrentHashMap<>();

    /** @param defaultContext maps the entities of a template whose mapping context is not a bean */
    AggregateModel(
            ListableBeanFactory beanFactory,
            Class<? extends RelationalMappingContext> contextType,
            Supplier<RelationalMappingContext> defaultContext) {
        this.beanFactory = beanFactory;
        this.contextType = contextType;
        this.defaultContext = defaultContext;
    }

    /** Fails for an attribute type that cannot hold an id, and if an entity needs a generator that does not exist. */
    void validateEntities(IdSource idSource) {
        idSource.registerDependentBeans(contextType);
        for (RelationalMappingContext context : getContexts()) {
            for (RelationalPersistentEntity<?> mapping : context.getPersistentEntities()) {
                if (!createEntityModel(mapping).attributes().isEmpty()) {
                    idSource.requireGeneratorIfEnabled();
                }
            }
        }
    }

    /** Never blocks, and is therefore false until {@link #getEntityModel} has inspected {@code type}. */
    boolean isKnownToNeedNoIds(Class<?> type) {
        EntityModel model = modelsByType.get(type);
        return model != null
                && model.attributes().isEmpty()
                && model.childProperties().isEmpty();
    }

    EntityModel getEntityModel(Class<?> type) {
        EntityModel model = modelsByType.get(type);
        if (model == null) {
            // Not computeIfAbsent, because the lookup may create beans that save entities.
            List<? extends RelationalMappingContext> contexts = getContexts();
            RelationalMappingContext context = contexts.stream()
                    .filter(candidate -> candidate.hasPersistentEntityFor(type))
                    .map(RelationalMappingContext.class::cast)
                    .findFirst()
                    .orElseGet(() -> contexts.isEmpty() ? defaultContext.get() : contexts.getFirst());
            model = createEntityModel(context.getRequiredPersistentEntity(type));
            modelsByType.put(type, model);
        }
        return model;
    }

    private List<? extends RelationalMappingContext> getContexts() {
        return beanFactory.getBeanProvider(contextType).stream().toList();
    }

    private static EntityModel createEntityModel(RelationalPersistentEntity<?> mapping) {
        Map<RelationalPersistentProperty, GeneratedAttribute> attributes = new LinkedHashMap<>();
        List<RelationalPersistentProperty> childProperties = new ArrayList<>();
        for (RelationalPersistentProperty property : mapping) {
            SnowflakeId annotation = property.findAnnotation(SnowflakeId.class);
            if (annotation != null) {
                attributes.put(
                        property,
                        GeneratedAttribute.of(mapping.getType(), property.getName(), property.getType(), annotation));
            } else if (property.isEntity()) {
                childProperties.add(property);
            }
        }
        return new EntityModel(mapping, attributes, childProperties);
    }
}
