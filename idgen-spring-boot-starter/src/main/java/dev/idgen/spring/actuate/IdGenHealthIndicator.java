package dev.idgen.spring.actuate;

import dev.idgen.GeneratorStatus;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Reports DOWN if any generator cannot issue ids. It performs no I/O. */
final class IdGenHealthIndicator implements HealthIndicator {
    private final Supplier<List<GeneratorMonitor>> monitorSupplier;

    IdGenHealthIndicator(Supplier<List<GeneratorMonitor>> monitorSupplier) {
        this.monitorSupplier = monitorSupplier;
    }

    @Override
    public Health health() {
        List<GeneratorMonitor> monitors = monitorSupplier.get();
        if (monitors.isEmpty()) {
            return Health.unknown()
                    .withDetail("reason", GeneratorRegistry.NO_GENERATOR_MESSAGE)
                    .build();
        }
        Health.Builder health = Health.up();
        for (GeneratorMonitor monitor : monitors) {
            GeneratorStatus status = monitor.getStatus();
            if (!monitor.canIssueIds(status)) {
                health.down();
            }
            Map<String, Object> details = Details.describeGenerator(monitor, status);
            health.withDetails(monitors.size() == 1 ? details : Map.of(monitor.getBeanName(), details));
        }
        return health.build();
    }
}
