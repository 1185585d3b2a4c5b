package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.testing.Server;
import jakarta.persistence.Access;
import jakarta.persistence.AccessType;
import jakarta.persistence.CascadeType;
import jakarta.persistence.Column;
import jakarta.persistence.ElementCollection;
import jakarta.persistence.Embeddable;
import jakarta.persistence.Embedded;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.IdClass;
import jakarta.persistence.Inheritance;
import jakarta.persistence.InheritanceType;
import jakarta.persistence.MappedSuperclass;
import jakarta.persistence.MapsId;
import jakarta.persistence.OneToOne;
import java.io.Serializable;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.GenericGenerator;
import org.hibernate.annotations.IdGeneratorType;
import org.hibernate.envers.AuditReaderFactory;
import org.hibernate.envers.Audited;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests each kind of mapping that the annotation supports or rejects. */
class MappingsTest extends AbstractHibernateTest {
    @Entity(name = "BoxedLongId")
    static class BoxedLongId {
        @Id
        @SnowflakeId
        Long id;

        String name;
    }

    @Entity(name = "PrimitiveLongId")
    static class PrimitiveLongId {
        @Id
        @SnowflakeId
        long id;
    }

    @Entity(name = "StringId")
    static class StringId {
        @Id
        @SnowflakeId
        String id;
    }

    @Entity(name = "ByGetter")
    static class ByGetter {
        private Long key;

        @Id
        @SnowflakeId
        public Long getId() {
            return key;
        }

        public void setId(Long id) {
            key = id;
        }
    }

    @Entity(name = "WithGeneratedValue")
    static class WithGeneratedValue {
        @Id
        @GeneratedValue
        @SnowflakeId
        Long id;
    }

    @ParameterizedTest
    @EnumSource(Server.class)
    void generatesEachIdTypeOnEachDatabase(Server server) {
        useServer(server);
        SessionFactory factory = buildFactory(
                BoxedLongId.class, PrimitiveLongId.class, StringId.class, ByGetter.class, WithGeneratedValue.class);

        List<Long> ids = List.of(
                persistEntity(factory, new BoxedLongId()).id,
                persistEntity(factory, new PrimitiveLongId()).id,
                Long.valueOf(persistEntity(factory, new StringId()).id),
                persistEntity(factory, new ByGetter()).getId(),
                persistEntity(factory, new WithGeneratedValue()).id);

        assertThat(ids).isSorted().doesNotHaveDuplicates().allSatisfy(AbstractHibernateTest::assertRecentId);
        assertThat(database.queryLong("SELECT id FROM BoxedLongId")).isEqualTo(ids.get(0));
    }

    @Entity(name = "ReadByGetter")
    static class ReadByGetter {
        @Id
        @Access(AccessType.PROPERTY)
        @SnowflakeId
        private Long id;

        public Long getId() {
            return id;
        }

        public void setId(Long id) {
            this.id = id;
        }
    }

    @Test
    void supportsAnAnnotatedFieldWithPropertyAccess() {
        assertRecentId(persistEntity(buildFactory(ReadByGetter.class), new ReadByGetter())
                .getId());
    }

    @MappedSuperclass
    abstract static class Base<K extends Serializable> {
        @Id
        @SnowflakeId
        K id;
    }

    @Entity(name = "GenericLongId")
    static class GenericLongId extends Base<Long> {}

    @Entity(name = "GenericStringId")
    static class GenericStringId extends Base<String> {}

    @Test
    void resolvesAGenericIdTypeForEachSubclass() {
        SessionFactory factory = buildFactory(GenericLongId.class, GenericStringId.class);

        assertRecentId(persistEntity(factory, new GenericLongId()).id);
        assertRecentId(Long.valueOf(persistEntity(factory, new GenericStringId()).id));
    }

    @Entity(name = "Single")
    static class Single extends Base<Long> {}

    @Entity(name = "SingleChild")
    static class SingleChild extends Single {}

    @Entity(name = "Joined")
    @Inheritance(strategy = InheritanceType.JOINED)
    static class Joined extends Base<Long> {}

    @Entity(name = "JoinedChild")
    static class JoinedChild extends Joined {}

    @Entity(name = "PerClass")
    @Inheritance(strategy = InheritanceType.TABLE_PER_CLASS)
    abstract static class PerClass extends Base<Long> {}

    @Entity(name = "PerClassChild")
    static class PerClassChild extends PerClass {}

    @Test
    void subclassesInheritTheKeyUnderEveryStrategy() {
        SessionFactory factory = buildFactory(
                Single.class, SingleChild.class, Joined.class, JoinedChild.class, PerClass.class, PerClassChild.class);

        for (Base<Long> entity : List.of(new SingleChild(), new JoinedChild(), new PerClassChild())) {
            assertRecentId(persistEntity(factory, entity).id);
            Object found = factory.fromSession(session -> session.find(entity.getClass(), entity.id));
            assertThat(found).isNotNull();
        }
    }

    @Entity(name = "Details")
    static class Details {
        @Id
        Long id;

        @MapsId
        @OneToOne(cascade = CascadeType.PERSIST)
        BoxedLongId owner;
    }

    @Test
    void mapsIdSharesTheOwnersKey() {
        Details details = new Details();
        details.owner = new BoxedLongId();

        persistEntity(buildFactory(BoxedLongId.class, Details.class), details);

        assertRecentId(details.id);
        assertThat(details.id).isEqualTo(details.owner.id);
    }

    @Embeddable
    static class TenantKey implements Serializable {
        String tenant;

        @SnowflakeId
        Long serial;

        @Override
        public boolean equals(Object other) {
            return other instanceof TenantKey key
                    && Objects.equals(tenant, key.tenant)
                    && Objects.equals(serial, key.serial);
        }

        @Override
        public int hashCode() {
            return Objects.hash(tenant, serial);
        }
    }

    @Entity(name = "WithEmbeddedId")
    static class WithEmbeddedId {
        @EmbeddedId
        TenantKey key = new TenantKey();
    }

    @Embeddable
    record RecordKey(String tenant, @SnowflakeId Long serial) implements Serializable {}

    @Entity(name = "WithRecordId")
    static class WithRecordId {
        @EmbeddedId
        RecordKey key = new RecordKey("acme", null);
    }

    static class CompositeId implements Serializable {
        String tenant;
        long serial;

        @Override
        public boolean equals(Object other) {
            return other instanceof CompositeId compositeId
                    && Objects.equals(tenant, compositeId.tenant)
                    && serial == compositeId.serial;
        }

        @Override
        public int hashCode() {
            return Objects.hash(tenant, serial);
        }
    }

    @Entity(name = "WithIdClass")
    @IdClass(CompositeId.class)
    static class WithIdClass {
        @Id
        String tenant = "acme";

        @Id
        @SnowflakeId
        long serial;
    }

    @Test
    void generatesOnlyTheAnnotatedPartOfACompositeKey() {
        SessionFactory factory = buildFactory(WithEmbeddedId.class, WithRecordId.class, WithIdClass.class);
        WithEmbeddedId embedded = new WithEmbeddedId();
        embedded.key.tenant = "acme";

        assertRecentId(persistEntity(factory, embedded).key.serial);
        assertRecentId(persistEntity(factory, new WithRecordId()).key.serial());
        long serial = persistEntity(factory, new WithIdClass()).serial;
        assertRecentId(serial);
        assertThat(database.queryLong("SELECT serial FROM WithIdClass")).isEqualTo(serial);
        for (String table : List.of("WithEmbeddedId", "WithRecordId", "WithIdClass")) {
            assertThat(database.queryStrings("SELECT tenant FROM " + table)).containsExactly("acme");
        }
    }

    @Embeddable
    static class Tracking {
        @SnowflakeId
        String code;
    }

    @Entity(name = "WithPublicId")
    static class WithPublicId {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Integer id;

        @SnowflakeId
        @Column(nullable = false)
        Long publicId;

        @Embedded
        Tracking tracking = new Tracking();

        String name;
    }

    @Test
    void generatesANonKeyColumnOnInsertOnly() {
        SessionFactory factory = buildFactory(WithPublicId.class);
        WithPublicId entity = persistEntity(factory, new WithPublicId());
        long first = entity.publicId;

        entity.name = "changed";
        factory.inTransaction(session -> session.merge(entity));

        assertRecentId(first);
        assertRecentId(Long.valueOf(entity.tracking.code));
        assertThat(entity.id).isOne();
        assertThat(database.queryLong("SELECT publicId FROM WithPublicId WHERE name = 'changed'"))
                .isEqualTo(first);
    }

    @Test
    void aStatelessSessionGeneratesIds() {
        BoxedLongId boxed = new BoxedLongId();
        WithPublicId other = new WithPublicId();

        buildFactory(BoxedLongId.class, WithPublicId.class).inStatelessTransaction(session -> {
            session.insert(boxed);
            session.insert(other);
        });

        assertRecentId(boxed.id);
        assertRecentId(other.publicId);
    }

    @Test
    void anHqlInsertGeneratesAnId() {
        buildFactory(BoxedLongId.class)
                .inTransaction(session -> session.createMutationQuery("insert into BoxedLongId (name) values ('a')")
                        .executeUpdate());

        assertRecentId(database.queryLong("SELECT id FROM BoxedLongId"));
    }

    @Test
    void insertsAreBatched() {
        properties.put("hibernate.jdbc.batch_size", "500");
        properties.put("hibernate.generate_statistics", "true");
        SessionFactory factory = buildFactory(BoxedLongId.class);

        factory.inTransaction(session -> {
            for (int i = 0; i < 400; i++) {
                session.persist(new BoxedLongId());
            }
        });

        assertThat(factory.getStatistics().getPrepareStatementCount()).isOne();
        assertThat(database.queryLong("SELECT COUNT(*) FROM BoxedLongId")).isEqualTo(400);
    }

    @Audited
    @Entity(name = "Contract")
    static class Contract {
        @Id
        @SnowflakeId
        Long id;

        @SnowflakeId
        Long reference;

        String terms = "first";
    }

    @Test
    void enversAuditsUnderTheSameIds() {
        SessionFactory factory = buildFactory(Contract.class);
        Contract contract = persistEntity(factory, new Contract());
        factory.inTransaction(session -> session.find(Contract.class, contract.id).terms = "second");

        Contract first = factory.fromTransaction(
                session -> AuditReaderFactory.get(session).find(Contract.class, contract.id, 1));

        assertThat(first.terms).isEqualTo("first");
        assertThat(first.reference).isNotNull().isEqualTo(contract.reference);
        assertThat(database.queryStrings("SELECT id FROM Contract_AUD"))
                .hasSize(2)
                .containsOnly(contract.id.toString());
    }

    @Retention(RetentionPolicy.RUNTIME)
    @IdGeneratorType(SnowflakeIdentifierGenerator.class)
    @interface CustomId {}

    @Entity(name = "ByCustomAnnotation")
    static class ByCustomAnnotation {
        @Id
        @CustomId
        String id;
    }

    @Entity(name = "ByGeneratorClass")
    @SuppressWarnings({"deprecation", "removal"})
    static class ByGeneratorClass {
        @Id
        @GeneratedValue(generator = "snowflake")
        @GenericGenerator(name = "snowflake", type = SnowflakeIdentifierGenerator.class)
        long id;
    }

    @Test
    void theIdentifierGeneratorCanBeNamedDirectly() {
        SessionFactory factory = buildFactory(ByCustomAnnotation.class, ByGeneratorClass.class);
        ByGeneratorClass withAssignedId = new ByGeneratorClass();
        withAssignedId.id = 42;

        assertRecentId(Long.valueOf(persistEntity(factory, new ByCustomAnnotation()).id));
        assertRecentId(persistEntity(factory, new ByGeneratorClass()).id);
        assertThat(collectMessages(catchThrowable(
                        () -> factory.inStatelessTransaction(session -> session.insert(withAssignedId)))))
                .contains("already set to 42");
    }

    @Entity
    static class BoxedInteger {
        @Id
        @SnowflakeId
        Integer id;
    }

    @Entity
    static class PrimitiveInteger {
        @Id
        Long id;

        @SnowflakeId
        int code;
    }

    @Entity
    static class GenericInteger extends Base<Integer> {}

    @Entity
    static class CustomInteger {
        @Id
        @CustomId
        Integer id;
    }

    @ParameterizedTest
    @ValueSource(classes = {BoxedInteger.class, PrimitiveInteger.class, GenericInteger.class, CustomInteger.class})
    void anIntegerAttributeFailsStartupAndIsNamed(Class<?> entity) {
        assertThat(collectMessages(catchThrowable(() -> buildFactory(entity))))
                .containsPattern(
                        "(Integer\\.id|Integer\\.code|Base\\.id|CustomInteger) is of type (int|Integer), which cannot hold");
    }

    @Entity
    static class OnTheWrongMember {
        @Id
        Long id;

        Long code;

        @SnowflakeId
        public Long getCode() {
            return code;
        }
    }

    @Entity
    static class InACollection {
        @Id
        Long id;

        @ElementCollection
        List<Tracking> trackings = new ArrayList<>();
    }

    @ParameterizedTest
    @ValueSource(classes = {OnTheWrongMember.class, InACollection.class})
    void anAnnotationThatHibernateWouldIgnoreFailsStartup(Class<?> entity) {
        assertThat(collectMessages(catchThrowable(() -> buildFactory(entity))))
                .containsPattern("(getCode\\(\\)|code) has no effect");
    }
}
