package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdLayout;
import dev.idgen.forms.UuidV7;
import dev.idgen.testing.Server;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.annotations.TenantId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the annotation with UUID attributes, tenant bits and the segment generator. */
class IdVariantsTest extends AbstractHibernateTest {
    private static final IdLayout TENANT_LAYOUT =
            IdLayout.DEFAULT.toBuilder().tenantBits(3).sequenceBits(9).build();

    @Entity(name = "UuidEntity")
    static class UuidEntity {
        @Id
        @SnowflakeId
        UUID id;
    }

    @Entity(name = "LongEntity")
    static class LongEntity {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "TenantEntity")
    static class TenantEntity {
        @Id
        @SnowflakeId
        Long id;

        @TenantId
        String tenant;
    }

    @ParameterizedTest
    @EnumSource(Server.class)
    void theDatabaseSortsUuidKeysInGenerationOrder(Server server) {
        useServer(server);
        SessionFactory factory = buildFactory(UuidEntity.class);

        List<UUID> generatedIds = Stream.generate(() -> persistEntity(factory, new UuidEntity()).id)
                .limit(50)
                .toList();

        assertThat(generatedIds).allSatisfy(uuid -> assertRecentId(UuidV7.toId(uuid, IdLayout.DEFAULT)));
        List<UUID> sortedIds =
                factory.fromSession(session -> session.createQuery("select id from UuidEntity order by id", UUID.class)
                        .list());
        assertThat(sortedIds).isEqualTo(generatedIds);
    }

    private SessionFactory buildFactoryWithTenantBits(Class<?> entity) {
        properties.put("idgen.layout.tenant-bits", "3");
        properties.put("idgen.layout.sequence-bits", "9");
        return buildFactory(entity);
    }

    private static int generateAndDecodeTenant(SessionFactory factory, Object tenant) {
        try (Session session = factory.withOptions().tenantIdentifier(tenant).openSession()) {
            TenantEntity entity = new TenantEntity();
            session.persist(entity);
            return TENANT_LAYOUT.decode(entity.id).tenant();
        }
    }

    @Test
    void idsContainHibernatesCurrentTenant() {
        SessionFactory factory = buildFactoryWithTenantBits(TenantEntity.class);

        assertThat(generateAndDecodeTenant(factory, "5")).isEqualTo(5);
        assertThat(collectMessages(catchThrowable(() -> generateAndDecodeTenant(factory, "8"))))
                .contains("tenants 0 to 7");
        assertThat(collectMessages(catchThrowable(() -> generateAndDecodeTenant(factory, "acme"))))
                .contains("'acme'", "TenantNumbers");
    }

    @Test
    void tenantNumbersMapsTenantNamesToNumbers() {
        properties.put(SnowflakeIntegrator.TENANT_NUMBERS, (TenantNumbers) List.of("first", "acme")::indexOf);

        assertThat(generateAndDecodeTenant(buildFactoryWithTenantBits(TenantEntity.class), "acme"))
                .isOne();
    }

    @Test
    void persistFailsWithoutACurrentTenant() {
        SessionFactory factory = buildFactoryWithTenantBits(LongEntity.class);

        assertThat(collectMessages(catchThrowable(() -> persistEntity(factory, new LongEntity()))))
                .contains("current tenant is not set");
    }

    @Test
    void segmentsContinueAboveATablesMaximum() {
        database.execute("CREATE TABLE LongEntity (id BIGINT PRIMARY KEY)", "INSERT INTO LongEntity VALUES (41)");
        properties.put("hibernate.hbm2ddl.auto", "update");
        properties.put("idgen.segment.enabled", "true");
        properties.put("idgen.segment.start-above", "7, LongEntity.id");
        SessionFactory factory = buildFactory(LongEntity.class, UuidEntity.class);

        assertThat(persistEntity(factory, new LongEntity()).id).isEqualTo(42);
        assertThat(persistEntity(factory, new LongEntity()).id).isEqualTo(43);
        assertThat(collectMessages(catchThrowable(() -> persistEntity(factory, new UuidEntity()))))
                .contains("requires ids that contain a timestamp");
    }
}
