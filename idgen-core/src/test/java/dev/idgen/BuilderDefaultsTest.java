package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.internal.util.Settings;
import dev.idgen.lease.MemoryStore;
import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;
import org.junit.jupiter.api.Test;

/**
 * The builder has its own constants, because initializing {@link Settings} would slow down the start-up of plain Java
 * programs. They must equal the declared defaults.
 */
class BuilderDefaultsTest {
    @Test
    void namespaceWorkerCountAndMaxObservedLeadEqualTheDeclaredDefaults() {
        try (SnowflakeGenerator generator =
                SnowflakeGenerator.builder().store(new MemoryStore()).build()) {
            long futureId = IdLayout.DEFAULT.firstIdAt(Instant.now().plus(Duration.ofDays(2)));

            assertThat(generator.status().lease().namespace()).isEqualTo(Settings.LEASE_NAMESPACE.getDefault());
            assertThat(generator.status().workers()).hasSize(Settings.WORKER_COUNT.getDefault());
            assertThatThrownBy(() -> generator.observe(futureId))
                    .hasMessageContaining("allows " + Settings.CLOCK_MAX_OBSERVED_LEAD.getDefault() + ".");
        }
    }

    @Test
    void maxClockDriftEqualsTheDeclaredDefault() {
        MemoryStore storeIn1970 = new MemoryStore() {
            @Override
            public OptionalLong currentTimeMillis() {
                return OptionalLong.of(0);
            }
        };

        assertThatThrownBy(SnowflakeGenerator.builder().store(storeIn1970)::build)
                .hasMessageContaining("allows " + Settings.CLOCK_MAX_DRIFT.getDefault() + ".");
    }
}
