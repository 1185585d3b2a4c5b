package dev.idgen.kubernetes;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingProvider;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.SettingType;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.lease.StoreClient;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import java.util.List;
import java.util.Locale;

/**
 * Creates the store for {@code idgen.lease.store=kubernetes}. It uses the application's client if there is one, and
 * otherwise a kubeconfig or the pod's service account.
 */
public final class KubernetesStoreProvider implements LeaseStoreProvider, SettingProvider {
    private static final Setting<String> NAMESPACE = new Setting<>(
            "idgen.lease.kubernetes.namespace",
            SettingType.ofString("1 to 63 letters, digits or dashes"),
            "The Kubernetes namespace that contains the Lease objects. The default is the pod's own namespace, or"
                    + " that of the kubeconfig.");

    /** Low enough that a request fails with its real cause before the generator's timeout. */
    private static final int MAX_RETRIES = 4;

    @Override
    public String name() {
        return "kubernetes";
    }

    @Override
    public List<Setting<?>> getSettings() {
        return List.of(NAMESPACE);
    }

    @Override
    public LeaseStore create(Context context) {
        SettingReader settings = new SettingReader(context::setting);
        KubernetesClient client = context.client(KubernetesClient.class);
        if (client != null) {
            return new KubernetesLeaseStore(client, resolveNamespace(settings, client.getConfiguration()));
        }
        Config config = Config.autoConfigure(null);
        config.setRequestRetryBackoffLimit(MAX_RETRIES);
        return new KubernetesLeaseStore(
                StoreClient.owned(
                        KubernetesLeaseStore.describeServer(config.getMasterUrl()),
                        () -> new KubernetesClientBuilder().withConfig(config).build(),
                        KubernetesClient::close),
                resolveNamespace(settings, config));
    }

    /** Has no fallback value, because generators in different Kubernetes namespaces could lease the same worker. */
    private static String resolveNamespace(SettingReader settings, Config config) {
        String configured = settings.find(NAMESPACE).orElse(null);
        String namespace = configured == null ? config.getNamespace() : configured.toLowerCase(Locale.ROOT);
        if (namespace == null) {
            throw new InvalidConfigurationException(
                    "idgen.lease.store is kubernetes, but neither a service account nor a kubeconfig specifies a namespace.",
                    "In a pod, leave automountServiceAccountToken enabled. Elsewhere, set KUBECONFIG and " + NAMESPACE
                            + ", or choose another store.");
        }
        if (!namespace.matches("[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?")) {
            throw new InvalidConfigurationException(
                    "'" + namespace + "' is not a valid Kubernetes namespace.",
                    "Set " + NAMESPACE + " to " + NAMESPACE.type().allowedValues() + ".");
        }
        return namespace;
    }
}
