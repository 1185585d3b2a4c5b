package dev.idgen.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.StoreFailureException;
import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.StoreClient;
import io.etcd.jetcd.ByteSequence;
import io.etcd.jetcd.Client;
import io.etcd.jetcd.KV;
import io.etcd.jetcd.KeyValue;
import io.etcd.jetcd.op.Cmp;
import io.etcd.jetcd.op.CmpTarget;
import io.etcd.jetcd.op.Op;
import io.etcd.jetcd.options.GetOption;
import io.etcd.jetcd.options.OptionsUtil;
import io.etcd.jetcd.options.PutOption;
import io.grpc.Status;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Stores each record under the key {@code <prefix><namespace>/<worker>}. It does not use etcd's own leases, because a
 * ceiling must outlive its holder. etcd does not report its time.
 */
public final class EtcdLeaseStore implements LeaseStore {
    static final String DEFAULT_PREFIX = "/idgen/";

    private final StoreClient<Client> client;
    private final String prefix;

    /** Stores the records under {@code /idgen/}. Does no I/O, and never closes the client. */
    public EtcdLeaseStore(Client client) {
        this(client, DEFAULT_PREFIX);
    }

    /** Stores the records under {@code prefix}. Does no I/O, and never closes the client. */
    public EtcdLeaseStore(Client client, String prefix) {
        this(StoreClient.borrowed("etcd", client), prefix);
    }

    EtcdLeaseStore(StoreClient<Client> client, String prefix) {
        this.client = client;
        this.prefix = prefix.endsWith("/") ? prefix : prefix + "/";
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        GetOption byPrefix = GetOption.builder().isPrefix(true).build();
        return getEntries(toBytes(prefix + namespace + "/"), byPrefix).stream()
                .map(EtcdLeaseStore::decode)
                .toList();
    }

    @Override
    public @Nullable LeaseRecord read(String namespace, int worker) {
        List<KeyValue> entries = getEntries(buildKey(namespace, worker), GetOption.DEFAULT);
        return entries.isEmpty() ? null : decode(entries.getFirst());
    }

    /** Lists the keys before and after those of {@code namespace}. Usually there are none. */
    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        ByteSequence allKeys = toBytes(prefix);
        ByteSequence ownKeys = toBytes(prefix + namespace + "/");
        return Stream.concat(
                        listKeys(allKeys, ownKeys),
                        listKeys(OptionsUtil.prefixEndOf(ownKeys), OptionsUtil.prefixEndOf(allKeys)))
                .filter(key -> key.toString(UTF_8).substring(prefix.length()).matches("[^/]+/" + worker))
                .flatMap(key -> getEntries(key, GetOption.DEFAULT).stream())
                .map(EtcdLeaseStore::decode)
                .toList();
    }

    private Stream<ByteSequence> listKeys(ByteSequence start, ByteSequence end) {
        GetOption keysInRange =
                GetOption.builder().withRange(end).withKeysOnly(true).build();
        return getEntries(start, keysInRange).stream().map(KeyValue::getKey);
    }

    @Override
    public boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record) {
        ByteSequence key = buildKey(record.namespace(), record.worker());
        if (expectedToken == null) {
            return putIf(CmpTarget.version(0), key, record);
        }
        List<KeyValue> entries = getEntries(key, GetOption.DEFAULT);
        // Compares the value instead of the revision, because a restored cluster reuses revisions.
        return !entries.isEmpty()
                && decode(entries.getFirst()).token().equals(expectedToken)
                && putIf(CmpTarget.value(entries.getFirst().getValue()), key, record);
    }

    private List<KeyValue> getEntries(ByteSequence key, GetOption option) {
        return call("read", key, kv -> kv.get(key, option)).getKvs();
    }

    private boolean putIf(CmpTarget<?> expected, ByteSequence key, LeaseRecord record) {
        Cmp condition = new Cmp(key, Cmp.Op.EQUAL, expected);
        Op put = Op.put(key, toBytes(LeaseCodec.encode(record)), PutOption.DEFAULT);
        return call("write", key, kv -> kv.txn().If(condition).Then(put).commit())
                .isSucceeded();
    }

    private <T> T call(String operation, ByteSequence key, Function<KV, Future<T>> request) {
        return client.call(etcd -> {
            try {
                return request.apply(etcd.getKVClient()).get();
            } catch (ExecutionException e) {
                Status status = Status.fromThrowable(e);
                if (String.valueOf(status.getDescription()).contains("database space exceeded")) {
                    throw new StoreFailureException(
                            "etcd has exceeded its storage quota. It retains every renewal until its history is compacted.",
                            "Run etcdctl compact, defrag and alarm disarm, and start etcd with --auto-compaction-retention=1h.",
                            e);
                }
                if (status.getCode() != Status.Code.PERMISSION_DENIED) {
                    throw e;
                }
                throw new StoreFailureException(
                        "etcd denied this user the permission to " + operation + " the key " + key.toString(UTF_8)
                                + ".",
                        "Run: etcdctl role grant-permission <its role> --prefix=true readwrite " + prefix,
                        e);
            }
        });
    }

    private ByteSequence buildKey(String namespace, int worker) {
        return toBytes(prefix + namespace + "/" + worker);
    }

    private static LeaseRecord decode(KeyValue entry) {
        return LeaseCodec.decode(
                entry.getValue().toString(UTF_8),
                "The etcd key " + entry.getKey().toString(UTF_8));
    }

    static ByteSequence toBytes(String text) {
        return ByteSequence.from(text, UTF_8);
    }

    @Override
    public void close() {
        client.close();
    }
}
