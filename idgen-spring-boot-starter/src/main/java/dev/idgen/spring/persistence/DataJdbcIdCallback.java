package dev.idgen.spring.persistence;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.data.jdbc.core.mapping.JdbcMappingContext;
import org.springframework.data.relational.core.conversion.DbAction;
import org.springframework.data.relational.core.conversion.MutableAggregateChange;
import org.springframework.data.relational.core.mapping.event.BeforeConvertCallback;
import org.springframework.data.relational.core.mapping.event.BeforeSaveCallback;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Assigns ids in Spring Data JDBC, after it has chosen between insert and update. Having no order, it runs after the
 * auditing callback, which recognizes a new entity by its missing id.
 */
final class DataJdbcIdCallback
        implements BeforeConvertCallback<Object>, BeforeSaveCallback<Object>, SmartInitializingSingleton {
    /** Only {@link #onBeforeSave} is told whether the save is an insert, and only {@link #onBeforeConvert} can set ids. */
    private static final ThreadLocal<@Nullable AggregateAssignment> CURRENT_ASSIGNMENT = new ThreadLocal<>();

    private final AggregateModel model;
    private final IdSource idSource;

    DataJdbcIdCallback(ListableBeanFactory beanFactory, IdSource idSource) {
        this.model = new AggregateModel(beanFactory, JdbcMappingContext.class, JdbcMappingContext::new);
        this.idSource = idSource;
    }

    @Override
    public void afterSingletonsInstantiated() {
        model.validateEntities(idSource);
    }

    @Override
    public Object onBeforeConvert(Object aggregate) {
        AggregateAssignment assignment = new AggregateAssignment(model, idSource);
        try {
            Object result = assignment.assignIds(aggregate);
            CURRENT_ASSIGNMENT.set(assignment);
            return result;
        } finally {
            if (assignment.hasChangesToUndo() && TransactionSynchronizationManager.isSynchronizationActive()) {
                TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
                    @Override
                    public void afterCompletion(int status) {
                        if (status == STATUS_ROLLED_BACK) {
                            assignment.undoChanges();
                        }
                    }
                });
            }
        }
    }

    @Override
    public Object onBeforeSave(Object aggregate, MutableAggregateChange<Object> change) {
        AggregateAssignment assignment = CURRENT_ASSIGNMENT.get();
        CURRENT_ASSIGNMENT.remove();
        if (assignment != null) {
            change.forEachAction(action -> {
                if (action instanceof DbAction.InsertRoot) {
                    assignment.rejectAssignedValues();
                }
            });
        }
        return aggregate;
    }
}
