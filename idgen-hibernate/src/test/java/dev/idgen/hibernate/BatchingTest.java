package dev.idgen.hibernate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Server;
import jakarta.persistence.Embeddable;
import jakarta.persistence.EmbeddedId;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import jakarta.persistence.OptimisticLockException;
import jakarta.persistence.Version;
import java.io.Serializable;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.hibernate.Session;
import org.hibernate.SessionEventListener;
import org.hibernate.SessionFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BatchingTest extends AbstractHibernateTest {
    @Entity(name = "parent")
    static class Parent {
        @Id
        @SnowflakeId
        Long id;

        @Version
        Long version;

        int quantity;
    }

    @Entity(name = "child")
    static class Child {
        @Id
        @SnowflakeId
        Long id;

        @ManyToOne
        Parent parent;
    }

    /** Counts the calls that execute a statement or a batch. */
    static class ExecutionCounter implements SessionEventListener {
        private static final long serialVersionUID = 1;
        int count;

        @Override
        public void jdbcExecuteStatementStart() {
            count++;
        }

        @Override
        public void jdbcExecuteBatchStart() {
            count++;
        }
    }

    private static int countExecutions(SessionFactory factory, Consumer<Session> work) {
        ExecutionCounter counter = new ExecutionCounter();
        factory.inTransaction(session -> {
            session.addEventListeners(counter);
            work.accept(session);
        });
        return counter.count;
    }

    private static void persistParentsWithChildren(Session session) {
        for (int i = 0; i < 3; i++) {
            Parent parent = new Parent();
            session.persist(parent);
            for (int j = 0; j < 4; j++) {
                Child child = new Child();
                child.parent = parent;
                session.persist(child);
            }
        }
    }

    private void applySettings(String settings) {
        for (String setting : settings.split(";")) {
            String[] nameAndValue = setting.split("=");
            properties.put(nameAndValue[0], nameAndValue[1]);
        }
    }

    @ParameterizedTest
    @CsvSource({
        "hibernate.show_sql=false, 6",
        "idgen.hibernate.batching=off, 15",
        "idgen.hibernate.batching= FULL, 2",
        "hibernate.jdbc.batch_size=0, 15",
        "hibernate.jdbc.batch_size=2, 9",
        "hibernate.order_inserts=true, 2",
        "idgen.hibernate.batching=full;hibernate.order_inserts=false, 6",
        "idgen.hibernate.batching=full;hibernate.jdbc.batch_size=3, 5"
    })
    void insertsAreBatchedUnlessASettingSaysOtherwise(String settings, int expectedCount) {
        applySettings(settings);

        assertThat(countExecutions(buildFactory(Parent.class, Child.class), BatchingTest::persistParentsWithChildren))
                .isEqualTo(expectedCount);
        assertThat(database.queryLong("SELECT COUNT(*) FROM child")).isEqualTo(12);
    }

    @ParameterizedTest
    @CsvSource({"'', 15", "&rewriteBatchedStatements=true, 6"})
    void theMySqlDriverGetsBatchesByDefaultOnlyIfItRewritesThem(String urlSuffix, int expectedCount) {
        useServer(Server.MYSQL);
        properties.put("hibernate.connection.url", database.url() + urlSuffix);

        assertThat(countExecutions(buildFactory(Parent.class, Child.class), BatchingTest::persistParentsWithChildren))
                .isEqualTo(expectedCount);
    }

    @Test
    void theBatchSizeOfASessionTakesPrecedence() {
        assertThat(countExecutions(buildFactory(Parent.class, Child.class), session -> {
                    session.setJdbcBatchSize(1);
                    persistParentsWithChildren(session);
                }))
                .isEqualTo(15);
    }

    @Embeddable
    record Key(int tenant, @SnowflakeId Long number) implements Serializable {}

    @Entity(name = "embedded_key")
    static class EmbeddedKey {
        @EmbeddedId
        Key id = new Key(1, null);
    }

    @Entity(name = "assigned_key")
    static class AssignedKey {
        @Id
        long id;
    }

    private static void persistAssignedKeys(Session session) {
        for (int id = 1; id <= 3; id++) {
            AssignedKey entity = new AssignedKey();
            entity.id = id;
            session.persist(entity);
        }
    }

    @Test
    void aPersistenceUnitWithoutSnowflakeIdsIsNotBatched() {
        assertThat(countExecutions(buildFactory(AssignedKey.class), BatchingTest::persistAssignedKeys))
                .isEqualTo(3);
    }

    @Test
    void aSnowflakeIdInAnEmbeddableEnablesBatching() {
        assertThat(countExecutions(
                        buildFactory(AssignedKey.class, EmbeddedKey.class), BatchingTest::persistAssignedKeys))
                .isOne();
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, full, '', true",
        "POSTGRESQL, default, '', false",
        "POSTGRESQL, full, &reWriteBatchedInserts=false, false",
        "MYSQL, full, '', true",
        "MYSQL, full, &rewriteBatchedStatements=false, false"
    })
    void fullEnablesBatchRewritingUnlessTheUrlSetsIt(Server server, String mode, String urlSuffix, boolean expected) {
        useServer(server);
        properties.put("hibernate.connection.url", database.url() + urlSuffix);
        properties.put("idgen.hibernate.batching", mode);

        String url = buildFactory(Parent.class)
                .fromSession(session -> session.doReturningWork(
                        connection -> connection.getMetaData().getURL()));

        assertThat(url.matches("(?i).*rewriteBatched\\w+=true.*")).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "POSTGRESQL, '', idgen.hibernate.batching=full",
        "POSTGRESQL, '', idgen.hibernate.batching=full;hibernate.jdbc.batch_size=50",
        "MYSQL, '', idgen.hibernate.batching=full",
        "MYSQL, '', idgen.hibernate.batching=full;hibernate.jdbc.batch_size=50",
        "MARIADB, '', idgen.hibernate.batching=full;hibernate.jdbc.batch_size=50",
        "MARIADB, &rewriteBatchedStatements=true, idgen.hibernate.batching=full",
        "MARIADB, &useBulkStmts=true, idgen.hibernate.batching=default",
        "MARIADB, &useBulkStmts=true, idgen.hibernate.batching=full"
    })
    void optimisticLockingDetectsOneStaleRowAmongMany(Server server, String urlSuffix, String settings) {
        useServer(server);
        properties.put("hibernate.connection.url", database.url() + urlSuffix);
        applySettings(settings);
        SessionFactory factory = buildFactory(Parent.class);
        List<Parent> parents = Stream.generate(Parent::new).limit(10).toList();
        factory.inTransaction(session -> parents.forEach(session::persist));
        BiConsumer<Session, Parent> update = (_, parent) -> parent.quantity++;

        for (BiConsumer<Session, Parent> change : List.<BiConsumer<Session, Parent>>of(update, Session::remove)) {
            assertThatThrownBy(() -> factory.inTransaction(session -> {
                        List<Parent> loaded = session.createSelectionQuery("FROM parent", Parent.class)
                                .list();
                        database.execute("UPDATE parent SET version = version + 1 WHERE id = " + parents.get(5).id);
                        loaded.forEach(parent -> change.accept(session, parent));
                    }))
                    .isInstanceOf(OptimisticLockException.class);
        }

        assertThat(database.queryLong("SELECT COUNT(*) FROM parent WHERE quantity = 0"))
                .isEqualTo(10);
    }
}
