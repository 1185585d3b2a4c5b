package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that every insert operation keeps or rejects a value that the application assigned, and never overwrites it. */
class AssignedIdsTest extends AbstractHibernateTest {
    /** Every entity here maps to the table {@code item}, with the annotated column {@code val}. */
    interface Assignable {
        Assignable assignValue(long value);
    }

    @MappedSuperclass
    static class Strict implements Assignable {
        @Id
        @SnowflakeId
        Long val;

        @Override
        public Assignable assignValue(long value) {
            val = value;
            return this;
        }
    }

    @MappedSuperclass
    static class Lenient implements Assignable {
        @Id
        @SnowflakeId(allowAssigned = true, allowUnversioned = true)
        long val;

        @Override
        public Assignable assignValue(long value) {
            val = value;
            return this;
        }
    }

    @Entity(name = "item")
    static class StrictPlain extends Strict {}

    @Entity(name = "item")
    static class StrictVersioned extends Strict {
        @Version
        Long version;
    }

    @Entity(name = "item")
    static class StrictPrimitiveVersion extends Strict {
        @Version
        long version;
    }

    @Entity(name = "item")
    static class LenientPlain extends Lenient {
        String name;
    }

    @Entity(name = "item")
    static class LenientVersioned extends Lenient {
        @Version
        Long version;
    }

    @Entity(name = "item")
    static class LenientPrimitiveVersion extends Lenient {
        @Version
        long version;
    }

    @Entity(name = "item")
    static class StrictColumn {
        @Id
        long id = 1;

        @SnowflakeId
        Long val = 42L;
    }

    @Entity(name = "item")
    static class LenientColumn {
        @Id
        long id = 1;

        @SnowflakeId(allowAssigned = true)
        Long val = 42L;
    }

    record CompositeId(String tenant, Long val) implements Serializable {}

    @Entity(name = "item")
    @IdClass(CompositeId.class)
    static class StrictPart {
        @Id
        String tenant = "acme";

        @Id
        @SnowflakeId
        Long val = 42L;
    }

    @Entity(name = "item")
    @IdClass(CompositeId.class)
    static class LenientPart {
        @Id
        String tenant = "acme";

        @Id
        @SnowflakeId(allowAssigned = true, allowUnversioned = true)
        Long val;

        LenientPart() {}

        LenientPart(long val) {
            this.val = val;
        }
    }

    @Embeddable
    record StrictKey(String tenant, @SnowflakeId Long val) implements Serializable {}

    @Embeddable
    record LenientKey(
            String tenant,

            @SnowflakeId(allowAssigned = true, allowUnversioned = true)
            Long val) implements Serializable {}

    @Entity(name = "item")
    static class StrictEmbedded {
        @EmbeddedId
        StrictKey key = new StrictKey("acme", 42L);
    }

    @Entity(name = "item")
    static class LenientEmbedded {
        @EmbeddedId
        LenientKey key;

        LenientEmbedded() {}

        LenientEmbedded(long val) {
            key = new LenientKey("acme", val);
        }
    }

    private static final List<Named<BiConsumer<SessionFactory, Object>>> INSERT_OPERATIONS = List.of(
            Named.of("persist", (factory, entity) -> factory.inTransaction(session -> session.persist(entity))),
            Named.of("merge", (factory, entity) -> factory.inTransaction(session -> session.merge(entity))),
            Named.of("insert", (factory, entity) -> factory.inStatelessTransaction(session -> session.insert(entity))));

    private static Stream<Arguments> combineWithOperations(Supplier<List<Object>> entities) {
        return INSERT_OPERATIONS.stream()
                .flatMap(operation -> entities.get().stream()
                        .map(entity -> Arguments.of(
                                operation, Named.of(entity.getClass().getSimpleName(), entity))));
    }

    static Stream<Arguments> listStrictCases() {
        return combineWithOperations(() -> List.of(
                new StrictPlain().assignValue(42),
                new StrictVersioned().assignValue(42),
                new StrictPrimitiveVersion().assignValue(42),
                new StrictColumn(),
                new StrictPart(),
                new StrictEmbedded()));
    }

    static Stream<Arguments> listLenientCases() {
        return combineWithOperations(() -> List.of(
                new LenientPlain().assignValue(42),
                new LenientVersioned().assignValue(42),
                new LenientPrimitiveVersion().assignValue(42),
                new LenientColumn(),
                new LenientPart(42),
                new LenientEmbedded(42)));
    }

    static Stream<Arguments> listUnassignedCases() {
        return combineWithOperations(() -> List.of(
                new StrictPlain(),
                new StrictVersioned(),
                new LenientPlain(),
                new LenientVersioned(),
                new LenientPrimitiveVersion()));
    }

    @ParameterizedTest
    @MethodSource("listStrictCases")
    void anAssignedValueIsRejectedByDefault(BiConsumer<SessionFactory, Object> operation, Object entity) {
        SessionFactory factory = buildFactory(entity.getClass());

        String messages = collectMessages(catchThrowable(() -> operation.accept(factory, entity)));

        assertThat(messages).contains("AssignedIdsTest$Strict").containsPattern("42|(?i)detached entity");
        assertThat(database.queryStrings("SELECT val FROM item")).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("listLenientCases")
    void anAssignedValueIsKeptWithAllowAssigned(BiConsumer<SessionFactory, Object> operation, Object entity) {
        operation.accept(buildFactory(entity.getClass()), entity);

        assertThat(database.queryStrings("SELECT val FROM item")).containsExactly("42");
    }

    @ParameterizedTest
    @MethodSource("listUnassignedCases")
    void nullAndAPrimitiveZeroCountAsUnassigned(BiConsumer<SessionFactory, Object> operation, Object entity) {
        operation.accept(buildFactory(entity.getClass()), entity);

        assertRecentId(database.queryLong("SELECT val FROM item"));
    }

    @Test
    void mergingADeletedEntityFailsByDefault() {
        SessionFactory factory = buildFactory(StrictPlain.class);
        StrictPlain entity = persistEntity(factory, new StrictPlain());
        database.execute("DELETE FROM item");

        assertThat(catchThrowable(() -> factory.inTransaction(session -> session.merge(entity))))
                .isInstanceOf(OptimisticLockException.class);
    }

    @Test
    void anUpsertNeverWritesTheKeyZero() {
        SessionFactory factory = buildFactory(LenientPlain.class);

        assertThat(collectMessages(catchThrowable(
                        () -> factory.inStatelessTransaction(session -> session.upsert(new LenientPlain())))))
                .contains("val is not set");
        factory.inStatelessTransaction(session -> session.upsert(new LenientPlain().assignValue(42)));

        assertThat(database.queryStrings("SELECT val FROM item")).containsExactly("42");
    }

    @Entity(name = "item")
    static class BoxedZero {
        @Id
        @SnowflakeId(allowAssigned = true, allowUnversioned = true)
        Long val = 0L;

        String name = "new";
    }

    @Entity(name = "item")
    static class VersionedBoxedZero {
        @Id
        @SnowflakeId(allowAssigned = true)
        Long val = 0L;

        @Version
        Long version;
    }

    @Entity(name = "item")
    static class StrictBoxedZero {
        @Id
        @SnowflakeId
        Long val = 0L;
    }

    @Entity(name = "item")
    static class EmptyString {
        @Id
        @SnowflakeId(allowAssigned = true, allowUnversioned = true)
        String val = "";
    }

    @Entity(name = "item")
    static class NilUuid {
        @Id
        @SnowflakeId(allowAssigned = true, allowUnversioned = true)
        UUID val = new UUID(0, 0);
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                BoxedZero.class,
                VersionedBoxedZero.class,
                StrictBoxedZero.class,
                EmptyString.class,
                NilUuid.class
            })
    void everyEntityWithAPlaceholderIdGetsItsOwnRow(Class<?> entityClass) throws ReflectiveOperationException {
        SessionFactory factory = buildFactory(entityClass);

        for (var operation : INSERT_OPERATIONS) {
            for (int i = 0; i < 2; i++) {
                operation
                        .getPayload()
                        .accept(factory, entityClass.getDeclaredConstructor().newInstance());
            }
        }

        assertThat(database.queryStrings("SELECT val FROM item")).hasSize(6).allMatch(id -> id.matches(".*[1-9].*"));
    }

    @Test
    void aNewEntityNeverOverwritesAnExistingRowWithTheIdZero() {
        SessionFactory factory = buildFactory(BoxedZero.class);
        database.execute("INSERT INTO item (val, name) VALUES (0, 'old')");

        assertThat(collectMessages(
                        catchThrowable(() -> factory.inTransaction(session -> session.merge(new BoxedZero())))))
                .contains("the merge would overwrite it");
        factory.inTransaction(session -> session.merge(session.find(BoxedZero.class, 0L)));

        assertThat(database.queryStrings("SELECT name FROM item")).containsExactly("old");
    }

    @MappedSuperclass
    static class WithoutOptIn {
        @Id
        @SnowflakeId(allowAssigned = true)
        Long val;
    }

    @Entity(name = "item")
    static class WithoutVersion extends WithoutOptIn {}

    @Entity(name = "item")
    static class WithPrimitiveVersion extends WithoutOptIn {
        @Version
        long version;
    }

    @Entity(name = "item")
    static class WithInitializedVersion extends WithoutOptIn {
        @Version
        Long version = 0L;
    }

    @Entity(name = "item")
    static class WithNullableVersion extends WithoutOptIn {
        @Version
        Long version;
    }

    @ParameterizedTest
    @ValueSource(classes = {WithoutVersion.class, WithPrimitiveVersion.class, WithInitializedVersion.class})
    void anAssignableKeyWithoutANullableVersionFailsStartup(Class<?> entityClass) {
        assertThat(collectMessages(catchThrowable(() -> buildFactory(entityClass))))
                .contains("WithoutOptIn.val", "@Version Long version", "allowUnversioned = true");
    }

    @Test
    void aNullableVersionPreventsTheMergeOfADeletedEntity() {
        SessionFactory factory = buildFactory(WithNullableVersion.class);
        WithNullableVersion entity = persistEntity(factory, new WithNullableVersion());
        database.execute("DELETE FROM item");

        assertThat(catchThrowable(() -> factory.inTransaction(session -> session.merge(entity))))
                .isInstanceOf(OptimisticLockException.class);
    }

    @Test
    void aPrimitiveVersionDoesNotPreventTheMergeOfADeletedEntity() {
        SessionFactory factory = buildFactory(LenientPrimitiveVersion.class);
        LenientPrimitiveVersion entity = persistEntity(factory, new LenientPrimitiveVersion());
        database.execute("DELETE FROM item");

        factory.inTransaction(session -> session.merge(entity));

        assertThat(database.queryLong("SELECT val FROM item")).isEqualTo(entity.val);
    }

    @Entity(name = "item")
    static class ConstantInitialValue {
        @Id
        @SnowflakeId(allowAssigned = true, allowUnversioned = true)
        Long val = -1L;
    }

    @Test
    void anUnversionedKeyWithAConstantInitialValueFailsStartup() {
        assertThat(collectMessages(catchThrowable(() -> buildFactory(ConstantInitialValue.class))))
                .contains("val is -1 in every new instance");
    }
}
