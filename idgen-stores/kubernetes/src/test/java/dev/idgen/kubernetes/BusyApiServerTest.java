package dev.idgen.kubernetes;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.idgen.StoreFailureException;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Uses a stub server, because a real one cannot be made to reject a specific request as overloaded. */
class BusyApiServerTest {
    @ParameterizedTest
    @ValueSource(ints = {429, 504})
    void overloadResponseIsReportedAsRetryableTimeout(int status) throws Exception {
        HttpServer stubServer = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        stubServer.createContext("/", exchange -> {
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        stubServer.start();
        Config config = Config.empty();
        config.setMasterUrl("http://127.0.0.1:" + stubServer.getAddress().getPort());
        config.setRequestRetryBackoffLimit(0);
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(config).build()) {
            assertThatThrownBy(() -> new KubernetesLeaseStore(client, "default").read("default", 1))
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("too busy to get leases (status " + status + ")")
                    .hasCauseInstanceOf(TimeoutException.class);
        } finally {
            stubServer.stop(0);
        }
    }
}
