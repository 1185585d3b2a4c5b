package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdLayout;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.junit.jupiter.api.AfterEach;

/** Starts Hibernate without Spring on an empty database, which is H2 unless a test calls {@link #useServer}. */
abstract class AbstractHibernateTest {
    final Map<String, Object> properties = new HashMap<>(Map.of("hibernate.hbm2ddl.auto", "create-only"));
    TestDatabase database = Server.H2.newDatabase();
    private final List<SessionFactory> factories = new ArrayList<>();

    @AfterEach
    void closeResources() {
        factories.forEach(SessionFactory::close);
        database.close();
    }

    void useServer(Server server) {
        TestDatabase newDatabase = server.newDatabase();
        database.close();
        database = newDatabase;
    }

    SessionFactory buildFactory(Class<?>... entities) {
        Configuration configuration = new Configuration().setProperty("hibernate.connection.url", database.url());
        configuration.getProperties().putAll(properties);
        Stream.of(entities).forEach(configuration::addAnnotatedClass);
        SessionFactory factory = configuration.buildSessionFactory();
        factories.add(factory);
        return factory;
    }

    static <T> T persistEntity(SessionFactory factory, T entity) {
        factory.inTransaction(session -> session.persist(entity));
        return entity;
    }

    static void assertRecentId(Long id) {
        assertThat(IdLayout.DEFAULT.decode(id).time())
                .isBetween(Instant.now().minusSeconds(120), Instant.now().plusSeconds(1));
    }

    /** Returns the messages of an exception and its causes. */
    static String collectMessages(Throwable failure) {
        assertThat(failure).as("the failure").isNotNull();
        return Stream.iterate(failure, cause -> cause != null, Throwable::getCause)
                .map(Throwable::getMessage)
                .collect(Collectors.joining("\n"));
    }
}
