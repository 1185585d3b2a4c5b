package dev.idgen.internal.worker;

import dev.idgen.internal.store.Incarnation;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;

/** A safety rule to disable, to verify that the simulation detects the resulting duplicates. */
enum Mutation {
    NONE,
    NO_LIMIT_CHECK,
    NO_FLOOR,
    /** The store reports no incarnation. */
    NO_INCARNATION,
    /** The incarnation is not read again after a claim. */
    NO_CHECK_AFTER_CLAIM,
    /** A missing header in an emptied table counts as a new namespace. */
    NO_EMPTIED_CHECK,
    /** A holder whose record was lost writes it again, but no fence. */
    NO_HOLDER_FENCE,
    /** Acquisitions ignore the fence. */
    NO_FENCE_FLOOR,
    /** A second fence does not start at the first. */
    NO_FENCE_ACCUMULATION,
    /** A holder continues after a loss although its lease had expired. */
    NO_EXPIRY_CHECK,
    /** Acquisitions ignore the header's creation time. */
    NO_CREATION_FLOOR;

    /** Removes the value that the disabled rule depends on from a record that a node has read. */
    LeaseRecord filterRead(LeaseRecord record, LeaseStore store) {
        if (record == null) {
            return null;
        }
        boolean isHeader = record.worker() == LeaseRecord.HEADER;
        boolean isOutdated = Incarnation.fromHeader(record).differsFrom(new Incarnation(store.readIncarnation()));
        boolean removesCeiling = switch (this) {
            case NO_FLOOR -> !isHeader;
            case NO_FENCE_FLOOR -> isHeader;
            case NO_FENCE_ACCUMULATION -> isHeader && isOutdated;
            default -> false;
        };
        return new LeaseRecord(
                record.namespace(),
                record.worker(),
                record.token(),
                record.owner(),
                record.floor(),
                removesCeiling ? 0 : record.ceiling(),
                record.fixed(),
                record.layout(),
                record.host(),
                record.address(),
                this == NO_CREATION_FLOOR && isHeader ? 0 : record.acquiredAt(),
                record.heartbeatAt());
    }
}
