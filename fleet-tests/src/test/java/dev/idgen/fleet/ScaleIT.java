package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.jdbc.JdbcLeaseStore;
import dev.idgen.kubernetes.KubernetesLeaseStore;
import dev.idgen.lease.FaultInjectingStore;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.KubeApiServer;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import dev.idgen.testing.Threads;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/**
 * Starts one generator for every worker of the default layout, in this JVM. Figures are written to
 * {@code target/scale-*.txt}.
 */
class ScaleIT {
    private static final int WORKER_COUNT = 1024;
    /**
     * Low by default, because one JVM on a loaded machine cannot complete 1,024 TLS handshakes within the store
     * timeout.
     */
    private static final int API_CONNECTIONS = Integer.getInteger("scale.api-connections", 32);

    @Test
    void fullFleetStartsConcurrentlyOnPostgresql() throws Exception {
        try (TestDatabase database = Server.POSTGRESQL.newDatabase();
                HikariDataSource pool = new HikariDataSource()) {
            pool.setJdbcUrl(database.url());
            pool.setMaximumPoolSize(32);
            exhaustWorkerPool("postgresql", new JdbcLeaseStore(pool), WORKER_COUNT);
        }
    }

    @Test
    void fullFleetStartsConcurrentlyOnKubernetes() throws Exception {
        try (KubeApiServer api = KubeApiServer.started()) {
            Path kubeconfig = api.kubeconfig(api.port(), api.accountThatMay("get,list,create,update"), "default");
            Config config = Config.fromKubeconfig(kubeconfig.toFile());
            config.setHttp2Disable(true); // One connection per in-flight request, as with separate pods.
            config.setRequestRetryBackoffLimit(4); // The same limit as in the store's default client.
            try (KubernetesClient client =
                    new KubernetesClientBuilder().withConfig(config).build()) {
                exhaustWorkerPool("kubernetes", new KubernetesLeaseStore(client, "default"), API_CONNECTIONS);
            }
        }
    }

    private static void exhaustWorkerPool(String name, LeaseStore store, int maxConcurrentCalls) throws Exception {
        CountingStore countingStore = new CountingStore(store, maxConcurrentCalls);
        List<SnowflakeGenerator> fleet = new CopyOnWriteArrayList<>();
        try {
            List<Long> startupMillis = startConcurrently(countingStore, fleet);
            Map<String, Integer> startupCalls = countingStore.getAndResetCounts();
            assertThat(startupCalls.getOrDefault("listings", 0)).isLessThan(WORKER_COUNT / 4);
            long renewalsBefore = countRenewals(fleet);
            assertThat(fleet)
                    .map(generator ->
                            generator.layout().decode(generator.nextId()).worker())
                    .doesNotHaveDuplicates();

            long startNanos = System.nanoTime();
            assertThatThrownBy(SnowflakeGenerator.builder().store(store)::build)
                    .hasMessageContainingAll("No worker is free: all 1024", "more worker bits");
            long rejectionMillis = (System.nanoTime() - startNanos) / 1_000_000;

            Conditions.waitUntil(() -> countRenewals(fleet) >= renewalsBefore + WORKER_COUNT);
            Map<String, Integer> steadyStateCalls = countingStore.getAndResetCounts();
            assertThat(steadyStateCalls).doesNotContainKey("listings");
            assertThat(fleet).allMatch(generator -> generator.status().lease().conflicts() == 0);
            Files.write(
                    Path.of("target/scale-" + name + ".txt"),
                    List.of(
                            "start: median " + startupMillis.get(WORKER_COUNT / 2) + " ms, last "
                                    + startupMillis.get(WORKER_COUNT - 1) + " ms",
                            "calls to start: " + startupCalls,
                            "one more rejected after " + rejectionMillis + " ms",
                            "calls for " + (countRenewals(fleet) - renewalsBefore) + " renewals: " + steadyStateCalls));
        } finally {
            fleet.parallelStream().forEach(SnowflakeGenerator::close);
        }
    }

    /**
     * Returns the sorted start-up times in milliseconds. Synchronized, so that the two tests overlap only while they
     * wait for renewals.
     */
    private static synchronized List<Long> startConcurrently(LeaseStore store, List<SnowflakeGenerator> fleet)
            throws Exception {
        return Threads.runConcurrently(WORKER_COUNT, _ -> {
                    long startNanos = System.nanoTime();
                    fleet.add(SnowflakeGenerator.builder().store(store).build());
                    return (System.nanoTime() - startNanos) / 1_000_000;
                })
                .stream()
                .sorted()
                .toList();
    }

    private static long countRenewals(List<SnowflakeGenerator> fleet) {
        return fleet.stream()
                .mapToLong(generator -> generator.status().lease().renewals())
                .sum();
    }

    private static final class CountingStore extends FaultInjectingStore {
        private final Map<String, Integer> counts = new TreeMap<>();
        private final Semaphore connections;

        CountingStore(LeaseStore store, int maxConcurrentCalls) {
            super(store);
            connections = new Semaphore(maxConcurrentCalls);
        }

        private <T> T callAndCount(String operation, Supplier<T> call) {
            try {
                connections.acquire();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw new IllegalStateException(e);
            }
            try {
                addCount(operation, 1);
                return call.get();
            } finally {
                connections.release();
            }
        }

        private synchronized void addCount(String operation, int amount) {
            counts.merge(operation, amount, Integer::sum);
        }

        synchronized Map<String, Integer> getAndResetCounts() {
            Map<String, Integer> snapshot = new TreeMap<>(counts);
            counts.clear();
            return snapshot;
        }

        @Override
        public List<LeaseRecord> readAll(String namespace) {
            List<LeaseRecord> records = callAndCount("listings", () -> super.readAll(namespace));
            addCount("records listed", records.size());
            return records;
        }

        @Override
        public LeaseRecord read(String namespace, int worker) {
            return callAndCount("reads", () -> super.read(namespace, worker));
        }

        @Override
        public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
            return callAndCount("reads of other namespaces", () -> super.readOtherNamespaces(namespace, worker));
        }

        @Override
        public boolean compareAndSet(String expectedToken, LeaseRecord record) {
            return callAndCount("writes", () -> super.compareAndSet(expectedToken, record));
        }

        @Override
        public OptionalLong currentTimeMillis() {
            return callAndCount("time queries", super::currentTimeMillis);
        }
    }
}
