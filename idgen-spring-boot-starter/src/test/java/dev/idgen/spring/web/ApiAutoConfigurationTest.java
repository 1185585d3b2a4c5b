package dev.idgen.spring.web;

import static dev.idgen.spring.web.OpenApiAssertions.assertMatchesOpenApi;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdGenerator;
import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.spring.IdGenAutoConfiguration;
import dev.idgen.spring.fixtures.RunningApplication;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.annotation.Bean;

/** The API in applications whose generator is absent, idle, or not a default Snowflake generator. */
class ApiAutoConfigurationTest {
    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(IdGenAutoConfiguration.class, IdGenApiAutoConfiguration.class));

    @Test
    void apiIsDisabledByDefault() {
        WebApplicationContextRunner fixedWorkerRunner = runner.withPropertyValues("idgen.worker.id=1");

        fixedWorkerRunner.run(context -> assertThat(context).doesNotHaveBean(ServletIdController.class));
        fixedWorkerRunner
                .withPropertyValues("idgen.api.enabled=TRUE")
                .run(context -> assertThat(context).hasSingleBean(ServletIdController.class));
        fixedWorkerRunner
                .withPropertyValues("idgen.api.enabled=ture")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("ture"));
        fixedWorkerRunner
                .withPropertyValues("idgen.api.enable=true")
                .run(context -> assertThat(context).getFailure().hasStackTraceContaining("is not a setting"));
    }

    @Test
    void apiWithoutStoreOrWorkerFailsStartup() {
        runner.withPropertyValues("idgen.api.enabled=true")
                .run(context ->
                        assertThat(context).getFailure().rootCause().hasMessageContaining("neither a lease store"));
    }

    @Test
    void idOutsideNarrowLayoutIsRejected() {
        try (SnowflakeGenerator ids = SnowflakeGenerator.builder()
                        .layout(IdLayout.JAVASCRIPT)
                        .workerId(1)
                        .build();
                IdApi api = new IdApi(ids)) {
            assertThat(api.parseId("" + ids.nextId()).getStatus().value()).isEqualTo(200);
            assertThat(api.parseId("" + Long.MAX_VALUE).getStatus().value()).isEqualTo(400);
        }
    }

    @Test
    void statusDoesNotAccessStoreBeforeFirstUse() {
        try (TestDatabase database = Server.H2.newDatabase()) {
            runner.withBean(DataSource.class, database::dataSource)
                    .withPropertyValues("idgen.lease.acquire=on-first-use", "idgen.api.enabled=true")
                    .run(context -> {
                        assertThat(context.getBean(IdApi.class).getStatus().formatChunk(0))
                                .asString()
                                .contains("\"machine_id\":null");
                        assertThat(database.queryStrings("SELECT table_name FROM information_schema.tables"))
                                .doesNotContain("IDGEN_LEASE");
                    });
        }
    }

    static class CounterConfiguration {
        @Bean
        IdGenerator counter() {
            return new AtomicLong()::incrementAndGet;
        }
    }

    @Test
    void apiServesCustomGeneratorWithNullSnowflakeFields() {
        try (RunningApplication application = new RunningApplication(
                WebApplicationType.SERVLET, CounterConfiguration.class, "idgen.api.enabled=true ")) {
            assertThat(assertMatchesOpenApi(200, application.get("/api/v1/id/generate"))
                            .<Map<String, Object>>read("$"))
                    .containsEntry("id", 1)
                    .containsEntry("id_hex", "0000000000000001")
                    .containsEntry("timestamp", null)
                    .containsEntry("machine_id", null);
            assertThat(assertMatchesOpenApi(
                                    200,
                                    application
                                            .sendAsync(application.newBatchRequest("{\"count\":2}"))
                                            .join())
                            .<List<Integer>>read("ids"))
                    .containsExactly(2, 3);
            assertThat(assertMatchesOpenApi(200, application.get("/api/v1/id/parse/3"))
                            .<Map<String, Object>>read("$"))
                    .containsEntry("id_str", "3")
                    .containsEntry("timestamp_iso", null);
            assertThat(assertMatchesOpenApi(200, application.get("/api/v1/id/status"))
                            .<Map<String, Object>>read("$"))
                    .containsEntry("ids_generated_total", 3)
                    .containsEntry("clock_status", "unknown");
            assertThat(application.get("/actuator/health").statusCode()).isEqualTo(200);
        }
    }
}
