package dev.idgen.spring.actuate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.SnowflakeGenerator;
import dev.idgen.spring.IdGenAutoConfiguration;
import dev.idgen.spring.fixtures.RunningApplication;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.binder.MeterBinder;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.boot.health.contributor.Status;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.WebApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Monitoring in applications whose generator is absent, idle, or one of several. */
class ActuatorAutoConfigurationTest {
    private final WebApplicationContextRunner runner = new WebApplicationContextRunner()
            .withConfiguration(
                    AutoConfigurations.of(IdGenAutoConfiguration.class, IdGenActuatorAutoConfiguration.class));
    private final SimpleMeterRegistry registry = new SimpleMeterRegistry();

    private static Health checkHealth(ApplicationContext context) {
        return context.getBean("idgenHealthIndicator", HealthIndicator.class).health();
    }

    @Test
    void startsWithoutActuatorAndMicrometer() {
        runner.withClassLoader(new FilteredClassLoader(
                        "org.springframework.boot.actuate", "org.springframework.boot.health", "io.micrometer"))
                .run(context -> assertThat(context)
                        .doesNotHaveBean("idgenHealthIndicator")
                        .doesNotHaveBean("idgenEndpoint")
                        .doesNotHaveBean("idgenMetrics"));
    }

    @Test
    void healthIndicatorCanBeDisabled() {
        runner.run(context -> assertThat(context).hasBean("idgenHealthIndicator"));
        runner.withPropertyValues("management.health.idgen.enabled=false")
                .run(context -> assertThat(context).doesNotHaveBean("idgenHealthIndicator"));
    }

    @Test
    void monitoringDoesNotCreateGenerator() {
        try (RunningApplication application = new RunningApplication(WebApplicationType.SERVLET, Object.class)) {
            assertThat(application.getJson("/actuator/health").<String>read("status"))
                    .isEqualTo("UP");
            assertThat(application.getJson("/actuator/health/idgen").<String>read("status"))
                    .isEqualTo("UNKNOWN");
            assertThat(application.get("/actuator/idgen").body()).contains("no SnowflakeGenerator");
            assertThat(application.get("/actuator/prometheus").body())
                    .contains("jvm_")
                    .doesNotContain("idgen_");
            assertThat(application.get("/api/v1/id/generate").statusCode()).isEqualTo(404);
            assertThat(application.context.getBeanFactory().containsSingleton("idgenGenerator"))
                    .isFalse();
        }
    }

    @Test
    void monitoringDoesNotAccessStoreBeforeFirstUse() {
        try (TestDatabase database = Server.H2.newDatabase()) {
            runner.withBean(DataSource.class, database::dataSource)
                    .withPropertyValues("idgen.lease.acquire=on-first-use")
                    .run(context -> {
                        context.getBean(MeterBinder.class).bindTo(registry);
                        registry.getMeters().stream()
                                .map(Meter::measure)
                                .forEach(measurements -> measurements.forEach(Measurement::getValue));

                        assertThat(checkHealth(context).getStatus()).isEqualTo(Status.UP);
                        assertThat(new IdGenEndpoint(context.getBean(GeneratorRegistry.class)).fleet())
                                .containsKey("problem");
                        assertThat(registry.get("idgen.workers.free").gauge().value())
                                .isNaN();
                        assertThat(database.queryStrings("SELECT table_name FROM information_schema.tables"))
                                .doesNotContain("IDGEN_LEASE");
                    });
        }
    }

    @Test
    void eachGeneratorIsMonitoredFromItsCreation() {
        runner.withBean("eager", SnowflakeGenerator.class, () -> newGeneratorWithoutStore(1))
                .withBean(
                        "lazy",
                        SnowflakeGenerator.class,
                        () -> newGeneratorWithoutStore(2),
                        bean -> bean.setLazyInit(true))
                .run(context -> {
                    context.getBean(MeterBinder.class).bindTo(registry);
                    assertThat(registry.get("idgen.worker").gauges()).hasSize(1);

                    context.getBean("lazy", SnowflakeGenerator.class).close();

                    assertThat(registry.get("idgen.worker").gauges()).hasSize(2);
                    assertThat(registry.find("idgen.reserve.left").gauges()).isEmpty();
                    assertThat(checkHealth(context).getStatus()).isEqualTo(Status.DOWN);
                    assertThat(checkHealth(context).getDetails()).containsOnlyKeys("eager", "lazy");
                });
    }

    private static SnowflakeGenerator newGeneratorWithoutStore(int worker) {
        return SnowflakeGenerator.builder().workerId(worker).build();
    }
}
