package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.IdLayout;
import dev.idgen.testing.Conditions;
import dev.idgen.testing.KubeApiServer;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.Programs;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.io.IOException;
import java.util.Comparator;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Applies the manifests in deploy/kubernetes to a real API server, whose controllers create the pods. */
class DeployIT {
    @AutoClose
    private static KubeApiServer api;

    @AutoClose
    private static LocalServer controllers;

    @AutoClose
    private static KubernetesClient admin;

    @AutoClose
    private final TestDatabase database = Server.POSTGRESQL.newDatabase();

    @BeforeAll
    static void startControlPlane() {
        api = KubeApiServer.started();
        admin = new KubernetesClientBuilder()
                .withConfig(Config.fromKubeconfig(api.getAdminKubeconfig().toFile()))
                .build();
        controllers = new LocalServer() {
            @Override
            protected List<String> buildCommand() {
                return List.of(
                        Programs.find("kube-controller-manager"),
                        "--kubeconfig=" + api.getAdminKubeconfig(),
                        "--root-ca-file=" + api.getCertificateFile(),
                        "--controllers=deployment,replicaset,statefulset,serviceaccount,root-ca-cert-publisher",
                        "--leader-elect=false",
                        "--secure-port=0");
            }

            @Override
            protected void checkReady() {
                api.kubectl("get", "serviceaccount", "default");
            }
        };
        controllers.start();
    }

    /**
     * Applies the manifest {@code name} in a namespace of that name, at the restricted pod security level. Returns the
     * pods, sorted by name.
     */
    private List<Pod> applyManifest(String name, int replicaCount) throws Exception {
        String namespaceOption = "--namespace=" + name;
        api.kubectl("create", "namespace", name);
        api.kubectl("label", "namespace", name, "pod-security.kubernetes.io/enforce=restricted");
        api.kubectl(
                "create",
                "secret",
                "generic",
                "shop-database",
                namespaceOption,
                "--from-literal=SPRING_DATASOURCE_URL=" + database.url());
        api.kubectl(
                "apply",
                namespaceOption,
                "--validate=strict",
                "--warnings-as-errors",
                "-f",
                "../deploy/kubernetes/" + name + ".yaml");
        Conditions.waitUntil(
                () -> admin.pods().inNamespace(name).list().getItems().size() == replicaCount);
        return admin.pods().inNamespace(name).list().getItems().stream()
                .sorted(Comparator.comparing(pod -> pod.getMetadata().getName()))
                .toList();
    }

    private static int startAndGetWorker(PodProcess pod) throws IOException {
        pod.start();
        return IdLayout.DEFAULT.decode(pod.placeOrder()).worker();
    }

    @Test
    void deploymentPodsLeaseDistinctWorkersAndReleaseThemOnTermination() throws Exception {
        List<Pod> pods = applyManifest("deployment", 2);
        try (PodProcess firstPod = new PodProcess(api, admin, pods.getFirst());
                PodProcess secondPod = new PodProcess(api, admin, pods.get(1))) {
            int worker = startAndGetWorker(firstPod);
            int secondWorker = startAndGetWorker(secondPod);
            assertThat(worker).isNotEqualTo(secondWorker);
            assertThat(getLeaseHolder(worker)).isNotNull();

            firstPod.terminate();

            assertThat(getLeaseHolder(worker)).isNull();
            assertThat(getLeaseHolder(secondWorker)).isNotNull();
            assertThat(database.queryStrings("SELECT to_regclass('idgen_lease')"))
                    .containsOnlyNulls();
        }
    }

    private static String getLeaseHolder(int worker) {
        Lease lease = admin.leases()
                .inNamespace("deployment")
                .withName("idgen.default." + worker)
                .require();
        return lease.getSpec().getHolderIdentity();
    }

    @Test
    void statefulSetPodUsesItsIndexAsWorker() throws Exception {
        try (PodProcess pod =
                new PodProcess(api, admin, applyManifest("statefulset", 3).get(2))) {
            assertThat(startAndGetWorker(pod)).isEqualTo(2);
            assertThat(database.queryStrings("SELECT worker FROM idgen_lease WHERE owner <> ''"))
                    .containsExactly("2");
        }
    }

    @Test
    void podUsesTheWorkerFromTheConfigMap() throws Exception {
        try (PodProcess pod =
                new PodProcess(api, admin, applyManifest("configmap", 3).get(1))) {
            assertThat(startAndGetWorker(pod)).isEqualTo(101);
        }
    }
}
