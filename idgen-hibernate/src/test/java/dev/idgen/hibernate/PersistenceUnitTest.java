package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.testing.Programs;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManagerFactory;
import jakarta.persistence.Id;
import jakarta.persistence.Persistence;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests how a persistence unit without Spring gets its generator. */
class PersistenceUnitTest extends AbstractHibernateTest {
    @Entity(name = "Note")
    static class Note {
        @Id
        @SnowflakeId
        Long id;
    }

    @Entity(name = "WithoutSnowflakeId")
    static class WithoutSnowflakeId {
        @Id
        Long id;
    }

    /** Runs in a child process, so that a test can set its environment variables. */
    public static class Application {
        public static void main(String[] arguments) {
            try (EntityManagerFactory factory = Persistence.createEntityManagerFactory("plain")) {
                Note note = persistEntity(factory.unwrap(SessionFactory.class), new Note());
                System.out.println("worker " + IdLayout.DEFAULT.decode(note.id).worker());
            }
        }
    }

    @Test
    void leasesWithOnlyPersistenceXmlAndReleasesOnClose() {
        try (EntityManagerFactory factory = Persistence.createEntityManagerFactory(
                "plain", Map.of("jakarta.persistence.jdbc.url", database.url()))) {
            assertThat(database.queryLong("SELECT COUNT(*) FROM idgen_lease WHERE owner <> ''"))
                    .isOne();

            Note note = persistEntity(factory.unwrap(SessionFactory.class), new Note());

            assertThat(IdLayout.DEFAULT.decode(note.id).datacenter()).isEqualTo(3);
        }
        assertThat(database.queryLong("SELECT COUNT(*) FROM idgen_lease WHERE owner <> ''"))
                .isZero();
    }

    @Test
    void environmentOverridesPersistenceXmlAndKubernetesVariablesAreIgnored() throws Exception {
        ProcessBuilder application = new ProcessBuilder(
                        Programs.getJavaPath(),
                        "-cp",
                        System.getProperty("java.class.path"),
                        Application.class.getName())
                .redirectErrorStream(true);
        application
                .environment()
                .putAll(Map.of(
                        "IDGEN_DATACENTER_ID", "2",
                        "IDGEN_WORKER_PODNAME", "shop-5",
                        "IDGEN_WORKER_PORT", "tcp://127.0.0.1:80",
                        "HOSTNAME", "node-10-0-3-17"));

        String output = new String(application.start().getInputStream().readAllBytes(), StandardCharsets.UTF_8);

        assertThat(output.lines()).contains("worker 69");
    }

    @Test
    void twoUnitsInOneJvmEachHaveTheirOwnWorker() {
        SessionFactory first = buildFactory(Note.class);
        properties.remove("hibernate.hbm2ddl.auto");
        SessionFactory second = buildFactory(Note.class);

        int worker =
                IdLayout.DEFAULT.decode(persistEntity(second, new Note()).id).worker();
        second.close();

        assertThat(IdLayout.DEFAULT.decode(persistEntity(first, new Note()).id).worker())
                .isNotEqualTo(worker);
    }

    @Test
    void usesTheGeneratorProvidedInTheProperties() {
        AtomicLong counter = new AtomicLong(100);
        properties.put(SnowflakeIntegrator.GENERATOR, (IdGenerator) counter::incrementAndGet);

        assertThat(persistEntity(buildFactory(Note.class), new Note()).id).isEqualTo(101);
        assertNoLeaseTable();
    }

    @Test
    void aUnitWithoutTheAnnotationCreatesNoLeaseTable() {
        buildFactory(WithoutSnowflakeId.class);

        assertNoLeaseTable();
    }

    @Test
    void aLeaseAcquiredOnFirstUseSurvivesTheCallersRollback() {
        properties.put("idgen.lease.acquire", "on-first-use");
        SessionFactory factory = buildFactory(Note.class);
        assertNoLeaseTable();

        factory.inSession(session -> {
            session.beginTransaction();
            session.persist(new Note());
            session.getTransaction().rollback();
        });

        assertThat(database.queryLong("SELECT COUNT(*) FROM idgen_lease WHERE owner <> ''"))
                .isOne();
    }

    @Test
    void startupFailsWithoutAStoreOrAFixedWorker() {
        properties.put("idgen.lease.store", "none");

        assertThat(collectMessages(catchThrowable(() -> buildFactory(Note.class))))
                .contains("neither a lease store nor a fixed worker");
    }

    @Test
    void aMisspeltSettingFailsStartup() {
        properties.put("idgen.worker-id", "3");

        assertThat(collectMessages(catchThrowable(() -> buildFactory(Note.class))))
                .contains("idgen.worker-id is not a setting");
    }

    private void assertNoLeaseTable() {
        assertThat(database.queryStrings("SELECT table_name FROM information_schema.tables"))
                .doesNotContain("IDGEN_LEASE");
    }

    @ParameterizedTest
    @ValueSource(strings = {"false", "disallow"})
    void leasesOnFirstUseIfDatabaseAccessIsDisallowedAtStartup(String metadataAccess) {
        database.execute("CREATE TABLE Note (id BIGINT PRIMARY KEY)");
        String leaseTableCountQuery = "SELECT COUNT(*) FROM information_schema.tables WHERE table_name = 'IDGEN_LEASE'";
        properties.put("hibernate.hbm2ddl.auto", "none");
        properties.put("hibernate.dialect", "org.hibernate.dialect.H2Dialect");
        properties.put("hibernate.boot.allow_jdbc_metadata_access", metadataAccess);

        SessionFactory factory = buildFactory(Note.class);

        assertThat(database.queryLong(leaseTableCountQuery)).isZero();
        assertRecentId(persistEntity(factory, new Note()).id);
        assertThat(database.queryLong(leaseTableCountQuery)).isOne();
    }
}
