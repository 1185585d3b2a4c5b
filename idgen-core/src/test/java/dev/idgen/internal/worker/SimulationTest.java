package dev.idgen.internal.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.SnowflakeGenerator;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class SimulationTest {
    private static final int SEED_COUNT = Integer.getInteger("idgen.simulation.seeds", 150);
    private static final int EVENT_COUNT = 300;
    private static final Logger LOG = Logger.getLogger(SnowflakeGenerator.class.getName());

    @BeforeAll
    static void disableLogging() {
        LOG.setLevel(Level.OFF);
    }

    @AfterAll
    static void restoreLogging() {
        LOG.setLevel(null);
    }

    private static Simulation runSimulation(int seed, Mutation mutation, boolean losesWrites) {
        try {
            return new Simulation(seed, mutation, losesWrites).runEvents(EVENT_COUNT);
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed " + seed + ": " + e.getMessage(), e);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyScheduleIssuesUniqueOrderedIdsAndRecovers(boolean losesWrites) {
        long lossCount = 0;
        long idCount = 0;
        long takeoverCount = 0;
        long exhaustedReserveCount = 0;
        long delayedWriteCount = 0;
        for (int seed = 0; seed < SEED_COUNT; seed++) {
            Simulation simulation = runSimulation(seed, Mutation.NONE, losesWrites);
            lossCount += simulation.lossCount;
            idCount += simulation.issuedIds.size();
            takeoverCount += simulation.takeoverCount;
            exhaustedReserveCount += simulation.exhaustedReserveCount;
            delayedWriteCount += simulation.appliedDelayedWriteCount;
        }
        System.out.printf(
                "%d schedules: %d ids, %d takeovers, %d exhausted reserves, %d delayed writes, %d losses%n",
                SEED_COUNT, idCount, takeoverCount, exhaustedReserveCount, delayedWriteCount, lossCount);

        // The schedules must cover takeovers, exhausted reserves and delayed writes, or the test proves nothing.
        assertThat(lossCount).isGreaterThanOrEqualTo(losesWrites ? SEED_COUNT : 0);
        assertThat(idCount).isGreaterThan(100L * SEED_COUNT);
        assertThat(takeoverCount).isGreaterThan(SEED_COUNT);
        assertThat(exhaustedReserveCount).isGreaterThan(SEED_COUNT);
        assertThat(delayedWriteCount).isGreaterThan(SEED_COUNT / 10);
    }

    @Test
    void sameSeedProducesTheSameIds() {
        assertThat(runSimulation(42, Mutation.NONE, true).issuedIds)
                .isEqualTo(runSimulation(42, Mutation.NONE, true).issuedIds);
    }

    @ParameterizedTest
    @EnumSource(names = "NONE", mode = EnumSource.Mode.EXCLUDE)
    void detectsAConflictWhenASafetyRuleIsDisabled(Mutation mutation) {
        boolean losesWrites = mutation != Mutation.NO_LIMIT_CHECK && mutation != Mutation.NO_FLOOR;
        assertThatThrownBy(() -> {
                    for (int seed = 0; seed < 500; seed++) {
                        runSimulation(seed, mutation, losesWrites);
                    }
                })
                .hasMessageMatching(".*(Duplicate id|Overlapping ranges).*")
                .satisfies(failure -> System.out.println(mutation + ": " + failure.getMessage()));
    }
}
