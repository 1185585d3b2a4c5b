package dev.idgen.migrate.commands;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** A rolling deployment and its rollback, with the old and the new release writing to one table continuously. */
class RollingDeployTest extends MigrationFixture {
    private static final int ROWS_PER_PHASE = 400;

    private final AtomicLong tokens = new AtomicLong();
    private final Map<Long, Long> keysByToken = new ConcurrentHashMap<>();
    private final List<RuntimeException> failures = Collections.synchronizedList(new ArrayList<>());

    @Entity
    @Table(name = "things")
    static class IdentityEntity {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        Long id;

        long token;
    }

    @Entity
    @Table(name = "things")
    static class SnowflakeEntity {
        @Id
        @SnowflakeId
        Long id;

        long token;
    }

    @ParameterizedTest
    @CsvSource({"POSTGRESQL,", "MYSQL,TICKET", "MYSQL,CEILING", "MARIADB,TICKET", "MARIADB,CEILING"})
    void deploymentAndRollbackFailNoInsertAndReturnNoWrongKey(Server server, GuardMode mode) {
        openWidened(server);
        assertThatThrownBy(() -> buildSessionFactory(SnowflakeEntity.class, true))
                .hasStackTraceContaining("  things.id\n");

        try (SessionFactory identityFactory = buildSessionFactory(IdentityEntity.class, true)) {
            writeConcurrently(
                    ROWS_PER_PHASE,
                    newIdentityWriter(identityFactory),
                    newIdentityWriter(identityFactory),
                    runOnce(() -> buildMigration().guard(mode)));
            try (SessionFactory snowflakeFactory = buildSessionFactory(SnowflakeEntity.class, true)) {
                writeConcurrently(
                        ROWS_PER_PHASE,
                        newIdentityWriter(identityFactory),
                        newIdentityWriter(identityFactory),
                        newSnowflakeWriter(snowflakeFactory),
                        newSnowflakeWriter(snowflakeFactory));
                writeConcurrently(
                        ROWS_PER_PHASE,
                        newSnowflakeWriter(snowflakeFactory),
                        newSnowflakeWriter(snowflakeFactory),
                        runOnce(() -> {
                            newBuilder().watch(Duration.ofMillis(100)).build().finish();
                            buildMigration().rollback();
                        }));
                writeConcurrently(
                        ROWS_PER_PHASE,
                        newIdentityWriter(identityFactory),
                        newIdentityWriter(identityFactory),
                        newSnowflakeWriter(snowflakeFactory),
                        newSnowflakeWriter(snowflakeFactory));
            }
            writeConcurrently(
                    ROWS_PER_PHASE,
                    newIdentityWriter(identityFactory),
                    newIdentityWriter(identityFactory),
                    runOnce(() -> buildMigration().rollback()));
        }

        assertThat(failures).isEmpty();
        assertThat(getSteps()).isNotEmpty().doesNotContain(Step.FINISHED);
        assertThat(Set.copyOf(db.queryStrings("SELECT CONCAT(token, '=', id) FROM things")))
                .isEqualTo(keysByToken.entrySet().stream().map(Object::toString).collect(Collectors.toSet()));
    }

    @Test
    void withoutTheGuardTheMixedPhaseFailsOnMySql() {
        openWidened(Server.MYSQL);

        try (SessionFactory identityFactory = buildSessionFactory(IdentityEntity.class, true);
                SessionFactory snowflakeFactory = buildSessionFactory(SnowflakeEntity.class, false)) {
            // Ids collide only when two are issued in one millisecond with an old instance's insert between them.
            for (int round = 0; round < 50 && failures.isEmpty(); round++) {
                writeConcurrently(
                        ROWS_PER_PHASE,
                        newIdentityWriter(identityFactory),
                        newIdentityWriter(identityFactory),
                        newSnowflakeWriter(snowflakeFactory),
                        newSnowflakeWriter(snowflakeFactory),
                        newSnowflakeWriter(snowflakeFactory),
                        newSnowflakeWriter(snowflakeFactory));
            }
        }

        assertThat(failures)
                .isNotEmpty()
                .allMatch(failure -> failure.getMessage().contains("Duplicate entry"));
    }

    @ParameterizedTest
    @EnumSource(names = {"MYSQL", "MARIADB"})
    void applicationWithoutTheTriggerPrivilegeDetectsTheTicketGuard(Server server) {
        openWidened(server);
        String user = db.name().substring(0, 24);
        execute(
                "CREATE USER " + user + " IDENTIFIED BY 'idgen'",
                "GRANT SELECT, INSERT, UPDATE, CREATE ON " + db.name() + ".* TO " + user);
        try {
            String url = db.url().replaceFirst("user=[^&]*&password=[^&]*", "user=" + user + "&password=idgen");
            assertThatThrownBy(() -> buildSessionFactory(url, SnowflakeEntity.class, true))
                    .hasStackTraceContaining("without a guard");
            assertThatThrownBy(() -> Migration.builder(url, new Properties())
                            .all()
                            .build()
                            .guard(GuardMode.TICKET))
                    .hasMessageContainingAll("Triggers cannot be created", "Nothing was changed");

            buildMigration().guard(GuardMode.TICKET);

            try (SessionFactory snowflakeFactory = buildSessionFactory(url, SnowflakeEntity.class, true)) {
                newSnowflakeWriter(snowflakeFactory).run();
            }
            assertThat(keysByToken).hasSize(1);
        } finally {
            execute("DROP USER " + user);
        }
    }

    private void openWidened(Server server) {
        openDatabase(server);
        execute(translateSql("CREATE TABLE things (id SERIAL_KEY, token BIGINT NOT NULL)")
                .replace("BY DEFAULT", "ALWAYS"));
        buildMigration().widen();
    }

    private SessionFactory buildSessionFactory(Class<?> entity, boolean schemaCheck) {
        return buildSessionFactory(db.url(), entity, schemaCheck);
    }

    private static SessionFactory buildSessionFactory(String url, Class<?> entity, boolean schemaCheck) {
        return new Configuration()
                .addAnnotatedClass(entity)
                .setProperty("hibernate.connection.url", url)
                .setProperty("idgen.hibernate.schema-check", String.valueOf(schemaCheck))
                .buildSessionFactory();
    }

    private Runnable newIdentityWriter(SessionFactory factory) {
        return () -> {
            IdentityEntity row = new IdentityEntity();
            row.token = tokens.incrementAndGet();
            factory.inTransaction(session -> session.persist(row));
            keysByToken.put(row.token, row.id);
        };
    }

    private Runnable newSnowflakeWriter(SessionFactory factory) {
        return () -> {
            SnowflakeEntity row = new SnowflakeEntity();
            row.token = tokens.incrementAndGet();
            factory.inTransaction(session -> session.persist(row));
            keysByToken.put(row.token, row.id);
        };
    }

    /** Returns a writer that runs {@code command} on its first call only, concurrently with the other writers. */
    private static Runnable runOnce(Runnable command) {
        AtomicBoolean ran = new AtomicBoolean();
        return () -> {
            if (!ran.getAndSet(true)) {
                command.run();
            }
            RetryPolicy.sleep(Duration.ofMillis(1));
        };
    }

    /** Repeats each writer on its own thread, until every writer has run its share of {@code rowCount}. */
    private void writeConcurrently(int rowCount, Runnable... writers) {
        AtomicInteger unfinished = new AtomicInteger(writers.length);
        List<CompletableFuture<Void>> threads = Arrays.stream(writers)
                .map(writer -> CompletableFuture.runAsync(
                        () -> {
                            for (int iteration = 1; unfinished.get() > 0; iteration++) {
                                try {
                                    writer.run();
                                } catch (RuntimeException e) {
                                    failures.add(e);
                                }
                                if (iteration == rowCount / writers.length) {
                                    unfinished.decrementAndGet();
                                }
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();
        threads.forEach(CompletableFuture::join);
    }
}
