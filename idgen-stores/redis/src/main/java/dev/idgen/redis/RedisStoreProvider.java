package dev.idgen.redis;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingProvider;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.util.SettingType;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.LeaseStoreProvider;
import io.lettuce.core.ClientOptions;
import io.lettuce.core.RedisClient;
import io.lettuce.core.RedisCredentials;
import io.lettuce.core.RedisCredentialsProvider;
import io.lettuce.core.RedisURI;
import io.lettuce.core.SslOptions;
import io.lettuce.core.cluster.RedisClusterClient;
import java.io.File;
import java.util.List;

/** Creates the Redis store from {@code idgen.lease.redis.*} or the application's client. */
public final class RedisStoreProvider implements LeaseStoreProvider, SettingProvider {
    private static final Setting<String> URL = new Setting<>(
            "idgen.lease.redis.url",
            SettingType.ofString("a URL that starts with redis://, rediss:// or redis-sentinel://"),
            "The address of the Redis server. If it is unset, the application's RedisConnectionFactory,"
                    + " RedisClient or RedisClusterClient bean is used.");
    private static final Setting<String> USERNAME = new Setting<>(
            "idgen.lease.redis.username",
            SettingType.ofString("any text"),
            "The ACL user, which replaces one in the URL. It requires the URL and the password.");
    private static final Setting<String> PASSWORD = new Setting<>(
            "idgen.lease.redis.password",
            SettingType.ofString("any text"),
            "The password, which replaces one in the URL and needs no escaping.");
    private static final Setting<String> CA_FILE = new Setting<>(
            "idgen.lease.redis.ca-file",
            SettingType.ofString("the path of a PEM file"),
            "The certificate authorities to trust. By default, the JVM's trust store is used.");

    /** Matches a password with an unescaped delimiter. Errors would show the rest of it as the host name. */
    private static final String MALFORMED_USER_INFO = "[^/]*//.*[/?#@].*@.*";

    @Override
    public String name() {
        return "redis";
    }

    @Override
    public List<Setting<?>> getSettings() {
        return List.of(URL, USERNAME, PASSWORD, CA_FILE);
    }

    @Override
    public LeaseStore create(Context context) {
        SettingReader settings = new SettingReader(context::setting);
        settings.requireFor(URL, USERNAME, PASSWORD, CA_FILE);
        settings.requireFor(PASSWORD, USERNAME);
        String url = settings.find(URL).orElse(null);
        if (url != null) {
            return new RedisLeaseStore(createScriptRunner(settings, url));
        }
        ScriptRunner springRunner = hasSpringDataRedis() ? SpringScriptRunner.find(context) : null;
        if (springRunner != null) {
            return new RedisLeaseStore(springRunner);
        }
        RedisClient client = context.client(RedisClient.class);
        if (client != null) {
            return new RedisLeaseStore(client);
        }
        RedisClusterClient cluster = context.client(RedisClusterClient.class);
        if (cluster != null) {
            return new RedisLeaseStore(cluster);
        }
        throw new InvalidConfigurationException(
                "idgen.lease.store is redis, but " + URL + " is unset and there is no client bean.",
                "Set it to a URL such as redis://redis:6379, or provide a RedisClient, RedisClusterClient or"
                        + " RedisConnectionFactory bean. spring-boot-starter-data-redis creates one from"
                        + " spring.data.redis.*.");
    }

    private boolean hasSpringDataRedis() {
        String factory = "org/springframework/data/redis/connection/RedisConnectionFactory.class";
        return getClass().getClassLoader().getResource(factory) != null;
    }

    private static ScriptRunner createScriptRunner(SettingReader settings, String url) {
        RedisURI uri = parseUrl(settings, url);
        // StoreClient reconnects instead of Lettuce: immediately, and without replaying commands.
        ClientOptions.Builder options = ClientOptions.builder().autoReconnect(false);
        File caFile = settings.findFile(CA_FILE).orElse(null);
        if (caFile != null) {
            if (!uri.isSsl()) {
                throw new InvalidConfigurationException(
                        CA_FILE + " is set, but " + URL + " does not use TLS.",
                        "Start the URL with rediss://, or unset the file.");
            }
            options.sslOptions(SslOptions.builder().trustManager(caFile).build());
        }
        RedisClient client = RedisClient.create(uri);
        client.setOptions(options.build());
        String server = uri.getHost() == null ? "Redis" : "Redis at " + uri.getHost() + ":" + uri.getPort();
        return LettuceScriptRunner.create(client, server, client::shutdown);
    }

    private static RedisURI parseUrl(SettingReader settings, String url) {
        RedisURI uri;
        try {
            if (url.matches(MALFORMED_USER_INFO)) {
                throw new IllegalArgumentException();
            }
            uri = RedisURI.create(url);
        } catch (IllegalArgumentException | IllegalStateException _) {
            // Omits the value and the cause, which may contain a password.
            throw new InvalidConfigurationException(
                    URL + " is not a Redis URL.",
                    "Use the form redis://host:6379/0 or rediss://host:6380, and put a password with special"
                            + " characters in " + PASSWORD + ".");
        }
        String password = settings.find(PASSWORD).orElse(null);
        String username = settings.find(USERNAME).orElse(null);
        if (password != null) {
            uri.setCredentialsProvider(RedisCredentialsProvider.from(() -> RedisCredentials.just(username, password)));
        }
        return uri;
    }
}
