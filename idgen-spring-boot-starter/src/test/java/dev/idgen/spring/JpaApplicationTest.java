package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.hibernate.TenantNumbers;
import dev.idgen.spring.shop.ImportedNote;
import dev.idgen.spring.shop.Note;
import dev.idgen.spring.shop.NoteRepository;
import dev.idgen.spring.shop.ShopApplication;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import jakarta.persistence.EntityManager;
import jakarta.persistence.EntityManagerFactory;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Primary;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.data.jpa.repository.support.SimpleJpaRepository;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionTemplate;

class JpaApplicationTest extends AbstractApplicationTest {
    @ParameterizedTest
    @EnumSource(Server.class)
    void replicasWithoutSettingsLeaseAndReleaseDistinctWorkers(Server server) {
        useServer(server);
        ConfigurableApplicationContext first = startApplication(ShopApplication.class);
        ConfigurableApplicationContext second =
                startApplication(ShopApplication.class, "spring.datasource.hikari.auto-commit=false");
        assertThat(countHeldLeases()).isEqualTo(2);

        int worker = saveNoteAndDecodeId(first).worker();
        assertThat(IdLayout.DEFAULT
                        .decode(first.getBean(IdGenerator.class).nextId())
                        .worker())
                .isEqualTo(worker);
        first.close();

        assertThat(saveNoteAndDecodeId(second).worker()).isNotEqualTo(worker);
        assertThat(countHeldLeases()).isOne();
    }

    @Import(ShopApplication.class)
    @Lazy(false)
    static class SavesOnInitializationAndDestruction {
        private final NoteRepository notes;

        SavesOnInitializationAndDestruction(NoteRepository notes) {
            this.notes = notes;
        }

        @PostConstruct
        @PreDestroy
        void save() {
            notes.save(new Note());
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "spring.flyway.enabled=true spring.flyway.baseline-on-migrate=true spring.jpa.hibernate.ddl-auto=none",
                "spring.liquibase.enabled=true spring.jpa.hibernate.ddl-auto=none",
                "spring.jpa.defer-datasource-initialization=true",
                "spring.main.lazy-initialization=true",
                "spring.data.jpa.repositories.bootstrap-mode=deferred"
            })
    void beansSaveDuringInitializationAndDestructionWithOneLease(String settings) {
        startApplication(SavesOnInitializationAndDestruction.class, settings.split(" "))
                .close();

        assertThat(database.queryLong("SELECT COUNT(*) FROM note")).isEqualTo(2);
        assertThat(database.queryStrings("SELECT owner FROM idgen_lease WHERE worker >= 0"))
                .containsExactly("");
    }

    @Test
    void leasesAndRenewsWhileACallerHoldsThePoolsOnlyConnection() {
        useServer(Server.POSTGRESQL);
        database.execute("CREATE SCHEMA shop");
        ConfigurableApplicationContext context = startApplication(
                ShopApplication.class,
                "spring.datasource.hikari.maximum-pool-size=1",
                "spring.datasource.hikari.connection-init-sql=SET search_path = shop",
                "idgen.lease.acquire=on-first-use",
                "idgen.lease.duration=1s");
        SnowflakeGenerator ids = context.getBean(SnowflakeGenerator.class);

        context.getBean(TransactionTemplate.class).executeWithoutResult(transaction -> {
            context.getBean(NoteRepository.class).saveAndFlush(new Note());
            Conditions.waitUntil(() -> ids.status().lease().renewals() > 3);
            transaction.setRollbackOnly();
        });

        assertThat(ids.status().lease().failures()).isZero();
        assertThat(database.queryLong("SELECT COUNT(*) FROM shop.idgen_lease WHERE owner <> ''"))
                .isOne();
    }

    @Test
    void saveKeepsAnAssignedIdOnlyWithAllowAssigned() {
        ConfigurableApplicationContext context = startApplication(ShopApplication.class);
        Note note = new Note();
        note.id = 42L;
        ImportedNote imported = new ImportedNote();
        imported.id = 42L;

        assertThatThrownBy(() -> context.getBean(NoteRepository.class).save(note))
                .isInstanceOf(OptimisticLockingFailureException.class);
        context.getBean(TransactionTemplate.class)
                .executeWithoutResult(transaction -> new SimpleJpaRepository<>(
                                ImportedNote.class, context.getBean(EntityManager.class))
                        .save(imported));

        assertThat(database.queryStrings("SELECT id FROM note")).isEmpty();
        assertThat(database.queryStrings("SELECT id FROM imported_note")).containsExactly("42");
    }

    @Import(ShopApplication.class)
    static class CustomGenerator {
        @Bean
        IdGenerator counter(NoteRepository notes) {
            return new AtomicLong(100 + notes.count())::incrementAndGet;
        }
    }

    @Test
    void backsOffForACustomGeneratorThatDependsOnARepository() {
        assertThat(startApplication(CustomGenerator.class)
                        .getBean(NoteRepository.class)
                        .save(new Note())
                        .id)
                .isEqualTo(101);
        assertThat(hasLeaseTable()).isFalse();
    }

    @Import(ShopApplication.class)
    static class TwoDatabases {
        @Bean
        @Primary
        HikariDataSource main(@Value("${spring.datasource.url}") String url) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(url);
            return pool;
        }

        @Bean
        @LeaseDataSource
        HikariDataSource other(@Value("${other.url}") String url) {
            return main(url);
        }

        @Bean
        @Primary
        LocalContainerEntityManagerFactoryBean entityManagerFactory(DataSource dataSource) {
            HibernateJpaVendorAdapter hibernate = new HibernateJpaVendorAdapter();
            hibernate.setGenerateDdl(true);
            LocalContainerEntityManagerFactoryBean factory = new LocalContainerEntityManagerFactoryBean();
            factory.setDataSource(dataSource);
            factory.setJpaVendorAdapter(hibernate);
            factory.setPackagesToScan(Note.class.getPackageName());
            return factory;
        }

        @Bean
        LocalContainerEntityManagerFactoryBean otherFactory(List<DataSource> dataSources) {
            return entityManagerFactory(dataSources.get(1));
        }
    }

    @Test
    void customFactoriesShareTheGeneratorThatUsesTheLeaseDataSource() {
        try (TestDatabase other = Server.H2.newDatabase();
                ConfigurableApplicationContext context =
                        startApplication(TwoDatabases.class, "other.url=" + other.url());
                EntityManager manager = context.getBean("otherFactory", EntityManagerFactory.class)
                        .createEntityManager()) {
            Note note = new Note();
            manager.persist(note);

            assertThat(IdLayout.DEFAULT.decode(note.id).worker())
                    .isEqualTo(saveNoteAndDecodeId(context).worker())
                    .isEqualTo(other.queryLong("SELECT MAX(worker) FROM idgen_lease"));
            assertThat(hasLeaseTable()).isFalse();
        }
    }

    @Test
    void aSpringPropertyDisablesTheSchemaCheck() {
        database.execute("CREATE TABLE note (id INT PRIMARY KEY)");

        assertThat(startApplication(
                                ShopApplication.class,
                                "spring.jpa.hibernate.ddl-auto=none",
                                "idgen.hibernate.schema-check=false")
                        .isRunning())
                .isTrue();
    }

    @Test
    void segmentIdsStartAboveTheTablesMaximumId() {
        database.execute("CREATE TABLE note (id BIGINT PRIMARY KEY)", "INSERT INTO note VALUES (41)");
        ConfigurableApplicationContext context = startApplication(
                ShopApplication.class,
                "idgen.segment.enabled=TRUE ",
                "idgen.segment.start-above[0]=7",
                "idgen.segment.start-above[1]=note.id");

        assertThat(context.getBean(NoteRepository.class).save(new Note()).id).isEqualTo(42);
        assertThat(context.getBean(IdGenerator.class).nextId()).isEqualTo(43);
    }

    @Import(ShopApplication.class)
    static class InRegionFive {
        @Bean
        TenantNumbers region() {
            return hibernateTenant -> 5;
        }
    }

    @Test
    void appliesTheTenantNumbersBeanAndTheLayoutAndWorkerCountSettings() {
        ConfigurableApplicationContext context = startApplication(
                InRegionFive.class,
                "idgen.layout.preset=twitter",
                "idgen.layout.tenant-bits=3",
                "idgen.layout.sequence-bits=9",
                "idgen.worker.count=8");
        SnowflakeGenerator ids = context.getBean(SnowflakeGenerator.class);
        long reserved = ids.reserve(1_000_000).get(999_999);

        long id = context.getBean(NoteRepository.class).save(new Note()).id;

        assertThat(ids.layout().decode(id).tenant()).isEqualTo(5);
        assertThat(ids.layout().epoch()).isEqualTo(IdLayout.TWITTER.epoch());
        assertThat(id).isGreaterThan(reserved);
        assertThat(countHeldLeases()).isEqualTo(8);
    }
}
