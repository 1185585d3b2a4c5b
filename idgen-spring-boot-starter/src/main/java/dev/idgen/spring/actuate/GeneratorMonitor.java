package dev.idgen.spring.actuate;

import dev.idgen.GeneratorStatus;
import dev.idgen.GeneratorStatus.State;
import dev.idgen.IdLayout;
import dev.idgen.SnowflakeGenerator;
import java.time.Duration;
import java.util.function.LongSupplier;

/** A read-only view of one generator bean for health, the endpoint and the meters. It never acquires a worker. */
final class GeneratorMonitor {
    private static final Duration ACQUISITION_FAILURE_EXPIRY = Duration.ofSeconds(30);

    private final String beanName;
    private final SnowflakeGenerator generator;
    private final LongSupplier nanoTime;
    private final FleetReader fleetReader;
    private long observedFailureCount;
    private long failureObservedAtNanos;

    GeneratorMonitor(String beanName, SnowflakeGenerator generator, LongSupplier nanoTime) {
        this.beanName = beanName;
        this.generator = generator;
        this.nanoTime = nanoTime;
        this.fleetReader = new FleetReader(generator, nanoTime);
    }

    String getBeanName() {
        return beanName;
    }

    GeneratorStatus getStatus() {
        return generator.status();
    }

    IdLayout getLayout() {
        return generator.layout();
    }

    FleetReader getFleetReader() {
        return fleetReader;
    }

    /**
     * Returns the state to report. After a failed acquisition at first use or after a suspend, DOWN expires and becomes
     * IDLE: only a request for an id retries that acquisition, and a load balancer sends no requests to a node that is DOWN.
     */
    synchronized State getEffectiveState(GeneratorStatus status) {
        GeneratorStatus.Lease lease = status.lease();
        if (status.state() != State.DOWN || lease == null || status.worker() != null) {
            return status.state();
        }
        if (lease.failures() > observedFailureCount) {
            observedFailureCount = lease.failures();
            failureObservedAtNanos = nanoTime.getAsLong();
        }
        long elapsedNanos = nanoTime.getAsLong() - failureObservedAtNanos;
        return elapsedNanos < ACQUISITION_FAILURE_EXPIRY.toNanos() ? State.DOWN : State.IDLE;
    }

    boolean canIssueIds(GeneratorStatus status) {
        State state = getEffectiveState(status);
        return state != State.DOWN && state != State.CLOSED;
    }
}
