package dev.idgen.redis;

import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import io.lettuce.core.RedisClient;
import io.lettuce.core.cluster.RedisClusterClient;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Stores a namespace in the single hash {@code idgen:{lease}:<namespace>}, so that eviction removes all records or none.
 *
 * <p>After a restart or a failover Redis may hold an <em>older</em> state, in which a live holder's worker looks free.
 * The hash therefore contains the server's replication id, which both events change, and is treated as empty if that id
 * differs. The lease protocol is safe on a store that has lost all of its records.
 */
public final class RedisLeaseStore implements LeaseStore {
    /** The hash tag maps every key to one cluster node, so the time comes from the node that has the records. */
    private static final String KEY_PREFIX = "idgen:{lease}:";

    /** A hash whose fields are the keys of all namespaces, because the ACL need not allow a scan. */
    private static final String INDEX_KEY = KEY_PREFIX + "_namespaces";

    /** Starts every script. It adds the name of a failed command to the error, because Redis omits it. */
    private static final String PRELUDE = """
            local function call(command, ...)
              local reply = redis.pcall(command, ...)
              if type(reply) == 'table' and reply.err then
                error({err = 'ERR ' .. command .. ' for ' .. KEYS[1] .. ': ' .. reply.err})
              end
              return reply
            end
            """;

    private static final String HASH_PRELUDE = PRELUDE + """
            local hash = KEYS[1]
            local server = assert(string.match(call('INFO', 'replication'), 'master_replid:(%x+)'))
            local current = call('HGET', hash, 'server') == server
            """ + "local index = '" + INDEX_KEY + "'\n";
    private static final String READ_ALL = HASH_PRELUDE + """
            local records, fields = {}, current and call('HGETALL', hash) or {}
            for i = 1, #fields, 2 do
              if string.find(fields[i], '^record:') then records[#records + 1] = fields[i + 1] end
            end
            return records
            """;
    private static final String READ = HASH_PRELUDE + """
            return {current and call('HGET', hash, 'record:' .. ARGV[1]) or nil}
            """;
    private static final String READ_OTHERS = HASH_PRELUDE + """
            local records, fields = {}, call('HGETALL', index)
            for i = 1, #fields, 2 do
              if fields[i] ~= hash and call('HGET', fields[i], 'server') == server then
                records[#records + 1] = call('HGET', fields[i], 'record:' .. ARGV[1]) or nil
              end
            end
            return records
            """;
    private static final String COMPARE_AND_SET = HASH_PRELUDE + """
            local worker, token, record, expected = unpack(ARGV)
            if (current and call('HGET', hash, 'token:' .. worker) or nil) ~= expected then return {'refused'} end
            if not current then call('DEL', hash) end
            call('HSET', hash, 'server', server, 'token:' .. worker, token, 'record:' .. worker, record)
            redis.pcall('HSET', index, hash, '') -- An ACL may allow only this namespace's key.
            return {'stored'}
            """;
    private static final String TIME = PRELUDE + "return call('TIME')";

    private final ScriptRunner scriptRunner;

    /** Connects on first use to the client's default URI. Closing the store closes only that connection. */
    public RedisLeaseStore(RedisClient client) {
        this(LettuceScriptRunner.create(client, "Redis", () -> {}));
    }

    /** Connects on first use to a Redis Cluster. Closing the store closes only that connection. */
    public RedisLeaseStore(RedisClusterClient client) {
        this(LettuceScriptRunner.create(client));
    }

    RedisLeaseStore(ScriptRunner scriptRunner) {
        this.scriptRunner = scriptRunner;
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        return decode(namespace, scriptRunner.run(READ_ALL, KEY_PREFIX + namespace));
    }

    @Override
    public @Nullable LeaseRecord read(String namespace, int worker) {
        List<LeaseRecord> records =
                decode(namespace, scriptRunner.run(READ, KEY_PREFIX + namespace, Integer.toString(worker)));
        return records.isEmpty() ? null : records.getFirst();
    }

    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return decode("*", scriptRunner.run(READ_OTHERS, KEY_PREFIX + namespace, Integer.toString(worker)));
    }

    @Override
    public boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record) {
        String key = KEY_PREFIX + record.namespace();
        String worker = Integer.toString(record.worker());
        String encodedRecord = LeaseCodec.encode(record);
        List<String> reply;
        if (expectedToken == null) {
            reply = scriptRunner.run(COMPARE_AND_SET, key, worker, record.token(), encodedRecord);
        } else if (record.isReleased()) {
            reply = scriptRunner.runAtShutdown(
                    COMPARE_AND_SET, key, worker, record.token(), encodedRecord, expectedToken);
        } else {
            reply = scriptRunner.run(COMPARE_AND_SET, key, worker, record.token(), encodedRecord, expectedToken);
        }
        return reply.contains("stored");
    }

    @Override
    public OptionalLong currentTimeMillis() {
        List<String> time = scriptRunner.run(TIME, KEY_PREFIX);
        return OptionalLong.of(Long.parseLong(time.get(0)) * 1000 + Long.parseLong(time.get(1)) / 1000);
    }

    @Override
    public boolean canForget() {
        return true;
    }

    private static List<LeaseRecord> decode(String namespace, List<String> encodedRecords) {
        return encodedRecords.stream()
                .map(encodedRecord ->
                        LeaseCodec.decode(encodedRecord, "A field of the Redis hash " + KEY_PREFIX + namespace))
                .toList();
    }

    @Override
    public void close() {
        scriptRunner.close();
    }
}
