package dev.idgen.spring.actuate;

import static dev.idgen.spring.internal.DisplayText.formatConstant;

import dev.idgen.Fleet;
import dev.idgen.GeneratorStatus;
import dev.idgen.IdLayout;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.spring.internal.ClockStatus;
import dev.idgen.spring.internal.Worker;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Builds the details that health and the endpoint return. They contain only collections, strings, numbers and booleans,
 * which every JSON mapper and JMX render in the same way.
 */
final class Details {
    private static final double DAYS_PER_YEAR = 365.2425;

    private Details() {}

    static Map<String, Object> describeGenerator(GeneratorMonitor monitor, GeneratorStatus status) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("state", formatConstant(monitor.getEffectiveState(status)));
        Integer workerId = status.worker();
        if (workerId != null) {
            details.putAll(describeWorker(workerId, monitor.getLayout()));
        }
        if (status.workers().size() > 1) {
            details.put("workers", status.workers());
        }
        details.put("clock", formatConstant(ClockStatus.of(status)));
        details.put("leadMillis", status.lead().toMillis());
        GeneratorStatus.Lease lease = status.lease();
        if (lease != null) {
            details.put("driftMillis", lease.drift().toMillis());
            details.put("lease", describeLease(lease));
            details.put("reserveLeft", status.reserveLeft());
        }
        long daysLeft =
                Duration.between(Instant.now(), monitor.getLayout().end()).toDays();
        details.put("yearsLeft", Math.max(0, Math.floor(daysLeft * 10 / DAYS_PER_YEAR) / 10));
        return details;
    }

    /** Omits the lease record's token and owner, which are random values. */
    static Map<String, Object> describeFleetMember(Fleet.Member member, IdLayout layout) {
        LeaseRecord lease = member.lease();
        Map<String, Object> details = describeWorker(lease.worker(), layout);
        details.put("state", formatConstant(member.standing()));
        details.put("host", lease.host());
        details.put("address", lease.address());
        details.put("fixed", lease.fixed());
        details.put("acquiredAt", Instant.ofEpochMilli(lease.acquiredAt()).toString());
        details.put("heartbeatAt", Instant.ofEpochMilli(lease.heartbeatAt()).toString());
        details.put("ceiling", Instant.ofEpochMilli(lease.ceiling()).toString());
        return details;
    }

    static Map<String, Object> describeIdFields(long id, IdLayout layout) {
        IdLayout.Parts parts = layout.decode(id);
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("time", parts.time().toString());
        details.putAll(describeWorker(parts.worker(), layout));
        details.put("sequence", parts.sequence());
        if (layout.tenantBits() > 0) {
            details.put("tenant", parts.tenant());
        }
        return details;
    }

    private static Map<String, Object> describeWorker(int workerId, IdLayout layout) {
        Worker worker = Worker.of(workerId, layout);
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("worker", workerId);
        details.put("datacenter", worker.datacenter());
        details.put("machine", worker.machine());
        return details;
    }

    private static Map<String, Object> describeLease(GeneratorStatus.Lease lease) {
        Map<String, Object> details = new LinkedHashMap<>();
        details.put("namespace", lease.namespace());
        details.put("durationSeconds", lease.duration().toMillis() / 1000.0);
        if (lease.sinceRenewal() != null) {
            details.put("secondsSinceRenewal", lease.sinceRenewal().toMillis() / 1000.0);
        }
        if (lease.lastFailure() != null) {
            details.put("lastFailure", lease.lastFailure());
        }
        details.put("conflicts", lease.conflicts());
        return details;
    }
}
