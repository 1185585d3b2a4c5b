package dev.idgen.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.lease.LeaseStoreProvider;
import dev.idgen.lease.StoreClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.Lifecycle;
import org.springframework.data.redis.connection.RedisConnection;
import org.springframework.data.redis.connection.RedisConnectionFactory;
import org.springframework.data.redis.connection.ReturnType;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;

/** Runs scripts through Spring Data Redis, so that all {@code spring.data.redis.*} properties apply. */
final class SpringScriptRunner implements ScriptRunner {
    private final RedisConnectionFactory factory;
    private final StoreClient<RedisConnectionFactory> client;

    private SpringScriptRunner(RedisConnectionFactory factory) {
        this.factory = factory;
        this.client = StoreClient.owned("the application's Redis", this::refreshSlotMap, _ -> {});
    }

    /** Runs after each failure. By default Lettuce never refreshes the slot map, and keeps using a failed primary. */
    private RedisConnectionFactory refreshSlotMap() {
        if (factory instanceof LettuceConnectionFactory lettuce
                && lettuce.getNativeClient() instanceof RedisClusterClient cluster) {
            cluster.refreshPartitions();
        }
        return factory;
    }

    static @Nullable ScriptRunner find(LeaseStoreProvider.Context context) {
        RedisConnectionFactory factory = context.client(RedisConnectionFactory.class);
        return factory == null ? null : new SpringScriptRunner(factory);
    }

    @Override
    public List<String> run(String script, String key, String... arguments) {
        byte[][] keyAndArguments = Stream.concat(Stream.of(key), Stream.of(arguments))
                .map(text -> text.getBytes(UTF_8))
                .toArray(byte[][]::new);
        return client.call(redis -> {
            try (RedisConnection connection = redis.getConnection()) {
                List<byte[]> reply = connection
                        .scriptingCommands()
                        .eval(script.getBytes(UTF_8), ReturnType.MULTI, 1, keyAndArguments);
                return Objects.requireNonNull(reply).stream()
                        .map(bytes -> new String(bytes, UTF_8))
                        .toList();
            }
        });
    }

    /** Spring stops the factory before it destroys any bean, and ids may be needed until then. */
    @Override
    public List<String> runAtShutdown(String script, String key, String... arguments) {
        if (!(factory instanceof Lifecycle lifecycle) || lifecycle.isRunning()) {
            return run(script, key, arguments);
        }
        lifecycle.start();
        try {
            return run(script, key, arguments);
        } finally {
            lifecycle.stop();
        }
    }
}
