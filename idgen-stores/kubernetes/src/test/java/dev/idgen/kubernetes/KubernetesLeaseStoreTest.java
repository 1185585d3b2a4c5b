package dev.idgen.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreContract;
import dev.idgen.lease.StoredRecords;
import dev.idgen.lease.TestContext;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.KubeApiServer;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs with the minimal permissions. The deployment tests cover the client that the store creates itself. */
class KubernetesLeaseStoreTest extends LeaseStoreContract {
    private static final String VERBS = "get,list,create,update";

    @AutoClose
    private static KubeApiServer server;

    @AutoClose
    private static KubernetesClient client;

    private static LeaseStore store;

    @BeforeAll
    static void startServer() {
        server = KubeApiServer.started();
        client = createClientBuilder(VERBS).build();
        store = new TestContext("kubernetes").withClient(client).newStore();
    }

    private static KubernetesClientBuilder createClientBuilder(String verbs) {
        return new KubernetesClientBuilder()
                .withConfig(
                        Config.fromKubeconfig(server.kubeconfig(server.port(), server.accountThatMay(verbs), "default")
                                .toFile()));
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
        // Deletion is not atomic. The header goes first, because a holder recreates it only with its own record.
        server.kubectl("delete", "lease", "--ignore-not-found", "idgen." + namespace + ".header");
        server.kubectl("delete", "leases", "--wait=false", "-l", "idgen.dev/namespace=" + namespace);
    }

    @Test
    void writesRecordInFormat1AndPreservesOtherLabels() {
        String name = "idgen." + namespace + ".7";
        store.compareAndSet(null, record(7, "a"));
        server.kubectl("label", "lease", name, "team=shop");
        store.compareAndSet("a", record(7, "b"));

        Lease lease = client.leases().withName(name).get();
        assertThat(lease.getMetadata().getAnnotations())
                .containsEntry("idgen.dev/record", LeaseCodec.encode(record(7, "b")));
        assertThat(lease.getMetadata().getLabels())
                .containsEntry("idgen.dev/namespace", namespace)
                .containsEntry("team", "shop");
        assertThat(lease.getMetadata().getManagedFields()).isEmpty();
        assertThat(lease.getSpec().getHolderIdentity()).isEqualTo("host");
        assertThat(LeaseObjects.buildName("a_b", -1)).isEqualTo("idgen.x.dbf08e00-b01f-358a-8a59-67753b43784f.header");
    }

    @Test
    void updateDoesNotRecreateConcurrentlyDeletedLease() {
        Interceptor deleteBeforeUpdate = new Interceptor() {
            @Override
            public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
                if (request.method().equals("PUT")) {
                    wipe();
                }
            }
        };
        store.compareAndSet(null, record(1, "first"));
        try (KubernetesClient interceptedClient = createClientBuilder(VERBS)
                .withHttpClientBuilderConsumer(http -> http.addOrReplaceInterceptor("delete", deleteBeforeUpdate))
                .build()) {
            assertThat(new KubernetesLeaseStore(interceptedClient, "default")
                            .compareAndSet("first", record(1, "second")))
                    .isFalse();
        }
        assertThat(store.read(namespace, 1)).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"get", "list", "create", "update"})
    void reportsMissingPermission(String verb) {
        String otherVerbs =
                Stream.of(VERBS.split(",")).filter(v -> !v.equals(verb)).collect(Collectors.joining(","));
        try (KubernetesClient restrictedClient = createClientBuilder(otherVerbs).build()) {
            SnowflakeGenerator.Builder builder = SnowflakeGenerator.builder()
                    .store(new KubernetesLeaseStore(restrictedClient, "default"))
                    .namespace(namespace);

            assertThatThrownBy(() -> builder.build().close())
                    .isInstanceOf(StoreFailureException.class)
                    .hasMessageContainingAll(
                            "refused to " + verb + " leases.coordination.k8s.io in the namespace 'default'",
                            "system:serviceaccount:default:");
        }
    }

    @Test
    void secondResolutionOfDateHeaderIsNotReportedAsDrift() {
        try (SnowflakeGenerator ids = generator().build()) {
            long renewals = ids.status().lease().renewals();
            Conditions.waitUntil(() -> {
                assertThat(ids.status().lease().drift()).isZero();
                return ids.status().lease().renewals() > renewals + 5;
            });
        }
    }

    @Test
    void usesConfiguredKubernetesNamespace() {
        TestContext context = new TestContext("kubernetes").withClient(client);

        assertThatThrownBy(context.withStoreSetting("namespace", " Kube-Public ")::generateOneId)
                .isInstanceOf(StoreFailureException.class)
                .hasMessageContaining("in the namespace 'kube-public'");
        assertThatThrownBy(context.withStoreSetting("namespace", "../nodes")::newStore)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining("is not a valid Kubernetes namespace");
    }

    @Test
    void continuesFromRecordsInFormat1() {
        createLease("idgen.x.2d729dea-fbd6-35f2-8664-3fc0f17b6e76.header", StoredRecords.HEADER);
        createLease("idgen.x.2d729dea-fbd6-35f2-8664-3fc0f17b6e76.7", StoredRecords.WORKER_7);

        StoredRecords.assertGeneratorContinuesFrom(store);
    }

    private static void createLease(String name, String encodedRecord) {
        client.resource("""
                        apiVersion: coordination.k8s.io/v1
                        kind: Lease
                        metadata:
                          name: %s
                          labels:
                            idgen.dev/namespace: x.2d729dea-fbd6-35f2-8664-3fc0f17b6e76
                          annotations:
                            idgen.dev/record: "%s"
                        spec:
                          acquireTime: "2026-01-01T00:00:00.000000Z"
                          renewTime: "2026-01-01T00:00:30.000000Z"
                        """.formatted(name, encodedRecord.replace("\n", "\\n"))).create();
    }
}
