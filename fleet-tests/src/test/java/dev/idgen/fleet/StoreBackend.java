package dev.idgen.fleet;

import dev.idgen.testing.EtcdServer;
import dev.idgen.testing.KubeApiServer;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.RedisServer;
import dev.idgen.testing.ZooKeeperServer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.retry.RetryOneTime;
import org.apache.zookeeper.KeeperException;
import org.apache.zookeeper.ZKUtil;

/** The server of a lease store, with the settings by which a node connects to it through a loopback port. */
abstract class StoreBackend implements AutoCloseable {
    static final List<String> NAMES = List.of("jdbc", "kubernetes", "zookeeper", "redis", "etcd");

    final String name;
    final LocalServer server;

    private StoreBackend(String name, LocalServer server) {
        this.name = name;
        this.server = server;
    }

    static StoreBackend start(String name) {
        return switch (name) {
            case "jdbc" -> wrapPostgresql(PostgresqlServer.createAndStart());
            case "kubernetes" -> wrapKubernetes(KubeApiServer.started());
            case "zookeeper" -> wrapZooKeeper(ZooKeeperServer.started());
            case "redis" -> wrapRedis(RedisServer.started());
            case "etcd" -> wrapEtcd(EtcdServer.started());
            default -> throw new IllegalArgumentException(name + " is not one of " + NAMES);
        };
    }

    int getPort() {
        return server.port();
    }

    /** Returns the settings for connecting through {@code port}, each as {@code name=value}. */
    List<String> buildSettings(int port) {
        return List.of();
    }

    Map<String, String> buildEnvironment(int port) {
        return Map.of();
    }

    abstract void deleteAllRecords() throws Exception;

    /** For a store that persists only periodically, saves the current state as the one that a restart loads. */
    void saveSnapshot() {}

    @Override
    public void close() {
        server.close();
    }

    private static StoreBackend wrapPostgresql(PostgresqlServer postgresql) {
        return new StoreBackend("jdbc", postgresql) {
            @Override
            List<String> buildSettings(int port) {
                return List.of(NodeMain.JDBC_URL + "=" + PostgresqlServer.buildUrl(port));
            }

            @Override
            void deleteAllRecords() throws Exception {
                postgresql.execute("DROP TABLE idgen_lease");
            }
        };
    }

    private static StoreBackend wrapKubernetes(KubeApiServer api) {
        String token = api.accountThatMay("get,list,create,update");
        return new StoreBackend("kubernetes", api) {
            @Override
            Map<String, String> buildEnvironment(int port) {
                return Map.of(
                        "KUBECONFIG", api.kubeconfig(port, token, "default").toString());
            }

            @Override
            void deleteAllRecords() {
                api.kubectl("delete", "--raw=/apis/coordination.k8s.io/v1/namespaces/default/leases");
            }
        };
    }

    private static StoreBackend wrapZooKeeper(ZooKeeperServer zookeeper) {
        return new StoreBackend("zookeeper", zookeeper) {
            @Override
            List<String> buildSettings(int port) {
                return List.of("idgen.lease.zookeeper.connect-string=127.0.0.1:" + port);
            }

            @Override
            void deleteAllRecords() throws Exception {
                try (CuratorFramework curator =
                        CuratorFrameworkFactory.newClient("127.0.0.1:" + getPort(), new RetryOneTime(100))) {
                    curator.start();
                    while (!tryDeleteTreeAtomically(curator, "/idgen")) {
                        Thread.sleep(10);
                    }
                }
            }
        };
    }

    private static boolean tryDeleteTreeAtomically(CuratorFramework curator, String path) throws Exception {
        try {
            List<CuratorOp> deletions = new ArrayList<>();
            for (String node :
                    ZKUtil.listSubTreeBFS(curator.getZookeeperClient().getZooKeeper(), path)) {
                deletions.addFirst(curator.transactionOp().delete().forPath(node));
            }
            curator.transaction().forOperations(deletions);
            return true;
        } catch (KeeperException.NoNodeException | KeeperException.NotEmptyException concurrentRenewal) {
            return false;
        }
    }

    private static StoreBackend wrapRedis(RedisServer redis) {
        return new StoreBackend("redis", redis) {
            @Override
            List<String> buildSettings(int port) {
                return List.of("idgen.lease.redis.url=redis://127.0.0.1:" + port);
            }

            @Override
            void deleteAllRecords() {
                redis.cli("FLUSHALL");
            }

            @Override
            void saveSnapshot() {
                redis.cli("SAVE");
            }
        };
    }

    private static StoreBackend wrapEtcd(EtcdServer etcd) {
        return new StoreBackend("etcd", etcd) {
            @Override
            List<String> buildSettings(int port) {
                return List.of("idgen.lease.etcd.endpoints=http://127.0.0.1:" + port);
            }

            @Override
            void deleteAllRecords() {
                etcd.etcdctl("del", "--prefix", "/idgen/");
            }
        };
    }
}
