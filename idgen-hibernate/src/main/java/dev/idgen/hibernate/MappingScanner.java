package dev.idgen.hibernate;

import dev.idgen.InvalidConfigurationException;
import java.lang.reflect.Member;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.hibernate.boot.Metadata;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.mapping.Collection;
import org.hibernate.mapping.Column;
import org.hibernate.mapping.Component;
import org.hibernate.mapping.DependantValue;
import org.hibernate.mapping.IndexedCollection;
import org.hibernate.mapping.OneToOne;
import org.hibernate.mapping.PersistentClass;
import org.hibernate.mapping.Property;
import org.hibernate.mapping.Selectable;
import org.hibernate.mapping.Table;
import org.hibernate.mapping.ToOne;
import org.hibernate.mapping.Value;
import org.jspecify.annotations.Nullable;

/**
 * Finds every column of a persistence unit's mapping that will hold a Snowflake id: the generated columns, and the columns
 * that reference them directly or transitively. Rejects a {@link SnowflakeId} that Hibernate would ignore.
 */
final class MappingScanner {
    /**
     * The result of a scan.
     *
     * @param idAttributesByEntityName the annotated attributes in each entity's primary key
     */
    record Result(
            Map<IdColumn, ColumnSource> columns, Map<String, List<AnnotatedAttribute>> idAttributesByEntityName) {}

    /** The part of the mapping that contains a value. */
    private enum Container {
        ENTITY,
        COLLECTION
    }

    private final Metadata metadata;
    private final SessionFactoryImplementor factory;
    private final Map<IdColumn, ColumnSource> columns = new LinkedHashMap<>();
    private final Map<IdColumn, List<IdColumn>> referencingColumns = new HashMap<>();
    private final Map<String, List<AnnotatedAttribute>> idAttributesByEntityName = new HashMap<>();

    private MappingScanner(Metadata metadata, SessionFactoryImplementor factory) {
        this.metadata = metadata;
        this.factory = factory;
    }

    static Result scanMapping(Metadata metadata, SessionFactoryImplementor factory) {
        MappingScanner scanner = new MappingScanner(metadata, factory);
        metadata.getEntityBindings().forEach(scanner::scanEntity);
        metadata.getCollectionBindings().forEach(scanner::scanCollection);
        scanner.addReferencingColumns();
        return new Result(scanner.columns, scanner.idAttributesByEntityName);
    }

    private void scanEntity(PersistentClass entity) {
        PersistentClass root = entity.getRootClass();
        Class<?> entityClass = entity.getMappedClass();
        idAttributesByEntityName.put(
                entity.getEntityName(), scanProperties(entityClass, getIdProperties(root), Container.ENTITY));
        if (factory.getMappingMetamodel()
                        .getEntityDescriptor(entity.getEntityName())
                        .getGenerator()
                instanceof SnowflakeIdentifierGenerator) {
            addGeneratedColumns(root.getIdentifier(), "the id of " + root.getEntityName());
        }
        scanProperties(entityClass, entity.getProperties(), Container.ENTITY);
        recordReference(root.getIdentifier(), entity.getTable(), entity.getKey());
        entity.getJoins().forEach(join -> recordReference(root.getIdentifier(), join.getTable(), join.getKey()));
    }

    private static List<Property> getIdProperties(PersistentClass root) {
        if (root.getIdentifierProperty() != null) {
            return List.of(root.getIdentifierProperty());
        }
        if (root.getIdentifierMapper() != null) {
            return root.getIdentifierMapper().getProperties();
        }
        return root.getIdentifier() instanceof Component compositeId ? compositeId.getProperties() : List.of();
    }

    private void scanCollection(Collection collection) {
        if (collection.getKey() instanceof DependantValue key) {
            recordReference(key.getWrappedValue(), key.getTable(), key);
        }
        scanValue(collection.getElement(), Container.COLLECTION);
        if (collection instanceof IndexedCollection indexedCollection) {
            scanValue(indexedCollection.getIndex(), Container.COLLECTION);
        }
    }

    /**
     * Returns the annotated attributes among {@code properties} and in their embeddables.
     *
     * @param ownerClass null for a mapping without Java classes, such as that of an Envers audit table
     */
    private List<AnnotatedAttribute> scanProperties(
            @Nullable Class<?> ownerClass, List<Property> properties, Container container) {
        List<AnnotatedAttribute> declaredAttributes = AnnotatedAttribute.findAttributes(ownerClass);
        List<AnnotatedAttribute> mappedAttributes = new ArrayList<>();
        for (Property property : properties) {
            List<AnnotatedAttribute> candidates = declaredAttributes.stream()
                    .filter(attribute -> attribute.matchesProperty(property.getName()))
                    .toList();
            if (ownerClass != null && !candidates.isEmpty()) {
                AnnotatedAttribute attribute = selectEffectiveAttribute(
                        candidates, property.getGetter(ownerClass).getMember(), container);
                addGeneratedColumns(property.getValue(), attribute.toString());
                mappedAttributes.add(attribute);
            }
            mappedAttributes.addAll(scanValue(property.getValue(), container));
        }
        return mappedAttributes;
    }

    /** Returns the annotated attributes of an embeddable, and an empty list for any other value. */
    private List<AnnotatedAttribute> scanValue(@Nullable Value value, Container container) {
        if (value instanceof Component embeddable) {
            return scanProperties(findEmbeddableClass(embeddable), embeddable.getProperties(), container);
        }
        if (value instanceof ToOne association) {
            scanAssociation(association);
        }
        return List.of();
    }

    static @Nullable Class<?> findEmbeddableClass(Component embeddable) {
        return embeddable.isDynamic() || embeddable.getComponentClassName() == null
                ? null
                : embeddable.getComponentClass();
    }

    private void scanAssociation(ToOne association) {
        PersistentClass target = metadata.getEntityBinding(association.getReferencedEntityName());
        boolean hasForeignKey = !(association instanceof OneToOne oneToOne) || oneToOne.isConstrained();
        if (target != null && hasForeignKey) {
            String propertyName = association.getReferencedPropertyName();
            Value referencedValue = propertyName == null
                    ? target.getIdentifier()
                    : target.getReferencedProperty(propertyName).getValue();
            recordReference(referencedValue, association.getTable(), association);
        }
    }

    /** Returns the candidate whose annotation Hibernate applies. It silently ignores others and leaves the column null. */
    private static AnnotatedAttribute selectEffectiveAttribute(
            List<AnnotatedAttribute> candidates, @Nullable Member accessedMember, Container container) {
        if (container == Container.COLLECTION) {
            throw new InvalidConfigurationException(
                    "@SnowflakeId on " + candidates.getFirst()
                            + " has no effect: Hibernate does not generate values in an element collection.",
                    "Map the element as an entity, or assign the attribute from an IdGenerator.");
        }
        return candidates.stream()
                .filter(attribute -> accessedMember == null
                        || attribute.determinesAccessType()
                        || attribute.member().getClass() == accessedMember.getClass())
                .findFirst()
                .orElseThrow(() -> new InvalidConfigurationException(
                        "@SnowflakeId on " + candidates.getFirst()
                                + " has no effect: Hibernate reads mappings either from fields"
                                + " or from getters, whichever has the @Id.",
                        "Move it to the field if @Id is on a field, or to the getter if @Id is on a getter."));
    }

    private void addGeneratedColumns(Value value, String attributeName) {
        for (Selectable selectable : value.getSelectables()) {
            if (selectable instanceof Column column) {
                columns.put(toIdColumn(value.getTable(), column), new ColumnSource(attributeName, true));
            }
        }
    }

    /** Records that each column of {@code referencingValue} copies the corresponding one of {@code referencedValue}. */
    private void recordReference(Value referencedValue, Table referencingTable, Value referencingValue) {
        List<Selectable> referenced = referencedValue.getSelectables();
        List<Selectable> referencing = referencingValue.getVirtualSelectables();
        if (referenced.size() != referencing.size()) {
            return;
        }
        for (int i = 0; i < referenced.size(); i++) {
            if (referenced.get(i) instanceof Column referencedColumn
                    && referencing.get(i) instanceof Column referencingColumn) {
                referencingColumns
                        .computeIfAbsent(
                                toIdColumn(referencedValue.getTable(), referencedColumn), _ -> new ArrayList<>())
                        .add(toIdColumn(referencingTable, referencingColumn));
            }
        }
    }

    /** Follows the recorded references breadth-first from the generated columns. */
    private void addReferencingColumns() {
        Deque<IdColumn> queue = new ArrayDeque<>(columns.keySet());
        for (IdColumn column = queue.poll(); column != null; column = queue.poll()) {
            String attributeName = Objects.requireNonNull(columns.get(column)).attributeName();
            for (IdColumn referencingColumn : referencingColumns.getOrDefault(column, List.of())) {
                if (columns.putIfAbsent(referencingColumn, new ColumnSource(attributeName, false)) == null) {
                    queue.add(referencingColumn);
                }
            }
        }
    }

    private IdColumn toIdColumn(Table table, Column column) {
        return new IdColumn(
                table.getQualifiedName(factory.getSqlStringGenerationContext()),
                column.getQuotedName(factory.getJdbcServices().getDialect()));
    }
}
