package dev.idgen.etcd;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingProvider;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.SettingType;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.lease.StoreClient;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.ClientBuilder;
import java.io.File;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.net.ssl.SSLException;

/** Creates the store for {@code idgen.lease.store=etcd}, from {@code idgen.lease.etcd.*} or the application's client. */
public final class EtcdStoreProvider implements LeaseStoreProvider, SettingProvider {
    private static final Setting<String> ENDPOINTS = new Setting<>(
            "idgen.lease.etcd.endpoints",
            SettingType.ofString(
                    "comma-separated URLs, all http or all https, such as https://etcd-0:2379,https://etcd-1:2379"),
            "The addresses of the etcd members. If it is unset, the application's io.etcd.jetcd.Client bean is"
                    + " used.");
    private static final Setting<String> PREFIX = new Setting<>(
            "idgen.lease.etcd.prefix",
            SettingType.ofString("any text"),
            EtcdLeaseStore.DEFAULT_PREFIX,
            "The prefix of all keys. A slash is appended if it does not end in one.");
    private static final Setting<String> USERNAME = new Setting<>(
            "idgen.lease.etcd.username",
            SettingType.ofString("any text"),
            "The user for etcd's authentication. It requires the endpoints and the password.");
    private static final Setting<String> PASSWORD =
            new Setting<>("idgen.lease.etcd.password", SettingType.ofString("any text"), "The password of that user.");
    private static final Setting<String> CA_FILE = new Setting<>(
            "idgen.lease.etcd.ca-file",
            SettingType.ofString("the path of a PEM file"),
            "The certificate authorities to trust. By default, the JVM's trust store is used.");
    private static final Setting<String> CERT_FILE = new Setting<>(
            "idgen.lease.etcd.cert-file",
            SettingType.ofString("the path of a PEM file"),
            "The client certificate for mutual TLS. It requires https endpoints and the key file.");
    private static final Setting<String> KEY_FILE = new Setting<>(
            "idgen.lease.etcd.key-file",
            SettingType.ofString("the path of a PEM file"),
            "The private key of the client certificate, in PKCS #8 format.");

    @Override
    public String name() {
        return "etcd";
    }

    @Override
    public List<Setting<?>> getSettings() {
        return List.of(ENDPOINTS, PREFIX, USERNAME, PASSWORD, CA_FILE, CERT_FILE, KEY_FILE);
    }

    @Override
    public LeaseStore create(Context context) {
        SettingReader settings = new SettingReader(context::setting);
        settings.requireFor(ENDPOINTS, USERNAME, PASSWORD, CA_FILE, CERT_FILE, KEY_FILE);
        String prefix = settings.get(PREFIX);
        String endpoints = settings.find(ENDPOINTS).orElse(null);
        if (endpoints != null) {
            ClientBuilder builder = createClientBuilder(settings, endpoints);
            return new EtcdLeaseStore(StoreClient.owned("etcd at " + endpoints, builder::build, Client::close), prefix);
        }
        Client client = context.client(Client.class);
        if (client == null) {
            throw new InvalidConfigurationException(
                    "idgen.lease.store is etcd, but " + ENDPOINTS + " is unset and there is no client bean.",
                    "Set it to a URL such as https://etcd:2379, or provide an io.etcd.jetcd.Client bean.");
        }
        return new EtcdLeaseStore(client, prefix);
    }

    private static ClientBuilder createClientBuilder(SettingReader settings, String endpoints) {
        List<String> urls =
                Stream.of(endpoints.toLowerCase(Locale.ROOT).split("[,\\s]+")).toList();
        boolean useTls = urls.stream().anyMatch(url -> url.startsWith("https:"));
        String urlPattern = (useTls ? "https" : "http") + "://([a-z0-9.-]+|\\[[0-9a-f:.]+])(:[0-9]{1,5})?/?";
        if (urls.isEmpty() || !urls.stream().allMatch(url -> url.matches(urlPattern))) {
            // The message omits the value, which may contain a password.
            throw new InvalidConfigurationException(
                    ENDPOINTS + " is not a list of URLs that are all http or all https.",
                    "Use the form https://etcd-0:2379,https://etcd-1:2379, without a user or password.");
        }
        // With the hasleader header, a member that has lost its leader fails a request instead of blocking it.
        ClientBuilder builder = Client.builder()
                .endpoints(urls.toArray(String[]::new))
                .waitForReady(false)
                .header("hasleader", "true");
        settings.requireFor(USERNAME, PASSWORD);
        settings.requireFor(PASSWORD, USERNAME);
        String username = settings.find(USERNAME).orElse(null);
        if (username != null) {
            builder.user(EtcdLeaseStore.toBytes(username))
                    .password(EtcdLeaseStore.toBytes(settings.find(PASSWORD).orElseThrow()));
        }
        return configureTls(builder, settings, useTls);
    }

    /** jetcd ignores the scheme of a URL, and would otherwise send plain text to an https endpoint. */
    private static ClientBuilder configureTls(ClientBuilder builder, SettingReader settings, boolean useTls) {
        settings.requireFor(CERT_FILE, KEY_FILE);
        settings.requireFor(KEY_FILE, CERT_FILE);
        File caFile = settings.findFile(CA_FILE).orElse(null);
        File certFile = settings.findFile(CERT_FILE).orElse(null);
        File keyFile = settings.findFile(KEY_FILE).orElse(null);
        if (!useTls) {
            if (caFile != null || certFile != null) {
                throw new InvalidConfigurationException(
                        (caFile != null ? CA_FILE : CERT_FILE) + " is set, but " + ENDPOINTS + " has http URLs.",
                        "Use https, or remove the certificates.");
            }
            return builder;
        }
        try {
            return builder.sslContext(ssl -> {
                if (caFile != null) {
                    ssl.trustManager(caFile);
                }
                if (certFile != null) {
                    ssl.keyManager(certFile, keyFile);
                }
            });
        } catch (SSLException | IllegalArgumentException e) {
            throw new InvalidConfigurationException(
                    "The certificates for etcd cannot be used: " + e.getMessage() + ".",
                    "Use PEM files, with the key in PKCS #8 (openssl pkcs8 -topk8 -nocrypt converts it).",
                    e);
        }
    }
}
