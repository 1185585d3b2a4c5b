package dev.idgen.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.idgen.SnowflakeGenerator;
import dev.idgen.config.IdGenSettings;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import dev.idgen.lease.TestContext;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.RedisServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Tests the store on the connection factory that Spring Boot creates from {@code spring.data.redis.*}. */
class SpringDataRedisTest extends LeaseStoreContract {
    @AutoClose
    private static RedisServer server;

    @AutoClose
    private static ConfigurableApplicationContext spring;

    private static LeaseStore store;

    @EnableAutoConfiguration
    static class Application {}

    @BeforeAll
    static void startServer() {
        server = RedisServer.started();
        spring = startSpring();
        store = createContextFor(spring).newStore();
    }

    private static ConfigurableApplicationContext startSpring() {
        return new SpringApplicationBuilder(Application.class)
                .bannerMode(Banner.Mode.OFF)
                .run(
                        "--spring.data.redis.host=127.0.0.1",
                        "--spring.data.redis.port=" + server.port(),
                        "--spring.data.redis.database=3");
    }

    private static TestContext createContextFor(ConfigurableApplicationContext application) {
        return new TestContext("redis").withClient(application.getBean(RedisConnectionFactory.class));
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
        assertThat(server.cli("-n", "3", "DEL", "idgen:{lease}:" + namespace)).isEqualTo("1");
    }

    @Test
    void releasesTheWorkerAfterSpringHasStoppedTheConnectionFactory() {
        try (ConfigurableApplicationContext stopping = startSpring()) {
            TestContext context = createContextFor(stopping)
                    .withSetting("idgen.lease.namespace", namespace)
                    .withSetting("idgen.lease.duration", "500ms");
            int worker;
            try (SnowflakeGenerator ids =
                    (SnowflakeGenerator) IdGenSettings.read(context).newGenerator()) {
                worker = ids.layout().decode(ids.nextId()).worker();
                stopping.stop();
            }

            assertThat(store.read(namespace, worker).isReleased()).isTrue();
            assertThat(stopping.getBean(LettuceConnectionFactory.class).isRunning())
                    .isFalse();
        }
    }

    @Test
    void reconnectsToNewPrimaryAfterClusterFailover() {
        int busPort = LocalServer.freePort();
        try (RedisServer primary = startClusterNode(busPort);
                RedisServer replica = startClusterNode(LocalServer.freePort())) {
            primary.cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
            replica.cli("CLUSTER", "MEET", "127.0.0.1", "" + primary.port(), "" + busPort);
            String id = primary.cli("CLUSTER", "MYID");
            Conditions.waitUntil(() -> replica.cli("CLUSTER", "NODES").contains(id));
            replica.cli("CLUSTER", "REPLICATE", id);
            Conditions.waitUntil(() -> primary.cli("CLUSTER", "INFO").contains("cluster_state:ok")
                    && replica.cli("CLUSTER", "INFO").contains("cluster_state:ok"));
            try (ConfigurableApplicationContext application = new SpringApplicationBuilder(Application.class)
                    .bannerMode(Banner.Mode.OFF)
                    .run(
                            "--spring.data.redis.timeout=1s",
                            "--spring.data.redis.cluster.nodes=127.0.0.1:%d,127.0.0.1:%d"
                                    .formatted(primary.port(), replica.port()))) {
                LeaseStore clustered = createContextFor(application).newStore();
                assertThat(clustered.compareAndSet(null, record(1, "before"))).isTrue();

                primary.kill();
                replica.cli("CLUSTER", "FAILOVER", "TAKEOVER");

                Conditions.waitUntil(() ->
                        catchThrowable(() -> clustered.compareAndSet(null, record(2, "after"))) == null);
                assertThat(clustered.read(namespace, 2).token()).isEqualTo("after");
            }
        }
    }

    private static RedisServer startClusterNode(int busPort) {
        return RedisServer.started(
                "--cluster-enabled", "yes", "--cluster-announce-ip", "127.0.0.1", "--cluster-port", "" + busPort);
    }
}
