package dev.idgen.hibernate;

import java.lang.reflect.Member;
import java.util.EnumSet;
import java.util.Objects;
import org.hibernate.engine.spi.SharedSessionContractImplementor;
import org.hibernate.generator.AnnotationBasedGenerator;
import org.hibernate.generator.BeforeExecutionGenerator;
import org.hibernate.generator.EventType;
import org.hibernate.generator.EventTypeSets;
import org.hibernate.generator.GeneratorCreationContext;
import org.hibernate.id.IdentifierGenerationException;
import org.jspecify.annotations.Nullable;

/**
 * The generator behind {@link SnowflakeId}; public only because Hibernate creates it. It is no {@code
 * IdentifierGenerator}, as Hibernate refuses those on columns outside the key and, in 6.6, on parts of an id class.
 */
public final class SnowflakeValueGenerator implements BeforeExecutionGenerator, AnnotationBasedGenerator<SnowflakeId> {
    private static final long serialVersionUID = 1;

    private transient @Nullable Attribute attribute;
    private transient @Nullable IdForm form;
    private transient volatile @Nullable IdService service;
    private boolean allowAssigned;

    /** For Hibernate, which then calls {@link #initialize}: that is the one way that both 6.6 and 7 support. */
    public SnowflakeValueGenerator() {}

    // Hibernate 7.4 calls this twice, and a build-time boot has no database: it must have no side effect.
    @Override
    public void initialize(SnowflakeId annotation, Member member, GeneratorCreationContext context) {
        Attribute annotated = new Attribute(member);
        Class<?> type = annotated.isGeneric() && context.getProperty() != null
                ? context.getProperty().getType().getReturnedClass()
                : annotated.type();
        form = IdForm.of(type, annotated.toString());
        attribute = annotated;
        allowAssigned = annotation.allowAssigned();
    }

    @Override
    public Object generate(
            SharedSessionContractImplementor session,
            @Nullable Object owner,
            @Nullable Object currentValue,
            EventType eventType) {
        Attribute annotated = Objects.requireNonNull(attribute);
        if (currentValue != null && annotated.isKey() && !allowAssigned) {
            // At flush, Hibernate asks again for a part of an id class, as if it were an ordinary column.
            return currentValue;
        }
        Object preset = annotated.presetIn(owner, currentValue, session);
        if (preset != null) {
            if (allowAssigned) {
                return preset;
            }
            throw refusal(annotated.toString(), preset);
        }
        IdService ids = service;
        if (ids == null) {
            ids = IdService.of(session.getFactory());
            service = ids;
        }
        return ids.next(Objects.requireNonNull(form), session);
    }

    static IdentifierGenerationException refusal(String attribute, Object preset) {
        return new IdentifierGenerationException(attribute + " is generated, but was already set to " + preset
                + ". Leave it unset, or keep such values with @SnowflakeId(allowAssigned = true).");
    }

    @Override
    public boolean allowAssignedIdentifiers() {
        return allowAssigned;
    }

    @Override
    public EnumSet<EventType> getEventTypes() {
        return EventTypeSets.INSERT_ONLY;
    }
}
