package dev.idgen;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.Fleet.Standing;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.MemoryStore;
import org.junit.jupiter.api.Test;

class FleetTest {
    private final MemoryStore store = new MemoryStore();

    private SnowflakeGenerator startGenerator(int datacenter, int machine) {
        return SnowflakeGenerator.builder()
                .store(store)
                .datacenterId(datacenter)
                .workerId(machine)
                .build();
    }

    @Test
    void freeWorkerCountSubtractsOnlyLiveLeasesOfTheSameDatacenter() {
        startGenerator(1, 1).close();
        store.compareAndSet(null, new LeaseRecord("default", 34, "t", "crashed", 0, 1, false, "", "", "", 0, 0));
        try (SnowflakeGenerator reader = startGenerator(1, 0);
                SnowflakeGenerator otherDatacenter = startGenerator(2, 0)) {
            Fleet fleet = reader.fleet();

            assertThat(fleet.members())
                    .map(Fleet.Member::standing)
                    .containsExactly(Standing.HELD, Standing.RELEASED, Standing.EXPIRED, Standing.HELD);
            assertThat(fleet.poolSize()).isEqualTo(32);
            assertThat(fleet.freeWorkers()).isEqualTo(31);
            assertThat(otherDatacenter.fleet().freeWorkers()).isEqualTo(31);
        }
    }
}
