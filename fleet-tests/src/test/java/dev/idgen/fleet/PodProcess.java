package dev.idgen.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.KubeApiServer;
import dev.idgen.testing.LocalServer;
import dev.idgen.testing.Programs;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.EnvFromSource;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.Probe;
import io.fabric8.kubernetes.api.model.Service;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeProjection;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/**
 * Simulates the kubelet for one Pod object. It runs the sample with the pod's environment, in a mount namespace that
 * has the pod's volumes at their mount paths. Only the addresses differ from a real pod's: all are loopback.
 */
final class PodProcess extends LocalServer {
    private static final Path SAMPLE_JAR = Path.of("../sample-app/target/sample-app.jar");

    private final KubeApiServer api;
    private final KubernetesClient admin;
    private final Pod pod;
    private final String namespace;
    private final Container container;
    private final Map<String, String> environment = new TreeMap<>();

    PodProcess(KubeApiServer api, KubernetesClient admin, Pod pod) throws IOException {
        this.api = api;
        this.admin = admin;
        this.pod = pod;
        this.namespace = pod.getMetadata().getNamespace();
        this.container = pod.getSpec().getContainers().getFirst();
        populateEnvironment();
        Files.createDirectory(directory.resolve("run"));
        for (VolumeMount mount : container.getVolumeMounts()) {
            writeVolume(mount);
        }
    }

    private void populateEnvironment() {
        environment.put("HOSTNAME", pod.getMetadata().getName());
        addServiceLinks("kubernetes", "127.0.0.1", api.port());
        for (Service service : admin.services().inNamespace(namespace).list().getItems()) {
            addServiceLinks(
                    service.getMetadata().getName(),
                    "127.0.0.1",
                    service.getSpec().getPorts().getFirst().getPort());
        }
        for (EnvFromSource source : container.getEnvFrom()) {
            admin.secrets()
                    .inNamespace(namespace)
                    .withName(source.getSecretRef().getName())
                    .require()
                    .getData()
                    .forEach((name, value) ->
                            environment.put(name, new String(Base64.getDecoder().decode(value), UTF_8)));
        }
        for (EnvVar variable : container.getEnv()) {
            environment.put(
                    variable.getName(),
                    variable.getValueFrom() == null
                            ? variable.getValue()
                            : resolveFieldPath(
                                    variable.getValueFrom().getFieldRef().getFieldPath()));
        }
    }

    private void addServiceLinks(String service, String host, int servicePort) {
        String prefix = service.toUpperCase(Locale.ROOT).replace('-', '_');
        environment.put(prefix + "_SERVICE_HOST", host);
        environment.put(prefix + "_SERVICE_PORT", Integer.toString(servicePort));
        environment.put(prefix + "_PORT", "tcp://" + host + ":" + servicePort);
    }

    /** Returns the value that the downward API gives for {@code path}. */
    private String resolveFieldPath(String path) {
        return switch (path) {
            case "metadata.name" -> pod.getMetadata().getName();
            case "metadata.namespace" -> namespace;
            default -> pod.getMetadata().getLabels().getOrDefault(path.replaceAll("metadata.labels\\['|']", ""), "");
        };
    }

    /** Writes the files in the kubelet's layout: symbolic links through {@code ..data} to a hidden directory. */
    private void writeVolume(VolumeMount mount) throws IOException {
        String path = mount.getMountPath().replaceFirst("^/var/run/", "/run/");
        assertThat(path).as("mount path (only /run is bind-mounted)").startsWith("/run/");
        Path target = directory.resolve(path.substring(1));
        Path contents = Files.createDirectories(target.resolve("..1"));
        Files.createSymbolicLink(target.resolve("..data"), contents.getFileName());
        Volume volume = pod.getSpec().getVolumes().stream()
                .filter(candidate -> candidate.getName().equals(mount.getName()))
                .findAny()
                .orElseThrow();
        for (Map.Entry<String, String> file : getVolumeFiles(volume).entrySet()) {
            Files.writeString(contents.resolve(file.getKey()), file.getValue());
            Files.createSymbolicLink(target.resolve(file.getKey()), Path.of("..data", file.getKey()));
        }
    }

    private Map<String, String> getVolumeFiles(Volume volume) {
        if (volume.getConfigMap() != null) {
            return readConfigMap(volume.getConfigMap().getName());
        }
        Map<String, String> files = new TreeMap<>();
        for (VolumeProjection source : volume.getProjected().getSources()) {
            if (source.getConfigMap() != null) {
                files.putAll(readConfigMap(source.getConfigMap().getName()));
            } else if (source.getDownwardAPI() != null) {
                source.getDownwardAPI()
                        .getItems()
                        .forEach(item -> files.put(
                                item.getPath(),
                                resolveFieldPath(item.getFieldRef().getFieldPath())));
            } else {
                files.put(source.getServiceAccountToken().getPath(), createToken());
            }
        }
        return files;
    }

    private Map<String, String> readConfigMap(String name) {
        return admin.configMaps()
                .inNamespace(namespace)
                .withName(name)
                .require()
                .getData();
    }

    private String createToken() {
        return api.kubectl(
                "create",
                "token",
                pod.getSpec().getServiceAccountName(),
                "--namespace=" + namespace,
                "--bound-object-kind=Pod",
                "--bound-object-name=" + pod.getMetadata().getName());
    }

    @Override
    protected List<String> buildCommand() {
        String mountScript = "mount --bind run /run && exec \"$@\"";
        List<String> command = new ArrayList<>(List.of(
                Programs.find("unshare"), "--map-root-user", "--mount", "sh", "-c", mountScript, "sh", "env", "-i"));
        environment.forEach((name, value) -> command.add(name + "=" + value));
        command.addAll(List.of(
                Programs.getJavaPath(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx384m",
                "-Duser.home=" + directory, // Hides the developer's kubeconfig, which a pod would not have.
                "-jar",
                SAMPLE_JAR.toAbsolutePath().toString(),
                "--server.address=127.0.0.1",
                "--server.port=" + port));
        return command;
    }

    @Override
    protected void checkReady() throws IOException {
        for (Probe probe :
                List.of(container.getStartupProbe(), container.getLivenessProbe(), container.getReadinessProbe())) {
            openConnection(probe.getHttpGet().getPath()).getInputStream().close();
        }
    }

    /** Places an order and returns its id. */
    long placeOrder() throws IOException {
        HttpURLConnection post = openConnection("/orders");
        post.setDoOutput(true);
        post.setRequestProperty("Content-Type", "application/json");
        post.getOutputStream().write(("{\"customer\":\"" + port + "\",\"item\":\"tea\"}").getBytes(UTF_8));
        assertThat(post.getResponseCode()).isEqualTo(HttpURLConnection.HTTP_CREATED);
        return Long.parseLong(post.getHeaderField("Location").replace("/orders/", ""));
    }

    private HttpURLConnection openConnection(String path) throws IOException {
        HttpURLConnection connection = (HttpURLConnection)
                URI.create("http://127.0.0.1:" + port + path).toURL().openConnection();
        connection.setReadTimeout(60_000);
        return connection;
    }
}
