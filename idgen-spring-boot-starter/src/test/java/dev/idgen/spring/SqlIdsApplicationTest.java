package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenerator;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.spring.shop.ShopApplication;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

class SqlIdsApplicationTest extends AbstractApplicationTest {
    private static final String SQL_IDS = "idgen.hibernate.sql-ids=true";

    @ParameterizedTest
    @CsvSource({"H2,create", "POSTGRESQL,update", "MARIADB,update"})
    void dataSqlGetsIdsFromTheDatabase(Server server, String ddlAuto, @TempDir Path directory) throws IOException {
        useServer(server);
        Path script = Files.writeString(directory.resolve("data.sql"), "INSERT INTO note (id) VALUES (DEFAULT);");

        ConfigurableApplicationContext context = startApplication(
                ShopApplication.class,
                SQL_IDS,
                "spring.jpa.hibernate.ddl-auto=" + ddlAuto,
                "spring.jpa.defer-datasource-initialization=true",
                "spring.sql.init.mode=always",
                "spring.sql.init.data-locations=" + script.toUri());

        long seedWorker = database.queryLong("SELECT idgen_worker(id) FROM note");
        assertThat(database.queryLong("SELECT worker FROM idgen_lease WHERE owner = 'database'"))
                .isEqualTo(seedWorker);
        assertThat((long) saveNoteAndDecodeId(context).worker()).isNotEqualTo(seedWorker);
    }

    @Import(ShopApplication.class)
    static class LeasesInAnotherDatabase {
        @Bean
        IdGenerator createGenerator(@Value("${lease-url}") String url) {
            return SnowflakeGenerator.builder()
                    .store(new JdbcLeaseStore(new DriverManagerDataSource(url)))
                    .acquireOnFirstUse()
                    .build();
        }
    }

    @Test
    void generatorBeanClaimsTheDatabasesWorkerInItsOwnStore() {
        try (TestDatabase leaseDatabase = Server.H2.newDatabase();
                ConfigurableApplicationContext context =
                        startApplication(LeasesInAnotherDatabase.class, SQL_IDS, "lease-url=" + leaseDatabase.url())) {
            saveNoteAndDecodeId(context);

            assertThat(leaseDatabase.queryStrings("SELECT worker FROM idgen_lease WHERE owner = 'database'"))
                    .containsExactly("1023");
        }
    }

    @Test
    void fixedWorkerThatTheDatabaseUsesFailsTheStartUp() {
        assertThatThrownBy(() -> startApplication(
                        ShopApplication.class, SQL_IDS, "idgen.lease.store=none", "idgen.worker.id=1023"))
                .hasStackTraceContaining("uses worker 1023");
    }
}
