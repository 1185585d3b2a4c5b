package dev.idgen.spring.actuate;

import dev.idgen.Fleet;
import dev.idgen.GeneratorStatus;
import dev.idgen.GeneratorStatus.Lease;
import dev.idgen.GeneratorStatus.State;
import dev.idgen.spring.internal.DisplayText;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** Registers one generator's meters. They read its status when they are scraped, which adds no work to issuing an id. */
final class GeneratorMeters {
    private final GeneratorMonitor monitor;
    private final MeterRegistry registry;
    private final Tags tags;

    private GeneratorMeters(GeneratorMonitor monitor, MeterRegistry registry) {
        this.monitor = monitor;
        this.registry = registry;
        this.tags = Tags.of("generator", monitor.getBeanName());
    }

    static void register(GeneratorMonitor monitor, MeterRegistry registry) {
        GeneratorMeters meters = new GeneratorMeters(monitor, registry);
        meters.registerGeneratorMeters();
        Lease lease = monitor.getStatus().lease();
        if (lease != null) {
            meters.registerLeaseMeters();
            meters.registerFleetMeters(lease.namespace());
        }
    }

    private void registerGeneratorMeters() {
        registerCounter("idgen.ids.issued", "Ids issued", GeneratorStatus::issued);
        registerCounter(
                "idgen.sequence.overflows", "Sequence overflows into the next millisecond", GeneratorStatus::overflows);
        registerCounter("idgen.clock.steps.back", "Backward steps of the clock", GeneratorStatus::clockStepsBack);
        FunctionCounter.builder(
                        "idgen.wait",
                        monitor,
                        source -> toSeconds(source.getStatus().waited()))
                .description("Time that callers spent waiting for the clock or a renewal")
                .baseUnit("seconds")
                .tags(tags)
                .register(registry);
        registerTimeGauge(
                "idgen.time.lead", "How far id time is ahead of the clock, or behind it", GeneratorStatus::lead);
        registerGauge("idgen.worker", "The id of the first worker that the generator holds", tags, status -> {
            Integer worker = status.worker();
            return worker == null ? Double.NaN : worker;
        });
        for (State state : State.values()) {
            registerGauge(
                    "idgen.state",
                    "1 for the state that the generator is in",
                    tags.and("state", DisplayText.formatConstant(state)),
                    status -> monitor.getEffectiveState(status) == state ? 1 : 0);
        }
    }

    private void registerLeaseMeters() {
        FunctionTimer.builder(
                        "idgen.lease.renewals",
                        monitor,
                        source -> getLease(source.getStatus()).renewals(),
                        source -> toSeconds(getLease(source.getStatus()).renewalTime()),
                        TimeUnit.SECONDS)
                .description("Successful renewals and acquisitions")
                .tags(tags)
                .register(registry);
        registerCounter(
                "idgen.lease.failures",
                "Failed renewals and acquisitions",
                status -> getLease(status).failures());
        registerCounter(
                "idgen.worker.conflicts",
                "Takeovers of the worker by another generator",
                status -> getLease(status).conflicts());
        registerTimeGauge(
                "idgen.clock.drift",
                "Offset of the clock from the lease store's, excluding round-trip time",
                status -> getLease(status).drift());
        registerTimeGauge(
                "idgen.lease.since.renewal",
                "Time since the last renewal",
                status -> getLease(status).sinceRenewal());
        registerGauge(
                "idgen.reserve.left", "Ids that can be issued without a renewal", tags, GeneratorStatus::reserveLeft);
        registerGauge(
                "idgen.lease.failing",
                "1 while attempts to renew or acquire fail",
                tags,
                status -> getLease(status).lastFailure() != null && monitor.getEffectiveState(status) != State.IDLE
                        ? 1
                        : 0);
    }

    private void registerFleetMeters(String namespace) {
        // Kubernetes service discovery already uses the tag "namespace".
        Tags fleetTags = tags.and("lease.namespace", namespace);
        registerGauge(
                "idgen.workers.free",
                "Workers without a live lease",
                fleetTags,
                _ -> readFleetValue(Fleet::freeWorkers));
        registerGauge(
                "idgen.workers.pool",
                "Workers in the datacenter or layout",
                fleetTags,
                _ -> readFleetValue(Fleet::poolSize));
    }

    private double readFleetValue(ToIntFunction<Fleet> value) {
        Fleet fleet = monitor.getFleetReader().readForScrape();
        return fleet == null ? Double.NaN : value.applyAsInt(fleet);
    }

    private void registerCounter(String name, String description, ToDoubleFunction<GeneratorStatus> value) {
        FunctionCounter.builder(name, monitor, source -> value.applyAsDouble(source.getStatus()))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void registerGauge(String name, String description, Tags tags, ToDoubleFunction<GeneratorStatus> value) {
        Gauge.builder(name, monitor, source -> value.applyAsDouble(source.getStatus()))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private void registerTimeGauge(
            String name, String description, Function<GeneratorStatus, @Nullable Duration> value) {
        TimeGauge.builder(name, monitor, TimeUnit.SECONDS, source -> toSeconds(value.apply(source.getStatus())))
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private static Lease getLease(GeneratorStatus status) {
        return Objects.requireNonNull(status.lease());
    }

    private static double toSeconds(@Nullable Duration duration) {
        return duration == null ? Double.NaN : duration.getSeconds() + duration.getNano() / 1e9;
    }
}
