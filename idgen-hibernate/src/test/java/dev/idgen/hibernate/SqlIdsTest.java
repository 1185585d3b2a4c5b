package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.Fleet;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SqlIdsTest extends AbstractHibernateTest {
    @Entity(name = "Task")
    @Table(name = "task")
    static class Task {
        @Id
        @SnowflakeId
        Long id;

        String title;
    }

    private void createSchemaWithSqlIds() {
        properties.put("idgen.hibernate.sql-ids", "true");
        buildFactory(Task.class).close();
        properties.clear();
    }

    @ParameterizedTest
    @EnumSource
    void importScriptAndInsertSelectGetIdsFromTheDatabase(Server server, @TempDir Path directory) throws IOException {
        useServer(server);
        Path script = Files.writeString(directory.resolve("seed.sql"), "INSERT INTO task (title) VALUES ('seed');\n");
        properties.put("hibernate.hbm2ddl.auto", "create");
        properties.put("hibernate.hbm2ddl.import_files", script.toUri().toString());
        properties.put("idgen.hibernate.sql-ids", "true");
        properties.put("idgen.datacenter.id", "2");
        properties.put("idgen.lease.duration", "5m");
        buildFactory(Task.class).close();

        SessionFactory factory = buildFactory(Task.class);
        Task task = persistEntity(factory, new Task());
        factory.inTransaction(
                session -> session.createMutationQuery("insert into Task (title) select t.title from Task t")
                        .executeUpdate());

        assertThat(database.queryLong("SELECT COUNT(*) FROM task WHERE idgen_worker(id) = 95"))
                .isEqualTo(3);
        assertThat(database.queryLong("SELECT id FROM task WHERE idgen_worker(id) <> 95"))
                .isEqualTo(task.id);
    }

    @ParameterizedTest
    @EnumSource
    void applicationThatLeasesElsewhereClaimsTheDatabasesWorkerThere(Server server) {
        useServer(server);
        createSchemaWithSqlIds();
        try (TestDatabase leaseDatabase = Server.H2.newDatabase();
                SnowflakeGenerator generator = SnowflakeGenerator.builder()
                        .store(new JdbcLeaseStore(leaseDatabase.dataSource()))
                        .namespace("other")
                        .build()) {
            properties.put(SnowflakeIntegrator.GENERATOR, generator);

            buildFactory(Task.class);

            assertThat(generator.fleet().members())
                    .filteredOn(member -> member.standing() == Fleet.Standing.DATABASE)
                    .extracting(member -> member.lease().worker())
                    .containsExactly(1023);
        }
    }

    @Test
    void fixedWorkerThatTheDatabaseUsesFailsTheStartUp() {
        createSchemaWithSqlIds();
        properties.put("idgen.lease.store", "none");
        properties.put("idgen.worker.id", "1023");

        assertThat(collectMessages(catchThrowable(() -> buildFactory(Task.class))))
                .contains("uses worker 1023");
    }

    @Test
    void widerWorkerFieldStartsButAnUnrelatedLayoutOrSegmentsDoNot() {
        createSchemaWithSqlIds();
        properties.put("idgen.lease.namespace", "wide");
        properties.put("idgen.layout.machine-bits", "7");
        properties.put("idgen.layout.sequence-bits", "10");
        properties.put("idgen.layout.epoch", "2024-12-02T00:00:00Z");
        buildFactory(Task.class);
        assertThat(database.queryStrings(
                        "SELECT worker FROM idgen_lease WHERE namespace = 'wide' AND owner = 'database'"))
                .containsExactlyInAnyOrder("4092", "4093", "4094", "4095");

        properties.clear();
        properties.put("idgen.layout.preset", "sonyflake");
        assertThat(collectMessages(catchThrowable(() -> buildFactory(Task.class))))
                .contains("sql-ids --replace");

        properties.clear();
        properties.put("idgen.segment.enabled", "true");
        assertThat(collectMessages(catchThrowable(() -> buildFactory(Task.class))))
                .contains("from segments");
    }
}
