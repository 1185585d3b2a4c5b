package dev.idgen.hibernate;

import dev.idgen.hibernate.internal.IdType;
import dev.idgen.internal.sql.MissingIdSql;
import java.util.Properties;
import org.hibernate.boot.model.relational.SqlStringGenerationContext;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.id.BulkInsertionCapableIdentifierGenerator;
import org.hibernate.id.IdentifierGenerator;
import org.hibernate.persister.entity.EntityPersister;
import org.jspecify.annotations.Nullable;

/**
 * Generates Snowflake ids for a single-column primary key whose mapping names a generator class:
 * {@code @GenericGenerator}, an XML mapping, or a custom {@code @IdGeneratorType} annotation. It rejects an id that the
 * application assigned.
 *
 * <p>Prefer {@link SnowflakeId}, which uses the same {@link dev.idgen.IdGenerator} and supports more mappings.
 */
public final class SnowflakeIdentifierGenerator
        implements IdentifierGenerator, BulkInsertionCapableIdentifierGenerator {
    private static final long serialVersionUID = 1;

    private IdType idType = IdType.LONG;

    /** Called by Hibernate. */
    public SnowflakeIdentifierGenerator() {}

    /** HQL's {@code insert ... select} takes its ids from the database's function. */
    @Override
    public String determineBulkInsertionIdentifierGenerationSelectFragment(SqlStringGenerationContext context) {
        return MissingIdSql.NEXT_ID;
    }

    @Override
    public void configure(GeneratorCreationContext context, Properties parameters) {
        idType = IdType.forJavaType(
                context.getType().getReturnedClass(), "The id of " + parameters.getProperty(ENTITY_NAME));
    }

    @Override
    public Object generate(SharedSessionContractImplementor session, @Nullable Object entity) {
        if (entity != null) {
            EntityPersister persister = session.getEntityPersister(null, entity);
            Object currentId = persister.getIdentifier(entity, session);
            if (!Boolean.TRUE.equals(
                    persister.getIdentifierMapping().getUnsavedStrategy().isUnsaved(currentId))) {
                throw SnowflakeValueGenerator.createAssignedValueException(
                        "The id of " + persister.getEntityName(), currentId);
            }
        }
        return GeneratorService.getInstance(session.getFactory()).generateId(idType, session);
    }
}
