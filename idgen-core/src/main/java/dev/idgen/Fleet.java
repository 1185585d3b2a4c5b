package dev.idgen;

import dev.idgen.lease.LeaseRecord;
import java.util.List;

/**
 * A snapshot of a namespace's workers in the lease store.
 *
 * @param members every worker that has ever been leased, lowest first
 * @param poolSize the number of workers in the generator's datacenter if it has one, or else in the layout
 * @param freeWorkers the number of workers in that pool that are expired, released or have never been leased
 */
public record Fleet(List<Member> members, int poolSize, int freeWorkers) {
    /** One worker's record, and its standing at the store's current time. */
    public record Member(LeaseRecord lease, Standing standing) {}

    /** The state of a worker's lease. */
    public enum Standing {
        /** The lease has an owner and has not expired. */
        HELD,
        /** The holder has stopped renewing, and another generator may acquire the worker. */
        EXPIRED,
        /** The holder has released the worker. */
        RELEASED,
        /** A database's {@code idgen_next_id()} uses the worker permanently, and never renews it. */
        DATABASE
    }
}
