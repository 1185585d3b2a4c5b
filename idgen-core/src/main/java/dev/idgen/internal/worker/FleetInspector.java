package dev.idgen.internal.worker;

import dev.idgen.Fleet;
import dev.idgen.Fleet.Member;
import dev.idgen.Fleet.Standing;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.util.Comparator;
import java.util.List;

/** Read-only queries about all workers of a namespace. They take no part in the lease protocol. */
public final class FleetInspector {
    private FleetInspector() {}

    /** The records of the namespace without its header, sorted by worker. */
    public static List<LeaseRecord> readLeases(LeaseStore store, String namespace) {
        return store.readAll(namespace).stream()
                .filter(record -> record.worker() != LeaseRecord.HEADER)
                .sorted(Comparator.comparingInt(LeaseRecord::worker))
                .toList();
    }

    /** Classifies each lease at the time {@code storeMillis}, and counts the free workers of the pool. */
    public static Fleet createFleet(List<LeaseRecord> leases, LeaseConfig config, long storeMillis) {
        WorkerPool pool = config.pool();
        List<Member> members = leases.stream()
                .map(lease -> new Member(lease, determineStanding(lease, config, storeMillis)))
                .toList();
        long heldCount = members.stream()
                .filter(member -> member.standing() == Standing.HELD || member.standing() == Standing.DATABASE)
                .filter(member -> pool.contains(member.lease().worker()))
                .count();
        return new Fleet(members, pool.size(), pool.size() - (int) heldCount);
    }

    private static Standing determineStanding(LeaseRecord lease, LeaseConfig config, long storeMillis) {
        if (lease.owner().equals(LeaseRecord.DATABASE_OWNER)) {
            return Standing.DATABASE;
        }
        if (lease.isReleased()) {
            return Standing.RELEASED;
        }
        return config.hasExpired(lease, storeMillis) ? Standing.EXPIRED : Standing.HELD;
    }
}
