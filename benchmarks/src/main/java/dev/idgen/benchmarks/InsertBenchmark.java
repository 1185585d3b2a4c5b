package dev.idgen.benchmarks;

import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import jakarta.persistence.Entity;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.hibernate.SessionFactory;
import org.hibernate.cfg.Configuration;

/**
 * Measures rows inserted per second through Hibernate, for each kind of key. The kinds are interleaved in shuffled
 * order, so that variations in server load affect all of them equally. The rate is that of the median transaction.
 */
public final class InsertBenchmark {
    private InsertBenchmark() {}

    static void main(String[] serverNames) {
        for (String name : serverNames.length == 0 ? new String[] {"POSTGRESQL", "MARIADB"} : serverNames) {
            Server server = Server.valueOf(name);
            try (TestDatabase database = server.newDatabase();
                    SessionFactory factory = buildSessionFactory(database)) {
                measureRowsPerSecond(factory, 1000, 20);
                printRates(server + ", 1 row", measureRowsPerSecond(factory, 1, 500));
                printRates(server + ", 1,000 rows", measureRowsPerSecond(factory, 1000, 150));
                printRates(server + ", 100,000 rows", measureRowsPerSecond(factory, 100_000, 11));
                IO.println(server + ", bytes per row in the primary key");
                BenchmarkEntities.FACTORIES.forEach(kind -> System.out.printf(
                        "  %-14s %10.1f%n", getTableName(kind), measureKeyBytesPerRow(database, getTableName(kind))));
            }
        }
    }

    private static SessionFactory buildSessionFactory(TestDatabase database) {
        Configuration configuration = new Configuration()
                .setProperty(
                        "hibernate.connection.url",
                        database.url() + (database.server() == Server.POSTGRESQL ? "&reWriteBatchedInserts=true" : ""))
                .setProperty("hibernate.hbm2ddl.auto", "create-only")
                .setProperty("hibernate.jdbc.batch_size", "500");
        BenchmarkEntities.FACTORIES.forEach(
                kind -> configuration.addAnnotatedClass(kind.get().getClass()));
        return configuration.buildSessionFactory();
    }

    private static double[] measureRowsPerSecond(SessionFactory factory, int rowsPerTransaction, int transactionCount) {
        long[][] nanos = new long[BenchmarkEntities.FACTORIES.size()][transactionCount];
        List<Integer> executionOrder =
                new ArrayList<>(IntStream.range(0, nanos.length).boxed().toList());
        Random random = new Random(rowsPerTransaction);
        for (int transaction = 0; transaction < transactionCount; transaction++) {
            Collections.shuffle(executionOrder, random);
            for (int kind : executionOrder) {
                long start = System.nanoTime();
                factory.inTransaction(session -> {
                    for (int i = 0; i < rowsPerTransaction; i++) {
                        session.persist(BenchmarkEntities.FACTORIES.get(kind).get());
                    }
                });
                nanos[kind][transaction] = System.nanoTime() - start;
            }
        }
        return Arrays.stream(nanos)
                .mapToDouble(times -> rowsPerTransaction * 1e9 / computeMedian(times))
                .toArray();
    }

    static long computeMedian(long[] values) {
        return Arrays.stream(values).sorted().toArray()[values.length / 2];
    }

    private static void printRates(String title, double[] rates) {
        IO.println(title + " per transaction: rows per second, and ratio to the counter");
        for (int kind = 0; kind < rates.length; kind++) {
            System.out.printf(
                    "  %-14s %,10.0f %6.2f%n",
                    getTableName(BenchmarkEntities.FACTORIES.get(kind)), rates[kind], rates[kind] / rates[0]);
        }
    }

    private static String getTableName(Supplier<Object> kind) {
        return kind.get().getClass().getAnnotation(Entity.class).name();
    }

    /** InnoDB stores the rows in the primary key index, so on MySQL and MariaDB this measures the whole table. */
    private static double measureKeyBytesPerRow(TestDatabase database, String table) {
        String sizeQuery = "SELECT pg_indexes_size('" + table + "')";
        if (database.server() != Server.POSTGRESQL) {
            database.execute("ANALYZE TABLE " + table);
            sizeQuery =
                    "SELECT data_length FROM information_schema.tables WHERE table_schema = DATABASE() AND table_name = '"
                            + table + "'";
        }
        return (double) database.queryLong(sizeQuery) / database.queryLong("SELECT COUNT(*) FROM " + table);
    }
}
