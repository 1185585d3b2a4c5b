package dev.idgen.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.StoreClient;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.api.Backgroundable;
import org.apache.curator.framework.api.CuratorEvent;
import org.apache.curator.framework.api.ErrorListenerPathable;
import org.apache.curator.framework.api.transaction.CuratorOp;
import org.apache.curator.utils.PathUtils;
import org.apache.curator.utils.ZKPaths;
import org.apache.zookeeper.KeeperException;
import org.jspecify.annotations.Nullable;

/**
 * Stores each record in the persistent node {@code <path>/<namespace>/<worker>}. An ephemeral node would lose its
 * ceiling when the session ends.
 *
 * <p>The node has one child, named after the token, and a write replaces that child in the same transaction. The
 * node's version cannot serve as the token, because it restarts at 0 when the node is deleted and recreated.
 */
public final class ZooKeeperLeaseStore implements LeaseStore {
    static final String DEFAULT_PATH = "/idgen";

    /** No namespace starts with an underscore. */
    private static final String CLOCK_NODE = "_clock";

    private static final byte[] EMPTY = {};

    private final StoreClient<CuratorFramework> client;
    private final String root;

    /** Stores the records under {@code /idgen}. Does no I/O, and neither starts nor closes the client. */
    public ZooKeeperLeaseStore(CuratorFramework client) {
        this(client, DEFAULT_PATH);
    }

    /** Stores the records under {@code path}. Does no I/O, and neither starts nor closes the client. */
    public ZooKeeperLeaseStore(CuratorFramework client, String path) {
        this(StoreClient.borrowed("ZooKeeper", client), path);
    }

    ZooKeeperLeaseStore(StoreClient<CuratorFramework> client, String path) {
        this.client = client;
        try {
            this.root = PathUtils.validatePath(ZKPaths.makePath(path, null));
        } catch (IllegalArgumentException e) {
            throw new InvalidConfigurationException(
                    "'" + path + "' is not a valid ZooKeeper path.",
                    "Set idgen.lease.zookeeper.path to a path such as /idgen.",
                    e);
        }
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        String parent = ZKPaths.makePath(root, namespace);
        return call("read", parent, curator -> {
            syncWithLeader(curator, parent);
            return readRecords(
                    curator,
                    listChildren(curator, parent).stream()
                            .map(child -> parent + "/" + child)
                            .toList());
        });
    }

    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return call(
                "read",
                root,
                curator -> readRecords(
                        curator,
                        listChildren(curator, root).stream()
                                .filter(child -> !child.equals(namespace) && !child.equals(CLOCK_NODE))
                                .map(child -> buildRecordPath(child, worker))
                                .toList()));
    }

    private static List<String> listChildren(CuratorFramework curator, String path) throws Exception {
        CuratorEvent children = awaitResponse(sendAsync(curator.getChildren(), path));
        return children == null ? List.of() : children.getChildren();
    }

    /** Skips the paths that do not exist. */
    private static List<LeaseRecord> readRecords(CuratorFramework curator, List<String> paths) throws Exception {
        List<Future<CuratorEvent>> reads = new ArrayList<>();
        for (String path : paths) {
            reads.add(sendAsync(curator.getData(), path));
        }
        List<LeaseRecord> records = new ArrayList<>();
        for (Future<CuratorEvent> read : reads) {
            CuratorEvent node = awaitResponse(read);
            if (node != null) {
                records.add(decode(node));
            }
        }
        return records;
    }

    @Override
    public @Nullable LeaseRecord read(String namespace, int worker) {
        String path = buildRecordPath(namespace, worker);
        Optional<CuratorEvent> node = call("read", path, curator -> {
            syncWithLeader(curator, path);
            return Optional.ofNullable(awaitResponse(sendAsync(curator.getData(), path)));
        });
        return node.map(ZooKeeperLeaseStore::decode).orElse(null);
    }

    @Override
    public boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record) {
        String path = buildRecordPath(record.namespace(), record.worker());
        byte[] data = LeaseCodec.encode(record).getBytes(UTF_8);
        return call("create, write or delete", path, curator -> {
            List<CuratorOp> operations = new ArrayList<>();
            if (expectedToken == null) {
                createIfMissing(curator, ZKPaths.makePath(root, record.namespace()));
                operations.add(curator.transactionOp().create().forPath(path, data));
            } else {
                operations.add(curator.transactionOp().delete().forPath(buildTokenPath(path, expectedToken)));
                operations.add(curator.transactionOp().setData().forPath(path, data));
            }
            operations.add(curator.transactionOp().create().forPath(buildTokenPath(path, record.token()), EMPTY));
            try {
                curator.transaction().forOperations(operations);
                return true;
            } catch (KeeperException.NodeExistsException | KeeperException.NoNodeException _) {
                return false;
            }
        });
    }

    /** Writes a node and returns its modification time, which the leader sets. */
    @Override
    public OptionalLong currentTimeMillis() {
        String path = ZKPaths.makePath(root, CLOCK_NODE);
        return call("create or write", path, curator -> {
            try {
                return touchNode(curator, path);
            } catch (KeeperException.NoNodeException _) {
                createIfMissing(curator, path);
                return touchNode(curator, path);
            }
        });
    }

    private static OptionalLong touchNode(CuratorFramework curator, String path) throws Exception {
        return OptionalLong.of(curator.setData().forPath(path, EMPTY).getMtime());
    }

    private static void createIfMissing(CuratorFramework curator, String path) throws Exception {
        try {
            if (curator.checkExists().forPath(path) == null) {
                curator.create().creatingParentsIfNeeded().forPath(path, EMPTY);
            }
        } catch (KeeperException.NodeExistsException _) {
            // Another client created it concurrently.
        }
    }

    /** A follower serves reads from its own replica, which may lag behind the leader's. */
    private static void syncWithLeader(CuratorFramework curator, String path) throws Exception {
        awaitResponse(sendAsync(curator.sync(), path));
    }

    /** Does not block, so that many reads share one round trip. */
    private static Future<CuratorEvent> sendAsync(
            Backgroundable<? extends ErrorListenerPathable<?>> request, String path) throws Exception {
        CompletableFuture<CuratorEvent> response = new CompletableFuture<>();
        request.inBackground((_, event) -> response.complete(event)).forPath(path);
        return response;
    }

    /** Returns null if the node does not exist. */
    private static @Nullable CuratorEvent awaitResponse(Future<CuratorEvent> pending)
            throws KeeperException, InterruptedException, ExecutionException {
        CuratorEvent event = pending.get();
        KeeperException.Code code = KeeperException.Code.get(event.getResultCode());
        return switch (code) {
            case OK -> event;
            case NONODE -> null;
            default -> throw KeeperException.create(code, event.getPath());
        };
    }

    private <T> T call(String operation, String path, StoreClient.Operation<CuratorFramework, T> action) {
        return client.call(curator -> {
            try {
                return action.apply(curator);
            } catch (KeeperException.NoAuthException e) {
                throw new StoreFailureException(
                        "ZooKeeper denied this client the permission to " + operation + " the node " + path + ".",
                        "Check its credentials, and grant it the permissions cdrw on " + root
                                + " and all of its descendants.",
                        e);
            }
        });
    }

    private String buildRecordPath(String namespace, int worker) {
        return ZKPaths.makePath(root, namespace, Integer.toString(worker));
    }

    private static String buildTokenPath(String path, String token) {
        return path + "/token-" + URLEncoder.encode(token, UTF_8);
    }

    private static LeaseRecord decode(CuratorEvent node) {
        String text = node.getData() == null ? "" : new String(node.getData(), UTF_8);
        return LeaseCodec.decode(text, "The ZooKeeper node " + node.getPath());
    }

    @Override
    public void close() {
        client.close();
    }
}
