package dev.idgen.kubernetes;

import static java.net.HttpURLConnection.HTTP_CONFLICT;
import static java.net.HttpURLConnection.HTTP_FORBIDDEN;
import static java.net.HttpURLConnection.HTTP_GATEWAY_TIMEOUT;
import static java.net.HttpURLConnection.HTTP_NOT_FOUND;

import dev.idgen.StoreFailureException;
import dev.idgen.internal.util.Passwords;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import dev.idgen.lease.StoreClient;
import io.fabric8.kubernetes.api.model.ListOptions;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseBuilder;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseList;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.NonNamespaceOperation;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.utils.URLUtils;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Stores each record in an annotation of the Lease object {@code idgen.<namespace>.<worker>}. It needs the verbs get,
 * list, create and update on {@code leases.coordination.k8s.io}, in one Kubernetes namespace.
 */
public final class KubernetesLeaseStore implements LeaseStore {
    private static final int HTTP_TOO_MANY_REQUESTS = 429;
    /** Long enough for one acquisition on a busy server, so that its permission check and lookups share one listing. */
    private static final long LISTING_CACHE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final StoreClient<KubernetesClient> client;
    private final String kubernetesNamespace;
    private final AtomicBoolean permissionsChecked = new AtomicBoolean();
    private volatile @Nullable Listing cachedListing;

    private record Listing(String excludedNamespace, List<Lease> leases, long readAtNanos) {}

    private interface Request<T> extends Function<NonNamespaceOperation<Lease, LeaseList, Resource<Lease>>, T> {}

    /** Does no I/O, and never closes the client. */
    public KubernetesLeaseStore(KubernetesClient client, String kubernetesNamespace) {
        this(
                StoreClient.borrowed(describeServer(client.getConfiguration().getMasterUrl()), client),
                kubernetesNamespace);
    }

    KubernetesLeaseStore(StoreClient<KubernetesClient> client, String kubernetesNamespace) {
        this.client = client;
        this.kubernetesNamespace = kubernetesNamespace;
    }

    static String describeServer(String url) {
        return "the Kubernetes API server at " + Passwords.removeUserInfo(url);
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        LeaseList leaseList = call(
                "list",
                leases -> leases.withLabel(LeaseObjects.NAMESPACE_LABEL, LeaseObjects.encodeNamespace(namespace))
                        .list());
        return leaseList.getItems().stream().map(LeaseObjects::toRecord).toList();
    }

    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        String nameSuffix = LeaseObjects.buildNameSuffix(worker);
        return listOtherNamespaces(namespace).stream()
                .filter(lease -> lease.getMetadata().getName().endsWith(nameSuffix))
                .map(LeaseObjects::toRecord)
                .toList();
    }

    /** The objects have no label for the worker, so this lists all workers. Usually there is no other namespace. */
    private List<Lease> listOtherNamespaces(String namespace) {
        Listing listing = cachedListing;
        if (listing == null
                || !listing.excludedNamespace().equals(namespace)
                || System.nanoTime() - listing.readAtNanos() > LISTING_CACHE_NANOS) {
            String label = LeaseObjects.NAMESPACE_LABEL;
            ListOptions options = new ListOptionsBuilder()
                    .withLabelSelector(label + "," + label + "!=" + LeaseObjects.encodeNamespace(namespace))
                    .withResourceVersion("0") // Served from the API server's cache.
                    .build();
            listing = new Listing(
                    namespace, call("list", leases -> leases.list(options)).getItems(), System.nanoTime());
            cachedListing = listing;
        }
        return listing.leases();
    }

    /** A start-up may only get and create. Without this check it would succeed, but renewals would fail. */
    private void checkPermissionsOnce(String namespace) {
        if (permissionsChecked.getAndSet(true)) {
            return;
        }
        Lease nonexistentLease = new LeaseBuilder()
                .withNewMetadata()
                .withName("idgen.rights-check")
                .withResourceVersion("1")
                .withUid("none") // No object has this uid, so nothing is written.
                .endMetadata()
                .build();
        try {
            listOtherNamespaces(namespace);
            call("update", leases -> tryWrite(leases.resource(nonexistentLease)::update));
        } catch (RuntimeException e) {
            permissionsChecked.set(false);
            throw e;
        }
    }

    @Override
    public @Nullable LeaseRecord read(String namespace, int worker) {
        Optional<Lease> lease = findLease(namespace, worker);
        checkPermissionsOnce(namespace);
        return lease.map(LeaseObjects::toRecord).orElse(null);
    }

    private Optional<Lease> findLease(String namespace, int worker) {
        String name = LeaseObjects.buildName(namespace, worker);
        return call("get", leases -> Optional.ofNullable(leases.withName(name).get()));
    }

    @Override
    public boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record) {
        if (expectedToken == null) {
            Lease lease = LeaseObjects.toLease(record, new ObjectMeta());
            return call("create", leases -> tryWrite(leases.resource(lease)::create));
        }
        return findLease(record.namespace(), record.worker())
                .filter(current -> LeaseObjects.toRecord(current).token().equals(expectedToken))
                .map(current -> LeaseObjects.toLease(record, current.getMetadata()))
                .map(lease -> call("update", leases -> tryWrite(leases.resource(lease)::update)))
                .orElse(false);
    }

    /** Returns false if the write conflicts with another one. */
    private static boolean tryWrite(Runnable write) {
        try {
            write.run();
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() == HTTP_CONFLICT) {
                return false;
            }
            throw e;
        }
    }

    /** Reads the Date header of a response that is cheap and needs no permission. */
    @Override
    public OptionalLong currentTimeMillis() {
        return client.call(kubernetes -> {
            HttpClient http = kubernetes.getHttpClient();
            HttpRequest request = http.newHttpRequestBuilder()
                    .uri(URLUtils.join(kubernetes.getMasterUrl().toString(), "version"))
                    .build();
            String date = http.sendAsync(request, String.class).get().header("Date");
            return date == null
                    ? OptionalLong.empty()
                    : OptionalLong.of(ZonedDateTime.parse(date, DateTimeFormatter.RFC_1123_DATE_TIME)
                            .toInstant()
                            .toEpochMilli());
        });
    }

    @Override
    public long timeStepMillis() {
        return 1000;
    }

    private <T> T call(String verb, Request<T> request) {
        return client.call(kubernetes -> {
            try {
                return request.apply(kubernetes.leases().inNamespace(kubernetesNamespace));
            } catch (KubernetesClientException e) {
                if (e.getCode() == HTTP_TOO_MANY_REQUESTS || e.getCode() == HTTP_GATEWAY_TIMEOUT) {
                    throw new StoreFailureException(
                            "The Kubernetes API server was too busy to " + verb + " leases (status " + e.getCode()
                                    + ").",
                            "Start fewer pods at once, or give their service account a higher API priority.",
                            new TimeoutException().initCause(e));
                }
                if (e.getCode() != HTTP_FORBIDDEN && e.getCode() != HTTP_NOT_FOUND) {
                    throw e;
                }
                throw new StoreFailureException(
                        "Kubernetes refused to " + verb + " leases.coordination.k8s.io in the namespace '"
                                + kubernetesNamespace + "': "
                                + (e.getStatus() == null
                                        ? e.getCode()
                                        : e.getStatus().getMessage()) + ".",
                        e.getCode() == HTTP_NOT_FOUND
                                ? "Create that namespace, or correct idgen.lease.kubernetes.namespace."
                                : "Bind the pod's service account to a Role there with the verbs get, list, create and"
                                        + " update on that resource.",
                        e);
            }
        });
    }

    @Override
    public void close() {
        client.close();
    }
}
