package dev.idgen.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import dev.idgen.lease.StoredRecords;
import dev.idgen.lease.TestContext;
import dev.idgen.testing.Certificate;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.RedisServer;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.nio.file.Path;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RedisLeaseStoreTest extends LeaseStoreContract {
    @AutoClose
    private static RedisServer server;

    @AutoClose
    private static LeaseStore store;

    @BeforeAll
    static void startServer() {
        server = RedisServer.started();
        store = createContextFor(server.url()).newStore();
    }

    private static TestContext createContext() {
        return new TestContext("redis").withSetting("idgen.lease.duration", "200ms");
    }

    private static TestContext createContextFor(String url) {
        return createContext().withStoreSetting("url", url);
    }

    @Override
    protected LeaseStore store() {
        return store;
    }

    @Override
    protected boolean readsOtherNamespaces() {
        return true;
    }

    @Override
    protected void wipe() {
        server.cli("DEL", "idgen:{lease}:" + namespace);
    }

    @Test
    void writesRecordInFormat1WithoutExpiry() {
        store.compareAndSet(null, record(7, "a"));

        String key = "idgen:{lease}:" + namespace;
        assertThat(server.cli("HGET", key, "record:7")).isEqualTo(LeaseCodec.encode(record(7, "a")));
        assertThat(server.cli("HGET", key, "token:7")).isEqualTo("a");
        assertThat(server.cli("INFO", "replication")).contains("master_replid:" + server.cli("HGET", key, "server"));
        assertThat(server.cli("TTL", key)).isEqualTo("-1");
    }

    @Test
    void olderSnapshotIsTreatedAsEmpty() {
        try (RedisServer restarting = RedisServer.started();
                LeaseStore before = createContextFor(restarting.url()).newStore();
                LeaseStore after = createContextFor(restarting.url()).newStore()) {
            before.compareAndSet(null, record(1, "old"));
            before.compareAndSet(null, record(2, "old"));
            restarting.cli("SAVE");
            before.compareAndSet("old", record(1, "new"));
            restarting.kill();
            restarting.start();

            assertStaleRecordsAreIgnored(restarting, after);
        }
    }

    @Test
    void promotedReplicaIsTreatedAsEmpty() {
        try (RedisServer primary = RedisServer.started("--repl-diskless-sync-delay", "0");
                RedisServer replica = RedisServer.started("--replicaof", "127.0.0.1", "" + primary.port());
                LeaseStore before = createContextFor(primary.url()).newStore();
                LeaseStore after = createContextFor(replica.url()).newStore()) {
            Conditions.waitUntil(() -> replica.cli("INFO", "replication").contains("master_link_status:up"));
            before.compareAndSet(null, record(2, "old"));
            before.compareAndSet(null, record(1, "old"));
            Conditions.waitUntil(() -> after.read(namespace, 1) != null);
            replica.cli("REPLICAOF", "NO", "ONE");

            assertStaleRecordsAreIgnored(replica, after);
        }
    }

    private void assertStaleRecordsAreIgnored(RedisServer redis, LeaseStore leases) {
        assertThat(redis.cli("HGET", "idgen:{lease}:" + namespace, "token:1")).isEqualTo("old");
        assertThat(leases.readAll(namespace)).isEmpty();
        assertThat(leases.read(namespace, 1)).isNull();
        assertThat(leases.compareAndSet("old", record(1, "newer"))).isFalse();
        assertThat(leases.compareAndSet(null, record(1, "newer"))).isTrue();
        assertThat(leases.readAll(namespace)).containsExactly(record(1, "newer"));
    }

    @Test
    void usesApplicationClientWithoutClosingIt() {
        try (RedisClient client = RedisClient.create(server.url())) {
            TestContext context = createContext().withClient(client);

            assertThat(context.generateOneId()).isLessThan(context.generateOneId());
        }
    }

    @Test
    void usesTheApplicationsClusterClient() {
        try (RedisServer node = RedisServer.started(
                        "--cluster-enabled", "yes",
                        "--cluster-announce-ip", "127.0.0.1",
                        "--cluster-port", "" + LocalServer.freePort());
                RedisClusterClient client = RedisClusterClient.create(node.url())) {
            node.cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
            Conditions.waitUntil(() -> node.cli("CLUSTER", "INFO").contains("cluster_state:ok"));

            assertThat(createContext().withClient(client).generateOneId()).isPositive();
        }
    }

    @Test
    void usesTlsAndRejectsUntrustedServer(@TempDir Path directory) {
        Certificate certificate = Certificate.createIn(directory);
        int port = LocalServer.freePort();
        try (RedisServer secure = RedisServer.started(
                "--tls-port", "" + port,
                "--tls-cert-file", "" + certificate.file(),
                "--tls-key-file", "" + certificate.keyFile(),
                "--tls-auth-clients", "no")) {
            TestContext context = createContextFor("rediss://127.0.0.1:" + port);
            assertThatThrownBy(context::generateOneId)
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("certification path");

            assertThat(context.withStoreSetting("ca-file", certificate.file()).generateOneId())
                    .isPositive();
            assertThat(secure.cli("DBSIZE")).as("one namespace and the index").isEqualTo("2");
        }
    }

    @Test
    void worksWithMinimalAclAndReportsMissingPermission() {
        server.cli(
                "ACL SETUSER shop on >s3/cr@t ~idgen:{lease}:* +eval +time +info +hget +hgetall +hset +del".split(" "));
        TestContext context = createContextFor(server.url())
                .withStoreSetting("username", "shop")
                .withStoreSetting("password", "s3/cr@t");
        assertThat(context.generateOneId()).isPositive();

        server.cli("ACL", "SETUSER", "shop", "-info");
        assertThatThrownBy(context::generateOneId)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("INFO for idgen:{lease}:test-");
        assertThatThrownBy(context.withStoreSetting("password", "wr0ng")::generateOneId)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("WRONGPASS")
                .hasMessageNotContaining("wr0ng");
    }

    @ParameterizedTest
    @ValueSource(strings = {"redis://:s3cret", "redis://:s3cret#x", "redis://:x@s3cret", "redis://:s3cret x", "s3cret"})
    void errorOmitsPasswordInUrl(String urlPrefix) {
        Throwable failure =
                catchThrowable(createContextFor(urlPrefix + "@127.0.0.1:" + LocalServer.freePort())::generateOneId);

        assertThat(Throwables.getStackTrace(failure)).contains("Redis").doesNotContain("s3cret");
    }

    @Test
    void requiresUrlOrClient() {
        assertThatThrownBy(createContext()::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContainingAll("idgen.lease.redis.url", "spring.data.redis");
    }

    @Test
    void continuesFromRecordsInFormat1() {
        String replicationId = server.cli("INFO", "replication").replaceFirst("(?s).*master_replid:(\\w+).*", "$1");
        String key = "idgen:{lease}:format_1";
        server.cli("HSET", key, "server", replicationId);
        server.cli("HSET", key, "token:-1", StoredRecords.HEADER_TOKEN, "record:-1", StoredRecords.HEADER);
        server.cli("HSET", key, "token:7", StoredRecords.WORKER_7_TOKEN, "record:7", StoredRecords.WORKER_7);

        StoredRecords.assertGeneratorContinuesFrom(store);
    }
}
