package dev.idgen.hibernate;

import dev.idgen.InvalidConfigurationException;
import java.util.List;
import java.util.Map;
import org.hibernate.Hibernate;
import org.hibernate.TransientObjectException;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.hibernate.engine.spi.VersionValue;
import org.hibernate.event.service.spi.EventListenerRegistry;
import org.hibernate.event.spi.EventType;
import org.hibernate.event.spi.MergeContext;
import org.hibernate.event.spi.MergeEvent;
import org.hibernate.event.spi.MergeEventListener;
import org.hibernate.event.spi.PreUpsertEvent;
import org.hibernate.event.spi.PreUpsertEventListener;
import org.hibernate.id.IdentifierGenerationException;
import org.hibernate.metamodel.spi.EntityInstantiator;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/** Rejects the mappings and operations with which a primary key's value could overwrite a row or restore a deleted one. */
record AssignedIdCheck(Map<String, List<AnnotatedAttribute>> idAttributesByEntityName)
        implements PreUpsertEventListener, MergeEventListener {

    /** Fails the start-up if merging a deleted entity would insert it again, unless the annotation allows that. */
    void validateEntities(SessionFactoryImplementor factory) {
        idAttributesByEntityName.forEach((entityName, attributes) -> {
            EntityPersister persister = factory.getMappingMetamodel().getEntityDescriptor(entityName);
            for (AnnotatedAttribute attribute : attributes) {
                if (attribute.getAnnotation().allowAssigned() && !hasNullableVersion(persister)) {
                    validateUnversionedKey(attribute, persister);
                }
            }
        });
    }

    private static void validateUnversionedKey(AnnotatedAttribute attribute, EntityPersister persister) {
        if (!attribute.getAnnotation().allowUnversioned()) {
            throw new InvalidConfigurationException(
                    attribute + " has allowAssigned = true, but " + persister.getEntityName() + " has no @Version that"
                            + " is null in a new instance. Merging a deleted entity would insert its row again.",
                    "Add `@Version Long version` without an initial value. If the application never merges a deleted"
                            + " entity, set allowUnversioned = true in @SnowflakeId instead.");
        }
        Object initialValue = readInitialValue(attribute, persister);
        if (initialValue != null && initialValue.equals(readInitialValue(attribute, persister))) {
            throw new InvalidConfigurationException(
                    attribute + " is " + initialValue + " in every new instance, which counts as an assigned id. Each"
                            + " merged entity would overwrite the row of the previous one.",
                    "Initialize the attribute to null or 0.");
        }
    }

    private static @Nullable Object readInitialValue(AnnotatedAttribute attribute, EntityPersister persister) {
        EntityInstantiator instantiator = persister.getRepresentationStrategy().getInstantiator();
        if (!instantiator.canBeInstantiated()) {
            return null;
        }
        Object entity = instantiator.instantiate();
        return attribute.readAssignedValue(
                entity, persister.getIdentifierMapping().getIdentifier(entity));
    }

    /** A version that starts at 0 does not distinguish a new entity from one that was stored but never updated. */
    private static boolean hasNullableVersion(EntityPersister persister) {
        return persister.isVersioned()
                && !VersionValue.UNDEFINED.equals(persister.getVersionMapping().getUnsavedStrategy());
    }

    void registerListeners(SessionFactoryImplementor factory) {
        EventListenerRegistry listeners = factory.getServiceRegistry().requireService(EventListenerRegistry.class);
        listeners.appendListeners(EventType.PRE_UPSERT, this);
        listeners.appendListeners(EventType.MERGE, this);
    }

    /** Rejects an upsert without an id. An upsert calls no generator, so Hibernate would write the id 0. */
    @Override
    public boolean onPreUpsert(PreUpsertEvent event) {
        for (AnnotatedAttribute attribute : getIdAttributes(event.getPersister())) {
            if (attribute.readAssignedValue(event.getEntity(), event.getId()) == null) {
                throw new TransientObjectException(
                        attribute + " is not set, and an upsert does not generate it. Use insert for a new entity.");
            }
        }
        return false; // True would veto the upsert.
    }

    @Override
    public void onMerge(MergeEvent event, MergeContext copiedEntities) {
        onMerge(event);
    }

    /** Runs after Hibernate's listener, and rejects the merge of a new entity onto an existing row with the id 0. */
    @Override
    @SuppressWarnings("ReferenceEquality") // An entity's equals method may compare ids.
    public void onMerge(MergeEvent event) {
        if (event.getResult() == null || !Hibernate.isInitialized(event.getOriginal())) {
            return;
        }
        Object original = Hibernate.unproxy(event.getOriginal());
        Object result = Hibernate.unproxy(event.getResult());
        if (original == result) {
            return; // The entity was already managed.
        }
        EntityPersister persister = event.getSession().getEntityPersister(event.getEntityName(), result);
        for (AnnotatedAttribute attribute : getIdAttributes(persister)) {
            if (attribute.getAnnotation().allowAssigned()
                    && !hasNullableVersion(persister)
                    && attribute.readAssignedValue(result, persister.getIdentifier(result, event.getSession()))
                            == null) {
                throw new IdentifierGenerationException(attribute + " is unassigned, but a row with that value as its"
                        + " id exists, and the merge would overwrite it. Give that row another id, or use persist.");
            }
        }
    }

    private List<AnnotatedAttribute> getIdAttributes(EntityPersister persister) {
        return idAttributesByEntityName.getOrDefault(persister.getEntityName(), List.of());
    }
}
