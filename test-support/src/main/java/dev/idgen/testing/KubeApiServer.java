package dev.idgen.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/** A real Kubernetes API server with RBAC, on its own etcd. There are no nodes and no controllers. */
public final class KubeApiServer extends LocalServer {
    private final EtcdServer etcd = EtcdServer.started();
    private final Certificate certificate = Certificate.createIn(directory);
    private final String adminToken = UUID.randomUUID().toString();
    private final Path adminKubeconfig = kubeconfig(port, adminToken, "default");

    private KubeApiServer() {}

    public static KubeApiServer started() {
        KubeApiServer server = new KubeApiServer();
        server.start();
        return server;
    }

    @Override
    protected List<String> buildCommand() {
        return List.of(
                Programs.find("kube-apiserver"),
                "--etcd-servers=" + etcd.url(),
                "--bind-address=127.0.0.1",
                "--advertise-address=127.0.0.1",
                "--secure-port=" + port,
                "--tls-cert-file=" + certificate.file(),
                "--tls-private-key-file=" + certificate.keyFile(),
                "--token-auth-file=" + writeTempFile(adminToken + ",admin,admin,system:masters"),
                "--authorization-mode=RBAC",
                "--service-account-issuer=idgen-test",
                "--service-account-key-file=" + certificate.keyFile(),
                "--service-account-signing-key-file=" + certificate.keyFile(),
                "--service-cluster-ip-range=10.0.0.0/24",
                "--endpoint-reconciler-type=none");
    }

    @Override
    protected void checkReady() {
        kubectl("get", "--raw=/readyz");
        kubectl("get", "--raw=/api/v1/namespaces/default");
    }

    public Path getAdminKubeconfig() {
        return adminKubeconfig;
    }

    public Path getCertificateFile() {
        return certificate.file();
    }

    /** Writes a kubeconfig file that points at a loopback {@code port}: that of the server, or of a proxy. */
    public Path kubeconfig(int port, String token, String namespace) {
        return writeTempFile("""
                apiVersion: v1
                kind: Config
                current-context: test
                contexts: [{name: test, context: {cluster: test, user: test, namespace: %s}}]
                clusters: [{name: test, cluster: {server: "https://127.0.0.1:%d", certificate-authority: "%s"}}]
                users: [{name: test, user: {token: "%s"}}]
                """.formatted(namespace, port, certificate.file(), token));
    }

    /**
     * Creates a service account in the namespace {@code default} that is allowed the comma-separated {@code verbs} on
     * Leases, and returns its token.
     */
    public String accountThatMay(String verbs) {
        String name = "account-" + UUID.randomUUID();
        kubectl("create", "serviceaccount", name);
        kubectl("create", "role", name, "--verb=" + verbs, "--resource=leases.coordination.k8s.io");
        kubectl("create", "rolebinding", name, "--role=" + name, "--serviceaccount=default:" + name);
        return kubectl("create", "token", name);
    }

    /** Runs kubectl as the cluster's administrator. */
    public String kubectl(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Programs.find("kubectl"),
                "--kubeconfig=" + adminKubeconfig,
                "--cache-dir=" + directory.resolve("cache")));
        command.addAll(List.of(arguments));
        return Programs.run(command, "");
    }

    private Path writeTempFile(String text) {
        try {
            return Files.writeString(Files.createTempFile(directory, null, null), text);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Override
    public void close() {
        super.close();
        etcd.close();
    }
}
