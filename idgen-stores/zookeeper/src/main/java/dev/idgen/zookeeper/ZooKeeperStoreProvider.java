package dev.idgen.zookeeper;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingProvider;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.SettingType;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.lease.StoreClient;
import java.util.List;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.framework.api.ACLProvider;
import org.apache.curator.retry.RetryNTimes;
import org.apache.zookeeper.ZooDefs;
import org.apache.zookeeper.data.ACL;

/**
 * Creates the store for {@code idgen.lease.store=zookeeper}, from {@code idgen.lease.zookeeper.*} or the application's
 * client. TLS and SASL are configured with ZooKeeper's own system properties.
 */
public final class ZooKeeperStoreProvider implements LeaseStoreProvider, SettingProvider {
    private static final Setting<String> CONNECT_STRING = new Setting<>(
            "idgen.lease.zookeeper.connect-string",
            SettingType.ofString("comma-separated host:port pairs, such as zk-0:2181,zk-1:2181"),
            "The addresses of the ZooKeeper servers. If it is unset, the application's CuratorFramework bean is"
                    + " used.");
    private static final Setting<String> PATH = new Setting<>(
            "idgen.lease.zookeeper.path",
            SettingType.ofString("a ZooKeeper path"),
            ZooKeeperLeaseStore.DEFAULT_PATH,
            "The node under which all records are stored.");
    private static final Setting<String> USERNAME = new Setting<>(
            "idgen.lease.zookeeper.username",
            SettingType.ofString("any text"),
            "The user for digest authentication. New nodes are then accessible to this user only. It requires the"
                    + " connect string and the password.");
    private static final Setting<String> PASSWORD = new Setting<>(
            "idgen.lease.zookeeper.password", SettingType.ofString("any text"), "The password of that user.");

    /** Short enough that a connection attempt fails with its real cause before the generator's timeout. */
    private static final int CONNECT_TIMEOUT_MILLIS = 5000;

    @Override
    public String name() {
        return "zookeeper";
    }

    @Override
    public List<Setting<?>> getSettings() {
        return List.of(CONNECT_STRING, PATH, USERNAME, PASSWORD);
    }

    @Override
    public LeaseStore create(Context context) {
        SettingReader settings = new SettingReader(context::setting);
        settings.requireFor(CONNECT_STRING, USERNAME, PASSWORD);
        settings.requireFor(USERNAME, PASSWORD);
        settings.requireFor(PASSWORD, USERNAME);
        String path = settings.get(PATH);
        String connectString = settings.find(CONNECT_STRING).orElse(null);
        if (connectString != null) {
            return new ZooKeeperLeaseStore(
                    StoreClient.owned(
                            "ZooKeeper at " + connectString,
                            () -> connect(settings, connectString),
                            CuratorFramework::close),
                    path);
        }
        CuratorFramework client = context.client(CuratorFramework.class);
        if (client == null) {
            throw new InvalidConfigurationException(
                    "idgen.lease.store is zookeeper, but " + CONNECT_STRING + " is unset and there is no client bean.",
                    "Set it to " + CONNECT_STRING.type().allowedValues() + ", or provide a CuratorFramework bean.");
        }
        return new ZooKeeperLeaseStore(client, path);
    }

    private static CuratorFramework connect(SettingReader settings, String connectString) {
        CuratorFrameworkFactory.Builder builder = CuratorFrameworkFactory.builder()
                .connectString(connectString)
                .ensembleTracker(false) // The addresses that the servers advertise may be unreachable.
                .connectionTimeoutMs(CONNECT_TIMEOUT_MILLIS)
                .retryPolicy(new RetryNTimes(0, 0));
        String username = settings.find(USERNAME).orElse(null);
        if (username != null) {
            builder.authorization(
                            "digest", (username + ":" + settings.find(PASSWORD).orElseThrow()).getBytes(UTF_8))
                    .aclProvider(new CreatorOnlyAclProvider());
        }
        CuratorFramework client = builder.build();
        client.start();
        return client;
    }

    private static final class CreatorOnlyAclProvider implements ACLProvider {
        @Override
        public List<ACL> getDefaultAcl() {
            return ZooDefs.Ids.CREATOR_ALL_ACL;
        }

        @Override
        public List<ACL> getAclForPath(String path) {
            return getDefaultAcl();
        }
    }
}
