package dev.idgen.zookeeper;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.lease.TestContext;
import dev.idgen.testing.Certificate;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.ZooKeeperServer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

@Isolated("It sets system properties")
class ZooKeeperTlsTest {
    @Test
    void usesMutualTlsConfiguredBySystemProperties(@TempDir Path directory) throws Exception {
        Certificate certificate = Certificate.createIn(directory);
        Path keyStore = Files.writeString(
                directory.resolve("both.pem"),
                Files.readString(certificate.keyFile()) + Files.readString(certificate.file()));
        int port = LocalServer.freePort();
        Properties originalProperties = (Properties) System.getProperties().clone();
        System.setProperty("zookeeper.clientCnxnSocket", "org.apache.zookeeper.ClientCnxnSocketNetty");
        System.setProperty("zookeeper.client.secure", "true");
        System.setProperty("zookeeper.ssl.keyStore.location", keyStore.toString());
        System.setProperty(
                "zookeeper.ssl.trustStore.location", certificate.file().toString());
        try (ZooKeeperServer server = ZooKeeperServer.started(
                "serverCnxnFactory=org.apache.zookeeper.server.NettyServerCnxnFactory",
                "secureClientPortAddress=127.0.0.1",
                "secureClientPort=" + port,
                "ssl.keyStore.location=" + keyStore,
                "ssl.trustStore.location=" + certificate.file())) {
            assertThat(server.port()).isNotEqualTo(port);
            assertThat(new TestContext("zookeeper")
                            .withStoreSetting("connect-string", "127.0.0.1:" + port)
                            .generateOneId())
                    .isPositive();
        } finally {
            System.setProperties(originalProperties);
        }
    }
}
