package dev.idgen.benchmarks;

import dev.idgen.hibernate.SnowflakeId;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import jakarta.persistence.GeneratedValue;
import jakarta.persistence.GenerationType;
import jakarta.persistence.Id;
import jakarta.persistence.ManyToOne;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.hibernate.Session;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;
import org.jspecify.annotations.Nullable;

/**
 * Measures each value of {@code idgen.hibernate.batching} against IDENTITY, with no other setting. A transaction inserts
 * 200 orders, each followed by its 4 lines. The variants take turns, and the rate is that of the median transaction.
 */
public final class BatchingBenchmark {
    private static final int ORDER_COUNT = 200;
    private static final int LINES_PER_ORDER = 4;
    private static final int WARMUP_COUNT = 40;
    private static final int TRANSACTION_COUNT = 61;

    private record Variant(String name, SessionFactory factory, Consumer<Session> orderInsert, List<Long> nanos) {
        Variant(String name, SessionFactory factory, Consumer<Session> orderInsert) {
            this(name, factory, orderInsert, new ArrayList<>());
        }

        long computeMedianNanos() {
            return InsertBenchmark.computeMedian(
                    nanos.stream().mapToLong(Long::longValue).toArray());
        }
    }

    @Entity(name = "identity_order")
    static class IdentityOrder extends BenchmarkEntities.Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;
    }

    @Entity(name = "identity_line")
    static class IdentityLine extends BenchmarkEntities.Row {
        @Id
        @GeneratedValue(strategy = GenerationType.IDENTITY)
        @Nullable
        Long id;

        @ManyToOne
        @Nullable
        IdentityOrder parent;
    }

    @Entity(name = "snowflake_order")
    static class SnowflakeOrder extends BenchmarkEntities.Row {
        @Id
        @SnowflakeId
        @Nullable
        Long id;
    }

    @Entity(name = "snowflake_line")
    static class SnowflakeLine extends BenchmarkEntities.Row {
        @Id
        @SnowflakeId
        @Nullable
        Long id;

        @ManyToOne
        @Nullable
        SnowflakeOrder parent;
    }

    private BatchingBenchmark() {}

    static void main(String[] serverNames) {
        for (String name : serverNames.length == 0 ? new String[] {"POSTGRESQL", "MARIADB", "MYSQL"} : serverNames) {
            try (TestDatabase database = Server.valueOf(name).newDatabase();
                    SessionFactory identity = buildFactory(database, "off", IdentityOrder.class, IdentityLine.class);
                    SessionFactory off = buildFactory(database, "off", SnowflakeOrder.class, SnowflakeLine.class);
                    SessionFactory standard =
                            buildFactory(database, "default", SnowflakeOrder.class, SnowflakeLine.class);
                    SessionFactory full = buildFactory(database, "full", SnowflakeOrder.class, SnowflakeLine.class)) {
                IO.println(name + ": rows per second, and ratio to IDENTITY");
                measureVariants(List.of(
                        new Variant("IDENTITY", identity, BatchingBenchmark::insertIdentityOrder),
                        new Variant("off", off, BatchingBenchmark::insertSnowflakeOrder),
                        new Variant("default", standard, BatchingBenchmark::insertSnowflakeOrder),
                        new Variant("full", full, BatchingBenchmark::insertSnowflakeOrder)));
            }
        }
    }

    private static SessionFactory buildFactory(TestDatabase database, String batching, Class<?>... entities) {
        return new Configuration()
                .setProperty("hibernate.connection.url", database.url())
                .setProperty("hibernate.hbm2ddl.auto", "update")
                .setProperty("idgen.hibernate.batching", batching)
                .addAnnotatedClasses(entities)
                .buildSessionFactory();
    }

    private static void measureVariants(List<Variant> variants) {
        for (int transaction = -WARMUP_COUNT; transaction < TRANSACTION_COUNT; transaction++) {
            for (Variant variant : variants) {
                long start = System.nanoTime();
                variant.factory().inTransaction(session -> {
                    for (int i = 0; i < ORDER_COUNT; i++) {
                        variant.orderInsert().accept(session);
                    }
                });
                if (transaction >= 0) {
                    variant.nanos().add(System.nanoTime() - start);
                }
            }
        }
        double baselineNanos = variants.getFirst().computeMedianNanos();
        for (Variant variant : variants) {
            long nanos = variant.computeMedianNanos();
            System.out.printf(
                    "  %-10s %,10.0f %6.2f%n",
                    variant.name(), ORDER_COUNT * (1 + LINES_PER_ORDER) * 1e9 / nanos, baselineNanos / nanos);
        }
    }

    private static void insertIdentityOrder(Session session) {
        IdentityOrder order = new IdentityOrder();
        session.persist(order);
        for (int i = 0; i < LINES_PER_ORDER; i++) {
            IdentityLine line = new IdentityLine();
            line.parent = order;
            session.persist(line);
        }
    }

    private static void insertSnowflakeOrder(Session session) {
        SnowflakeOrder order = new SnowflakeOrder();
        session.persist(order);
        for (int i = 0; i < LINES_PER_ORDER; i++) {
            SnowflakeLine line = new SnowflakeLine();
            line.parent = order;
            session.persist(line);
        }
    }
}
