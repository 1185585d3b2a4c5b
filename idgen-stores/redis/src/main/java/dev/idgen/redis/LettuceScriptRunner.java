package dev.idgen.redis;

import dev.idgen.lease.StoreClient;
import io.lettuce.core.RedisClient;
import io.lettuce.core.ScriptOutputType;
import io.lettuce.core.api.StatefulConnection;
import io.lettuce.core.api.StatefulRedisConnection;
import io.lettuce.core.api.sync.RedisScriptingCommands;
import io.lettuce.core.cluster.RedisClusterClient;
import io.lettuce.core.cluster.api.StatefulRedisClusterConnection;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Function;

/** Runs scripts on a dedicated connection, so that the application's blocking commands cannot delay them. */
final class LettuceScriptRunner<C extends StatefulConnection<String, String>> implements ScriptRunner {
    private final StoreClient<C> connection;
    private final Function<C, RedisScriptingCommands<String, String>> commands;
    private final Runnable afterClose;

    private LettuceScriptRunner(
            String server,
            Callable<C> connect,
            Function<C, RedisScriptingCommands<String, String>> commands,
            Runnable afterClose) {
        this.connection = StoreClient.owned(server, connect, StatefulConnection::close);
        this.commands = commands;
        this.afterClose = afterClose;
    }

    static ScriptRunner create(RedisClient client, String server, Runnable afterClose) {
        return new LettuceScriptRunner<StatefulRedisConnection<String, String>>(
                server, client::connect, StatefulRedisConnection::sync, afterClose);
    }

    static ScriptRunner create(RedisClusterClient client) {
        // Without the refresh, a reconnection would use the stale slot map and reach the failed primary.
        Callable<StatefulRedisClusterConnection<String, String>> connect = () -> {
            client.refreshPartitions();
            return client.connect();
        };
        return new LettuceScriptRunner<>("Redis Cluster", connect, StatefulRedisClusterConnection::sync, () -> {});
    }

    @Override
    public List<String> run(String script, String key, String... arguments) {
        return connection.call(
                redis -> commands.apply(redis).eval(script, ScriptOutputType.MULTI, new String[] {key}, arguments));
    }

    @Override
    public void close() {
        connection.close();
        afterClose.run();
    }
}
