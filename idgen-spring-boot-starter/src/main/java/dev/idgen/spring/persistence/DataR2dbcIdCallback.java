package dev.idgen.spring.persistence;

import dev.idgen.spring.persistence.UnconfirmedIds.IdChange;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.reactivestreams.Publisher;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.data.r2dbc.mapping.OutboundRow;
import org.springframework.data.r2dbc.mapping.R2dbcMappingContext;
import org.springframework.data.r2dbc.mapping.event.AfterSaveCallback;
import org.springframework.data.r2dbc.mapping.event.BeforeConvertCallback;
import org.springframework.data.r2dbc.mapping.event.BeforeSaveCallback;
import org.springframework.data.relational.core.mapping.RelationalPersistentEntity;
import org.springframework.data.relational.core.mapping.RelationalPersistentProperty;
import org.springframework.data.relational.core.sql.SqlIdentifier;
import org.springframework.transaction.NoTransactionException;
import org.springframework.transaction.reactive.TransactionSynchronization;
import org.springframework.transaction.reactive.TransactionSynchronizationManager;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Assigns ids in Spring Data R2DBC. Like {@link DataJdbcIdCallback}, it runs after the auditing callback.
 *
 * <p>A mutable entity has no id while its insert runs. A repository starts no transaction, so after a failure the entity
 * would keep the id, and the next save would be an update that writes nothing.
 */
final class DataR2dbcIdCallback
        implements BeforeConvertCallback<Object>, BeforeSaveCallback<Object>, SmartInitializingSingleton {
    private final AggregateModel model;
    private final IdSource idSource;
    private final UnconfirmedIds unconfirmedIds = new UnconfirmedIds();

    DataR2dbcIdCallback(ListableBeanFactory beanFactory, IdSource idSource) {
        this.model = new AggregateModel(beanFactory, R2dbcMappingContext.class, R2dbcMappingContext::new);
        this.idSource = idSource;
    }

    @Override
    public void afterSingletonsInstantiated() {
        model.validateEntities(idSource);
    }

    @Override
    public Publisher<Object> onBeforeConvert(Object entity, SqlIdentifier table) {
        if (model.isKnownToNeedNoIds(entity.getClass())) {
            return Mono.just(entity);
        }
        AggregateAssignment assignment = new AggregateAssignment(model, idSource);
        // Any call of the generator can wait for the lease store or the clock, so none may run on an event loop.
        return undoOnRollback(assignment)
                .then(Mono.fromCallable(() -> assignIds(assignment, entity)).subscribeOn(Schedulers.boundedElastic()));
    }

    private Object assignIds(AggregateAssignment assignment, Object entity) {
        unconfirmedIds.removeChange(entity);
        Object previousId = getId(entity);
        Object result = assignment.assignIds(entity);
        Object currentId = getId(entity);
        if (currentId != null && !currentId.equals(previousId)) {
            // Spring Data would replace null with MySQL's last insert id, which it cannot convert to a UUID.
            Object unassignedId = currentId instanceof UUID ? new UUID(0, 0) : previousId;
            unconfirmedIds.putChange(entity, new IdChange(unassignedId, currentId));
        }
        return result;
    }

    @Override
    public Publisher<Object> onBeforeSave(Object entity, OutboundRow row, SqlIdentifier table) {
        IdChange change = unconfirmedIds.findChange(entity);
        if (change != null) {
            setId(entity, change.unassignedId());
        }
        return Mono.just(entity);
    }

    /** A separate bean, because it must run before the application's callbacks and not after them. */
    @Order(Ordered.HIGHEST_PRECEDENCE)
    final class IdConfirmationCallback implements AfterSaveCallback<Object> {
        @Override
        public Publisher<Object> onAfterSave(Object entity, OutboundRow row, SqlIdentifier table) {
            IdChange change = unconfirmedIds.removeChange(entity);
            if (change != null) {
                setId(entity, change.generatedId());
            }
            return Mono.just(entity);
        }
    }

    private @Nullable Object getId(Object entity) {
        RelationalPersistentEntity<?> mapping =
                model.getEntityModel(entity.getClass()).mapping();
        RelationalPersistentProperty idProperty = mapping.getIdProperty();
        return idProperty == null ? null : mapping.getPropertyAccessor(entity).getProperty(idProperty);
    }

    private void setId(Object entity, @Nullable Object id) {
        RelationalPersistentEntity<?> mapping =
                model.getEntityModel(entity.getClass()).mapping();
        mapping.getPropertyAccessor(entity).setProperty(mapping.getRequiredIdProperty(), id);
    }

    private static Mono<TransactionSynchronizationManager> undoOnRollback(AggregateAssignment assignment) {
        return TransactionSynchronizationManager.forCurrentTransaction()
                .onErrorComplete(NoTransactionException.class)
                .filter(TransactionSynchronizationManager::isSynchronizationActive)
                .doOnNext(manager -> manager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public Mono<Void> afterCompletion(int status) {
                        return status == STATUS_ROLLED_BACK ? Mono.fromRunnable(assignment::undoChanges) : Mono.empty();
                    }
                }));
    }
}
