package dev.idgen.hibernate;

import java.util.Map;
import org.hibernate.boot.registry.StandardServiceInitiator;
import org.hibernate.engine.jdbc.mutation.MutationExecutor;
import org.hibernate.engine.jdbc.mutation.internal.MutationExecutorServiceInitiator;
import org.hibernate.engine.jdbc.mutation.internal.StandardMutationExecutorService;
import org.hibernate.engine.jdbc.mutation.spi.BatchKeyAccess;
import org.hibernate.engine.jdbc.mutation.spi.MutationExecutorService;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.service.spi.ServiceRegistryImplementor;
import org.hibernate.sql.model.MutationOperationGroup;
import org.hibernate.sql.model.MutationType;

/**
 * Applies a batch size to inserts only. Hibernate creates its services before it reads the mapping, so this one behaves
 * like Hibernate's own until {@link #setInsertBatchSize} is called.
 *
 * <p>Updates and deletes stay unbatched, because optimistic locking depends on their row counts. Some drivers report no
 * counts for a batch, as MariaDB's does with {@code useBulkStmts}, and Hibernate then assumes success.
 */
final class InsertBatchingService implements MutationExecutorService {
    private static final long serialVersionUID = 1;

    private final MutationExecutorService standardService;
    private volatile MutationExecutorService insertService;

    private InsertBatchingService(MutationExecutorService standardService) {
        this.standardService = standardService;
        this.insertService = standardService;
    }

    /** A batch size that the application sets on a session takes precedence. */
    void setInsertBatchSize(int batchSize) {
        insertService = new StandardMutationExecutorService(batchSize);
    }

    @Override
    public MutationExecutor createExecutor(
            BatchKeyAccess batchKey, MutationOperationGroup operations, SharedSessionContractImplementor session) {
        return (operations.getMutationType() == MutationType.INSERT ? insertService : standardService)
                .createExecutor(batchKey, operations, session);
    }

    /** Wraps Hibernate's standard service, and leaves one that the application configured as it is. */
    static final class Initiator implements StandardServiceInitiator<MutationExecutorService> {
        @Override
        public Class<MutationExecutorService> getServiceInitiated() {
            return MutationExecutorService.class;
        }

        @Override
        public MutationExecutorService initiateService(
                Map<String, Object> properties, ServiceRegistryImplementor registry) {
            MutationExecutorService service =
                    MutationExecutorServiceInitiator.INSTANCE.initiateService(properties, registry);
            return service.getClass() == StandardMutationExecutorService.class
                    ? new InsertBatchingService(service)
                    : service;
        }
    }
}
