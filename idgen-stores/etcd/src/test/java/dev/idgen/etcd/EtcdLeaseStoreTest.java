package dev.idgen.etcd;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.StoreFailureException;
import dev.idgen.config.SettingNames;
import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import dev.idgen.lease.StoredRecords;
import dev.idgen.lease.TestContext;
import dev.idgen.testing.Certificate;
import dev.idgen.testing.EtcdServer;
import dev.idgen.testing.LocalServer;
import io.etcd.jetcd.Client;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EtcdLeaseStoreTest extends LeaseStoreContract {
    private static Certificate certificate;

    @AutoClose
    private static EtcdServer server;

    @AutoClose
    private static LeaseStore store;

    @BeforeAll
    static void startServer(@TempDir Path directory) {
        certificate = Certificate.createIn(directory);
        server = EtcdServer.started(certificate);
        store = createContextFor(server.url()).newStore();
    }

    private static TestContext createContextFor(String endpoints) {
        return new TestContext("etcd").withStoreSetting("endpoints", endpoints);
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
        server.etcdctl("del", "--prefix", "/idgen/" + namespace + "/");
    }

    @Override
    protected boolean tellsTime() {
        return false;
    }

    @Test
    void writesRecordInFormat1() {
        store.compareAndSet(null, record(7, "token"));

        assertThat(server.etcdctl("get", "--print-value-only", "/idgen/" + namespace + "/7"))
                .isEqualTo(LeaseCodec.encode(record(7, "token")));
    }

    @Test
    void usesApplicationClientWithoutClosingIt() {
        try (Client client = Client.builder().endpoints(server.url()).build()) {
            TestContext context = new TestContext("etcd").withClient(client).withStoreSetting("prefix", "/shop");

            assertThat(context.generateOneId()).isLessThan(context.generateOneId());
            assertThat(server.etcdctl("get", "--prefix", "/shop/")).contains("idgen-lease/1");
        }
    }

    @Test
    void skipsUnreachableMember() {
        assertThat(createContextFor("http://127.0.0.1:" + LocalServer.freePort() + " ,\n" + server.url())
                        .generateOneId())
                .isPositive();
    }

    @Test
    void usesMutualTlsAndRejectsUntrustedServer() {
        TestContext context = createContextFor(server.tlsUrl())
                .withStoreSetting("cert-file", certificate.file())
                .withStoreSetting("key-file", certificate.keyFile());
        assertThatThrownBy(context::generateOneId)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContainingAll(server.tlsUrl(), "certification path");

        assertThat(context.withStoreSetting("ca-file", certificate.file()).generateOneId())
                .isPositive();
    }

    @Test
    void authenticatesAndReportsMissingPermission() {
        try (EtcdServer securedServer = EtcdServer.started()) {
            securedServer.etcdctl("user", "add", "root:root");
            securedServer.etcdctl("user", "add", "shop:s3cret");
            securedServer.etcdctl("role", "add", "shop");
            securedServer.etcdctl("role", "grant-permission", "shop", "--prefix=true", "readwrite", "/idgen/");
            securedServer.etcdctl("role", "grant-permission", "shop", "--prefix=true", "read", "/theirs/");
            securedServer.etcdctl("user", "grant-role", "shop", "shop");
            securedServer.etcdctl("auth", "enable");
            TestContext context = createContextFor(securedServer.url())
                    .withStoreSetting("username", "shop")
                    .withStoreSetting("password", "s3cret\n");

            assertThat(context.generateOneId()).isPositive();
            assertThatThrownBy(context.withStoreSetting("prefix", "/theirs/")::generateOneId)
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("write the key /theirs/");
            assertThatThrownBy(context.withStoreSetting("password", "wr0ng")::generateOneId)
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContaining("invalid user ID or password")
                    .hasMessageNotContaining("wr0ng");
        }
    }

    @Test
    void rejectsMissingOrIneffectiveSettings(@TempDir Path directory) throws Exception {
        Path invalidPem = Files.writeString(directory.resolve("junk.pem"), "junk");

        assertThatThrownBy(new TestContext("etcd")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("idgen.lease.etcd.endpoints");
        assertThatThrownBy(createContextFor(server.url() + "," + server.tlsUrl())::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("all https");
        assertThatThrownBy(createContextFor("http://shop:s3cret@127.0.0.1:1")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageNotContaining("s3cret");
        assertThatThrownBy(createContextFor(server.url()).withStoreSetting("username", "shop")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("idgen.lease.etcd.password is not");
        assertThatThrownBy(createContextFor(server.url()).withStoreSetting("ca-file", invalidPem)::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("Use https");
        assertThatThrownBy(createContextFor(server.tlsUrl()).withStoreSetting("ca-file", invalidPem)::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("junk.pem");
        assertThatThrownBy(createContextFor(server.tlsUrl()).withStoreSetting("ca-file", directory)::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("not a readable file");
    }

    @Test
    void continuesFromRecordsInFormat1() {
        server.etcdctl("put", "/idgen/format_1/-1", StoredRecords.HEADER);
        server.etcdctl("put", "/idgen/format_1/7", StoredRecords.WORKER_7);

        StoredRecords.assertGeneratorContinuesFrom(store);
    }

    @Test
    void rejectsMisspeltStoreSetting() {
        SettingNames.rejectUnknown(List.of("idgen.lease.etcd.caFile", "IDGEN_LEASE_ETCD_CA_FILE"));

        assertThatThrownBy(() -> SettingNames.rejectUnknown(List.of("idgen.lease.etcd.ca")))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContainingAll("idgen.lease.etcd.ca is not a setting", "idgen.lease.etcd.ca-file");
    }
}
