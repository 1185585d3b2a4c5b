package dev.idgen.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import dev.idgen.lease.StoredRecords;
import dev.idgen.lease.TestContext;
import dev.idgen.testing.LocalServer;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryOneTime;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ZooKeeperLeaseStoreTest extends LeaseStoreContract {
    @AutoClose
    private static TestingServer server;

    @AutoClose
    private static CuratorFramework curator;

    @AutoClose
    private static LeaseStore store;

    @BeforeAll
    static void startServer() throws Exception {
        Map<String, Object> loopback = Map.of("clientPortAddress", "127.0.0.1");
        server = new TestingServer(
                new InstanceSpec(null, LocalServer.freePort(), -1, -1, true, -1, -1, -1, loopback, "127.0.0.1"), true);
        curator = CuratorFrameworkFactory.newClient(server.getConnectString(), new RetryOneTime(100));
        curator.start();
        store = createContext().newStore();
    }

    private static TestContext createContext() {
        return new TestContext("zookeeper").withStoreSetting("connect-string", server.getConnectString());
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
    protected void wipe() throws Exception {
        curator.delete().deletingChildrenIfNeeded().forPath("/idgen/" + namespace);
    }

    @Test
    void writesRecordInFormat1ToPersistentNode() throws Exception {
        try (LeaseStore shortLived = createContext().newStore()) {
            shortLived.compareAndSet(null, record(7, "a"));
            shortLived.compareAndSet("a", record(7, "b"));
        }

        String path = "/idgen/" + namespace + "/7";
        assertThat(curator.getData().forPath(path)).asString(UTF_8).isEqualTo(LeaseCodec.encode(record(7, "b")));
        assertThat(curator.getChildren().forPath(path)).containsExactly("token-b");
    }

    @Test
    void usesApplicationClientAndItsNamespaceWithoutClosingIt() throws Exception {
        TestContext context = new TestContext("zookeeper")
                .withClient(curator.usingNamespace("shop"))
                .withStoreSetting("path", "ids/");

        assertThat(context.generateOneId()).isLessThan(context.generateOneId());
        assertThat(curator.getChildren().forPath("/shop/ids")).contains(context.setting("idgen.lease.namespace"));
    }

    @Test
    void restrictsNodesToTheirCreatorAndReportsMissingPermission() {
        TestContext context = createContext()
                .withStoreSetting("path", "/guarded")
                .withStoreSetting("username", "shop")
                .withStoreSetting("password", "s3cret");
        assertThat(context.generateOneId()).isPositive();

        assertThatThrownBy(context.withStoreSetting("password", "wr0ng")::generateOneId)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContainingAll("write the node /guarded/", "cdrw")
                .hasMessageNotContaining("wr0ng");
    }

    @Test
    void rejectsMissingOrIneffectiveSettings() {
        assertThatThrownBy(new TestContext("zookeeper")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("idgen.lease.zookeeper.connect-string");
        assertThatThrownBy(createContext().withStoreSetting("password", "s3cret")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("idgen.lease.zookeeper.username is not");
        assertThatThrownBy(createContext().withStoreSetting("path", "/a/../b")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("'/a/../b'");
    }

    @Test
    void continuesFromRecordsInFormat1() throws Exception {
        createNode("/idgen/format_1/-1", StoredRecords.HEADER);
        createNode("/idgen/format_1/-1/token-" + StoredRecords.HEADER_TOKEN, "");
        createNode("/idgen/format_1/7", StoredRecords.WORKER_7);
        createNode("/idgen/format_1/7/token-" + StoredRecords.WORKER_7_TOKEN, "");

        StoredRecords.assertGeneratorContinuesFrom(store);
        assertThat(curator.getChildren().forPath("/idgen")).contains("_clock");
    }

    private static void createNode(String path, String data) throws Exception {
        curator.create().creatingParentsIfNeeded().forPath(path, data.getBytes(UTF_8));
    }
}
