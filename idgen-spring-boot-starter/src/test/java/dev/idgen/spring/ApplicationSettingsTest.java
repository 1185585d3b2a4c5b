package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.IdGenerator;
import dev.idgen.spring.shop.ShopApplication;
import dev.idgen.testing.Server;
import jakarta.persistence.EntityManagerFactory;
import java.util.Map;
import javax.sql.DataSource;
import org.hibernate.engine.spi.SessionFactoryImplementor;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Primary;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.lookup.AbstractRoutingDataSource;

class ApplicationSettingsTest extends AbstractApplicationTest {
    @Test
    void aDisabledApplicationStartsWithoutALeaseAndRejectsInserts() {
        environmentVariables.put("IDGEN_ENABLED", " False");
        ConfigurableApplicationContext context = startApplication(ShopApplication.class);

        assertThat(context.getBeanNamesForType(IdGenerator.class)).isEmpty();
        assertThatThrownBy(() -> saveNoteAndDecodeId(context)).hasStackTraceContaining("idgen.enabled is false");
        assertThat(hasLeaseTable()).isFalse();
    }

    @Test
    void aMisspeltVariableFailsStartupUnlessAPlaceholderUsesIt() {
        environmentVariables.put("IDGEN_DATACENTER", "3");
        environmentVariables.put("IDGEN_WORKER_PORT", "tcp://127.0.0.1:80");

        assertThatThrownBy(() -> startApplication(ShopApplication.class))
                .hasMessageContaining("Rename it to IDGEN_DATACENTER_ID");
        assertThat(saveNoteAndDecodeId(
                                startApplication(ShopApplication.class, "idgen.datacenter.id=${IDGEN_DATACENTER}"))
                        .datacenter())
                .isEqualTo(3);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, reWriteBatchedInserts, spring.jpa.show-sql=false, true",
        "MYSQL, rewriteBatchedStatements, spring.jpa.show-sql=false, true",
        "MYSQL, rewriteBatchedStatements, spring.datasource.hikari.data-source-properties.rewriteBatchedStatements=false, false"
    })
    void fullBatchingConfiguresHibernateAndTheDriver(Server server, String property, String setting, String expected) {
        useServer(server);
        ConfigurableApplicationContext context =
                startApplication(ShopApplication.class, "idgen.hibernate.batching=full", setting);

        assertThat(context.getBean(HikariDataSource.class).getDataSourceProperties())
                .containsEntry(property, expected);
        var options = context.getBean(EntityManagerFactory.class)
                .unwrap(SessionFactoryImplementor.class)
                .getSessionFactoryOptions();
        assertThat(options.getJdbcBatchSize()).isEqualTo(100);
        assertThat(options.isOrderInsertsEnabled()).isTrue();
    }

    @Import(ShopApplication.class)
    static class RoutingWithoutDefault {
        static final ScopedValue<String> TENANT = ScopedValue.newInstance();

        @Bean
        @LeaseDataSource
        DataSource leaseDataSource(@Value("${spring.datasource.url}") String url) {
            return new DriverManagerDataSource(url);
        }

        @Bean
        @Primary
        DataSource routingDataSource(@Value("${spring.datasource.url}") String url) {
            AbstractRoutingDataSource dataSource = new AbstractRoutingDataSource() {
                @Override
                protected @Nullable Object determineCurrentLookupKey() {
                    return TENANT.isBound() ? TENANT.get() : null;
                }
            };
            dataSource.setTargetDataSources(Map.of("acme", new DriverManagerDataSource(url)));
            return dataSource;
        }
    }

    @Test
    void startsWithARoutingDataSourceThatHasNoDefaultTarget() {
        database.execute("CREATE TABLE note (id BIGINT PRIMARY KEY)");
        ConfigurableApplicationContext context = startApplication(
                RoutingWithoutDefault.class,
                "spring.jpa.hibernate.ddl-auto=none",
                "spring.jpa.database-platform=org.hibernate.dialect.H2Dialect");

        ScopedValue.where(RoutingWithoutDefault.TENANT, "acme").run(() -> saveNoteAndDecodeId(context));

        assertThat(database.queryLong("SELECT COUNT(*) FROM note")).isOne();
    }
}
