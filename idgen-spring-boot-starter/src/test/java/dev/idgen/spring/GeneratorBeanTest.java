package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.jayway.jsonpath.JsonPath;
import dev.idgen.GeneratorStatus;
import dev.idgen.IdGenerator;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.config.SettingNames;
import dev.idgen.hibernate.SnowflakeIntegrator;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.Settings;
import dev.idgen.spring.shop.Note;
import dev.idgen.test.PredictableIds;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.sql.DataSource;
import org.flywaydb.core.api.migration.BaseJavaMigration;
import org.flywaydb.core.api.migration.Context;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.data.jpa.autoconfigure.DataJpaRepositoriesAutoConfiguration;
import org.springframework.boot.hibernate.autoconfigure.HibernateJpaAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.io.UrlResource;
import org.springframework.orm.jpa.hibernate.LocalSessionFactoryBean;

/** Tests the generator bean in an application without JPA. */
class GeneratorBeanTest extends AbstractApplicationTest {
    @EnableAutoConfiguration(
            exclude = {HibernateJpaAutoConfiguration.class, DataJpaRepositoriesAutoConfiguration.class})
    static class JdbcOnly {}

    private static Integer getWorker(ConfigurableApplicationContext context) {
        return context.getBean(SnowflakeGenerator.class).status().worker();
    }

    @ParameterizedTest
    @CsvSource({
        "IDGEN_WORKER_ID=7, 7",
        "IDGEN_WORKER_ID=7 IDGEN_DATACENTER_ID=2, 71",
        "IDGEN_WORKER_PODNAME=shop-3 IDGEN_WORKER_OFFSET=100, 103",
        "IDGEN_WORKER_POD_NAME=shop-3, 3",
        "IDGEN_WORKER_ID=7 IDGEN_PORT=tcp://127.0.0.1:80 IDGEN_SERVICE_HOST=127.0.0.1 IDGEN_WORKER_ID_PORT_80_TCP_PORT=80, 7"
    })
    void readsTheWorkerFromEnvironmentVariables(String environment, int worker) {
        for (String variable : environment.split(" ")) {
            environmentVariables.put(variable.split("=")[0], variable.split("=")[1]);
        }

        assertThat(getWorker(startApplication(JdbcOnly.class))).isEqualTo(worker);
    }

    @Test
    void readsTheWorkerFromAConfigMap(@TempDir Path configMapDirectory) throws Exception {
        Files.writeString(configMapDirectory.resolve("shop-blue"), "12\n");
        environmentVariables.putAll(
                Map.of("IDGEN_WORKER_CONFIGMAP", configMapDirectory.toString(), "IDGEN_WORKER_PODNAME", "shop-blue"));

        assertThat(getWorker(startApplication(JdbcOnly.class))).isEqualTo(12);
    }

    @Test
    void theHostNameDoesNotSelectAFixedWorker() {
        environmentVariables.putAll(Map.of("HOSTNAME", "node-10-0-3-17", "IDGEN_WORKER_ID", ""));
        startApplication(JdbcOnly.class);

        assertThat(database.queryStrings("SELECT fixed_worker FROM idgen_lease WHERE worker >= 0"))
                .containsExactly("0");
    }

    @Import(JdbcOnly.class)
    static class RequestsIdOnInitialization {
        @Bean
        InitializingBean initializingBean(IdGenerator ids) {
            return ids::nextId;
        }
    }

    @Test
    void flywayRunsBeforeAnIdRequestedDuringInitialization() {
        startApplication(
                RequestsIdOnInitialization.class,
                "spring.flyway.enabled=true",
                "spring.flyway.baseline-on-migrate=true");

        assertThat(database.queryLong("SELECT COUNT(*) FROM note")).isZero();
        assertThat(countHeldLeases()).isOne();
    }

    @Import(JdbcOnly.class)
    static class V2__Seed extends BaseJavaMigration {
        private final IdGenerator ids;

        V2__Seed(IdGenerator ids) {
            this.ids = ids;
        }

        @Override
        public void migrate(Context context) throws Exception {
            try (var insert = context.getConnection().prepareStatement("INSERT INTO note VALUES (?)")) {
                insert.setLong(1, ids.nextId());
                insert.execute();
            }
        }
    }

    @Test
    void aJavaMigrationCanUseIds() {
        startApplication(V2__Seed.class, "spring.flyway.enabled=true");

        assertThat(database.queryLong("SELECT id FROM note")).isGreaterThan(Integer.MAX_VALUE);
    }

    @Test
    void onFirstUseWritesNothingAtStartUp() {
        ConfigurableApplicationContext context = startApplication(JdbcOnly.class, "idgen.lease.acquire=on-first-use");
        assertThat(hasLeaseTable()).isFalse();

        context.getBean(IdGenerator.class).nextId();

        assertThat(countHeldLeases()).isOne();
    }

    @Test
    void stoppingReleasesTheLeaseAndRestartingAcquiresANewOne() {
        ConfigurableApplicationContext context = startApplication(JdbcOnly.class);
        String ownersQuery = "SELECT owner FROM idgen_lease WHERE owner <> ''";
        List<String> previousOwners = database.queryStrings(ownersQuery);

        context.stop();
        assertThat(countHeldLeases()).isZero();
        context.start();

        assertThat(database.queryStrings(ownersQuery)).hasSize(1).doesNotContainAnyElementsOf(previousOwners);
    }

    @Test
    void acquisitionBlocksBetweenCheckpointAndRestore() {
        ConfigurableApplicationContext context = startApplication(JdbcOnly.class);
        SnowflakeGenerator ids = context.getBean(SnowflakeGenerator.class);
        CheckpointHandler handler = context.getBean(CheckpointHandler.class);

        handler.beforeCheckpoint(null);
        CompletableFuture<Long> pendingId = CompletableFuture.supplyAsync(ids::nextId);

        assertThatThrownBy(() -> pendingId.get(300, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
        assertThat(ids.status().state()).isEqualTo(GeneratorStatus.State.IDLE);
        assertThat(countHeldLeases()).isZero();
        handler.afterRestore(null);
        assertThat(pendingId.join()).isPositive();
    }

    private final ApplicationContextRunner minimalContextRunner = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(IdGenAutoConfiguration.class))
            .withClassLoader(new FilteredClassLoader("org.hibernate", "org.springframework.orm", "org.crac"));

    @Test
    void aContextWithoutADataSourceStartsWhileNothingNeedsIds() {
        minimalContextRunner.run(context -> assertThat(context).hasNotFailed());
        minimalContextRunner
                .withBean(IdConsumer.class)
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("neither a lease store"));
    }

    record IdConsumer(IdGenerator ids) {}

    @Test
    void aFixedWorkerNeedsNoDataSource() {
        minimalContextRunner
                .withPropertyValues("idgen.worker.id=9")
                .run(context -> assertThat(getWorker(context)).isEqualTo(9));
    }

    @Test
    void theMetadataDescribesEverySetting() throws Exception {
        String metadata = "";
        for (var file : Collections.list(
                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))) {
            if (file.toString().contains("idgen-spring-boot-starter")) {
                metadata = new UrlResource(file).getContentAsString(StandardCharsets.UTF_8);
            }
        }
        List<String> describedNames = JsonPath.read(metadata, "$.properties[*].name");

        assertThat(describedNames)
                .containsAll(Settings.getAll().stream().map(Setting::name).toList())
                .contains(SnowflakeIntegrator.SCHEMA_CHECK);
        SettingNames.rejectUnknown(describedNames);
    }

    @Test
    void leasesFromAParentContextsDataSource() {
        new ApplicationContextRunner()
                .withBean(DataSource.class, database::dataSource)
                .run(parent -> minimalContextRunner
                        .withParent(parent)
                        .withPropertyValues("idgen.worker.id=9")
                        .run(child -> assertThat(countHeldLeases()).isOne()));
    }

    @Test
    void leasesUseTheDefaultSchemaAfterAPooledConnectionChangedSchema() throws Exception {
        database.execute("CREATE SCHEMA tenant");
        ConfigurableApplicationContext context = startApplication(
                JdbcOnly.class, "idgen.lease.acquire=on-first-use", "spring.datasource.hikari.maximum-pool-size=1");
        try (Connection connection = context.getBean(DataSource.class).getConnection()) {
            connection.setSchema("TENANT");
        }

        context.getBean(IdGenerator.class).nextId();

        assertThat(countHeldLeases()).isOne();
    }

    @Import(JdbcOnly.class)
    static class RequestsIdOnDestruction {
        @Bean
        DisposableBean disposableBean(IdGenerator ids) {
            return ids::nextId;
        }
    }

    @Test
    void theFirstIdCanBeRequestedDuringShutdown() {
        startApplication(RequestsIdOnDestruction.class, "idgen.lease.acquire=on-first-use")
                .close();

        assertThat(database.queryLong("SELECT COUNT(*) FROM idgen_lease WHERE worker >= 0"))
                .isOne();
    }

    @Test
    void aNativeSessionFactoryGetsTheContextsGenerator() {
        new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(IdGenAutoConfiguration.class))
                .withBean(IdGenerator.class, () -> new PredictableIds(5))
                .withBean(LocalSessionFactoryBean.class, () -> {
                    LocalSessionFactoryBean factory = new LocalSessionFactoryBean();
                    factory.setDataSource(database.dataSource());
                    factory.setAnnotatedClasses(Note.class);
                    return factory;
                })
                .run(context -> {
                    Note note = new Note();
                    context.getBean(SessionFactory.class).inSession(session -> session.persist(note));
                    assertThat(note.id).isEqualTo(5);
                });
    }
}
