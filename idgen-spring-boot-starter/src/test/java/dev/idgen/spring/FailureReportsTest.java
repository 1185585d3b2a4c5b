package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.idgen.IdGenerator;
import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.spring.GeneratorBeanTest.JdbcOnly;
import dev.idgen.spring.shop.ShopApplication;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import javax.sql.DataSource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;

/** Tests that each configuration error fails the start-up with Spring Boot's failure report instead of a stack trace. */
@ExtendWith(OutputCaptureExtension.class)
class FailureReportsTest extends AbstractApplicationTest {
    private CapturedOutput output;

    @BeforeEach
    void captureOutput(CapturedOutput captured) {
        output = captured;
    }

    private void assertReported(String description, String action, Class<?> application, String... settings) {
        assertThatException().isThrownBy(() -> startApplication(application, settings));

        assertThat(output.getAll())
                .containsSubsequence("APPLICATION FAILED TO START", "Description:", description, "Action:", action);
    }

    @ParameterizedTest
    @CsvSource({
        "idgen.worker.id=2000, workers 0 to 1023, unset it",
        "idgen.worker.pod-name=shop-7d9f8b6c5-x2v4k, not the name of a StatefulSet, downward API",
        "idgen.workerId=3, is not a setting, idgen.worker.id",
        "idgen.lease.duration=300, is '300', with its unit",
        "idgen.lease.store=mongo, is 'mongo', jdbc",
        "idgen.layout.epoch=2999-01-01T00:00:00Z, outside the id layout, Correct the clock"
    })
    void reportsAnInvalidSetting(String setting, String description, String action) {
        assertReported(description, action, JdbcOnly.class, setting);
    }

    @Test
    void reportsEntitiesWithoutAStoreOrAFixedWorker() {
        assertReported(
                "neither a lease store nor a fixed worker",
                "IDGEN_WORKER_ID",
                ShopApplication.class,
                "idgen.lease.store=none");
    }

    @Test
    void reportsTwoReplicasWithTheSameFixedWorker() {
        environmentVariables.put("IDGEN_WORKER_ID", "7");
        startApplication(JdbcOnly.class);

        assertReported("Worker 7 of namespace 'default' is held by", "cannot roll", JdbcOnly.class);
    }

    @Test
    void reportsALayoutThatDiffersFromTheStoredOne() {
        startApplication(JdbcOnly.class);

        assertReported("sequence=11", "idgen.layout", JdbcOnly.class, "idgen.layout.sequence-bits=11");
    }

    @Test
    void reportsANarrowColumn() {
        database.execute("CREATE TABLE note (id INT PRIMARY KEY)");

        assertReported("note.id", "BIGINT", ShopApplication.class, "spring.jpa.hibernate.ddl-auto=none");
    }

    @Entity
    static class IntegerIdEntity {
        @Id
        @SnowflakeId
        Integer id;
    }

    @EnableAutoConfiguration
    static class WithIntegerId {
        @Bean
        PersistenceManagedTypes entities() {
            return PersistenceManagedTypes.of(IntegerIdEntity.class.getName());
        }
    }

    @Test
    void reportsAnIntegerField() {
        assertReported("IntegerIdEntity.id is of type Integer", "Change its type to Long", WithIntegerId.class);
    }

    @Import(JdbcOnly.class)
    static class TwoDataSources {
        @Bean
        DataSource orders() {
            return new DriverManagerDataSource();
        }

        @Bean
        DataSource reports() {
            return new DriverManagerDataSource();
        }
    }

    @Test
    void reportsAmbiguousDataSources() {
        assertReported(
                "[orders, reports]",
                "@LeaseDataSource",
                TwoDataSources.class,
                "spring.autoconfigure.exclude=" + DataSourceAutoConfiguration.class.getName());
    }

    @Import(ShopApplication.class)
    static class TwoGenerators {
        @Bean
        IdGenerator one() {
            return () -> 1;
        }

        @Bean
        IdGenerator two() {
            return () -> 2;
        }
    }

    @Test
    void reportsAmbiguousGenerators() {
        assertReported("[one, two]", "@Primary", TwoGenerators.class);
    }

    @Import(JdbcOnly.class)
    static class MistypedUrl {
        @Bean
        DataSource dataSource() {
            return new DriverManagerDataSource("jdbc:postgress://127.0.0.1/shop?password=hunter2");
        }
    }

    @Test
    void reportsAnUnreachableDatabaseWithoutItsPassword() {
        assertReported("The lease database failed", "Check that it is running", MistypedUrl.class);

        assertThat(output.getAll()).doesNotContain("hunter2");
    }
}
