package dev.idgen.spring.persistence;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.hibernate.internal.IdRules;
import dev.idgen.spring.persistence.AggregateModel.EntityModel;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.CollectionFactory;
import org.springframework.data.mapping.PersistentPropertyAccessor;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;

/** Assigns the missing ids of one aggregate for one save. Mutable entities are modified, and immutable ones copied. */
final class AggregateAssignment {
    private final AggregateModel model;
    private final IdSource idSource;
    private final List<Runnable> undoActions = new ArrayList<>();
    private @Nullable Supplier<InvalidConfigurationException> assignedValueError;
    private int generatedCount;

    AggregateAssignment(AggregateModel model, IdSource idSource) {
        this.model = model;
        this.idSource = idSource;
    }

    /** Returns {@code root} or its copy, with a value in every generated attribute. */
    Object assignIds(Object root) {
        EntityModel rootModel = model.getEntityModel(root.getClass());
        boolean isNew = rootModel.mapping().isNew(root);
        RelationalPersistentProperty idProperty = rootModel.mapping().getIdProperty();
        GeneratedAttribute idAttribute = rootModel.attributes().get(idProperty);
        if (!isNew && idProperty != null && idAttribute != null) {
            Object id = rootModel.mapping().getPropertyAccessor(root).getProperty(idProperty);
            if (!IdRules.isAssigned(id)) {
                throw new InvalidConfigurationException(
                        idAttribute.qualifiedName() + " has the unassigned value '" + id
                                + "', but Spring Data treats the entity as saved and would update no row.",
                        "Initialize the id to null, or add a @Version attribute that is null in a new entity.");
            }
        }
        Object result = assignEntity(root);
        if (isNew) {
            rejectAssignedValues();
        }
        return result;
    }

    /** Fails if the aggregate had an assigned value that its annotation does not allow in an insert. */
    void rejectAssignedValues() {
        if (assignedValueError != null) {
            undoChanges();
            throw assignedValueError.get();
        }
    }

    boolean hasChangesToUndo() {
        return !undoActions.isEmpty();
    }

    /** Restores the modified entities. With an id but no row, the next save would be an update that writes nothing. */
    void undoChanges() {
        undoActions.reversed().forEach(Runnable::run);
        undoActions.clear();
    }

    private Object assignEntity(Object entity) {
        EntityModel entityModel = model.getEntityModel(entity.getClass());
        PersistentPropertyAccessor<Object> accessor = entityModel.mapping().getPropertyAccessor(entity);
        entityModel.attributes().forEach((property, attribute) -> {
            Object value = accessor.getProperty(property);
            if (!IdRules.isAssigned(value)) {
                setProperty(accessor, property, value, idSource.generateValue(attribute));
                generatedCount++;
            } else if (!attribute.allowAssigned() && assignedValueError == null) {
                assignedValueError = () -> IdRules.createAssignedValueException(attribute.qualifiedName(), value);
            }
        });
        for (RelationalPersistentProperty property : entityModel.childProperties()) {
            Object children = accessor.getProperty(property);
            if (children != null) {
                Object assignedChildren = assignChildren(property.getType(), children);
                if (isCopy(assignedChildren, children)) {
                    setProperty(accessor, property, children, assignedChildren);
                }
            }
        }
        return accessor.getBean();
    }

    private Object assignChildren(Class<?> propertyType, Object children) {
        int previousCount = generatedCount;
        boolean needsCopy = false;
        return switch (children) {
            case Collection<?> collection -> {
                Collection<@Nullable Object> copy = CollectionFactory.createCollection(propertyType, collection.size());
                for (Object child : collection) {
                    Object assignedChild = child == null ? null : assignEntity(child);
                    needsCopy |= isCopy(assignedChild, child);
                    copy.add(assignedChild);
                }
                // A new id can change the hash code of an element.
                yield needsCopy || (collection instanceof Set && generatedCount > previousCount) ? copy : children;
            }
            case Map<?, ?> map -> {
                Map<Object, @Nullable Object> copy = CollectionFactory.createMap(propertyType, map.size());
                for (Map.Entry<?, ?> entry : map.entrySet()) {
                    Object assignedChild = entry.getValue() == null ? null : assignEntity(entry.getValue());
                    needsCopy |= isCopy(assignedChild, entry.getValue());
                    copy.put(entry.getKey(), assignedChild);
                }
                yield needsCopy ? copy : children;
            }
            case Object[] array -> {
                Object[] copy = array.clone();
                for (int i = 0; i < array.length; i++) {
                    if (array[i] != null) {
                        copy[i] = assignEntity(array[i]);
                        needsCopy |= isCopy(copy[i], array[i]);
                    }
                }
                yield needsCopy ? copy : children;
            }
            default -> assignEntity(children);
        };
    }

    private void setProperty(
            PersistentPropertyAccessor<Object> accessor,
            RelationalPersistentProperty property,
            @Nullable Object oldValue,
            Object newValue) {
        Object entity = accessor.getBean();
        accessor.setProperty(property, newValue);
        if (!isCopy(accessor.getBean(), entity)) {
            undoActions.add(() -> model.getEntityModel(entity.getClass())
                    .mapping()
                    .getPropertyAccessor(entity)
                    .setProperty(property, oldValue));
        }
    }

    @SuppressWarnings("ReferenceEquality") // A copy can equal its original.
    private static boolean isCopy(@Nullable Object result, @Nullable Object original) {
        return result != original;
    }
}
