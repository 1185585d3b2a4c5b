package dev.idgen.kubernetes;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.idgen.lease.LeaseCodec;
import dev.idgen.lease.LeaseRecord;
import io.fabric8.kubernetes.api.model.ManagedFieldsEntry;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.api.model.coordination.v1.LeaseSpec;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.UUID;

/** Converts between records and Lease objects. The names, the label and the annotation are a stored format. */
final class LeaseObjects {
    static final String NAMESPACE_LABEL = "idgen.dev/namespace";

    private static final String RECORD_ANNOTATION = "idgen.dev/record";

    private LeaseObjects() {}

    /** Returns the namespace for use in a name or label: unchanged, or as a digest if Kubernetes would reject it. */
    static String encodeNamespace(String namespace) {
        // Only a digest contains a dot, so it cannot collide with an unchanged namespace.
        return namespace.matches("[a-z0-9]([a-z0-9-]*[a-z0-9])?")
                ? namespace
                : "x." + UUID.nameUUIDFromBytes(namespace.getBytes(UTF_8));
    }

    static String buildName(String namespace, int worker) {
        return "idgen." + encodeNamespace(namespace) + buildNameSuffix(worker);
    }

    static String buildNameSuffix(int worker) {
        return worker == LeaseRecord.HEADER ? ".header" : "." + worker;
    }

    static LeaseRecord toRecord(Lease lease) {
        ObjectMeta metadata = lease.getMetadata();
        return LeaseCodec.decode(
                metadata.getAnnotations().getOrDefault(RECORD_ANNOTATION, ""),
                "The annotation " + RECORD_ANNOTATION + " of the Lease " + metadata.getName());
    }

    /**
     * Builds the object that stores a record.
     *
     * @param metadata the current object's metadata, or empty metadata. Other labels and annotations are preserved, and
     *     so is the uid, without which an update would recreate a deleted Lease
     */
    static Lease toLease(LeaseRecord record, ObjectMeta metadata) {
        metadata.setName(buildName(record.namespace(), record.worker()));
        metadata.getLabels().put(NAMESPACE_LABEL, encodeNamespace(record.namespace()));
        metadata.getAnnotations().put(RECORD_ANNOTATION, LeaseCodec.encode(record));
        // One empty entry clears managedFields, which would be a third of every list response.
        metadata.setManagedFields(List.of(new ManagedFieldsEntry()));

        // The spec is only for display by kubectl. The store never reads it.
        LeaseSpec spec = new LeaseSpec();
        spec.setHolderIdentity(record.isReleased() ? null : record.host());
        spec.setAcquireTime(Instant.ofEpochMilli(record.acquiredAt()).atZone(ZoneOffset.UTC));
        spec.setRenewTime(Instant.ofEpochMilli(record.heartbeatAt()).atZone(ZoneOffset.UTC));

        Lease lease = new Lease();
        lease.setMetadata(metadata);
        lease.setSpec(spec);
        return lease;
    }
}
