package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs every {@link Fault} on every store, with the stores in parallel. {@code -Dfaults.long} selects the long profile,
 * and {@code -Dfaults.stores=redis,etcd} selects stores. Tables and logs are written to {@code target/faults}.
 */
class FaultsIT {
    private static final Path OUTPUT_DIRECTORY = Path.of("target/faults");
    private static final FleetFixture.Profile PROFILE =
            Boolean.getBoolean("faults.long") ? FleetFixture.Profile.LONG : FleetFixture.Profile.SHORT;

    @BeforeAll
    static void skipWithoutLibfaketime() throws Exception {
        Node.findLibfaketime();
    }

    static List<String> getStoreNames() {
        String selectedStores = System.getProperty("faults.stores");
        return selectedStores == null ? StoreBackend.NAMES : List.of(selectedStores.split(","));
    }

    @ParameterizedTest
    @MethodSource("getStoreNames")
    void noFaultCausesDuplicatesReorderingOrFailuresBeforeTheReserveIsExhausted(String store) throws Exception {
        SoftAssertions softly = new SoftAssertions();
        List<String> table = new ArrayList<>(List.of(
                "| Fault | Ids | Duplicates | Out of order | Failed calls | Seconds |", "|---".repeat(6) + "|"));
        try (StoreBackend backend = StoreBackend.start(store);
                FleetFixture fleet = new FleetFixture(backend, PROFILE, OUTPUT_DIRECTORY.resolve(store))) {
            for (Fault fault : Fault.listAll()) {
                String description = fault.name() + " on " + store;
                softly.assertThatCode(() -> table.add(runFault(fleet, fault, softly, description)))
                        .as(description)
                        .doesNotThrowAnyException();
            }
        }
        Files.write(OUTPUT_DIRECTORY.resolve(store + ".md"), table);
        softly.assertAll();
    }

    private static String runFault(FleetFixture fleet, Fault fault, SoftAssertions softly, String description)
            throws Exception {
        long startNanos = System.nanoTime();
        IdLogSummary summary = fleet.runScenario(fault.scenario());
        softly.assertThat(summary.idCount()).as("ids, " + description).isGreaterThanOrEqualTo(PROFILE.burstSize());
        softly.assertThat(summary.duplicateCount())
                .as("duplicates, " + description)
                .isZero();
        softly.assertThat(summary.outOfOrderCount())
                .as("out of order, " + description)
                .isZero();
        softly.assertThat(summary.failures().stream().distinct())
                .as("failed calls, " + description)
                .allMatch(failure -> fault.exhaustsReserve() && failure.contains("reserve of ids is exhausted"));
        return String.format(
                Locale.ROOT,
                "| %s | %,d | %d | %d | %d | %.0f |",
                fault.name(),
                summary.idCount(),
                summary.duplicateCount(),
                summary.outOfOrderCount(),
                summary.failures().size(),
                (System.nanoTime() - startNanos) / 1e9);
    }

    @Test
    void detectsDuplicatesWhenTwoProcessesShareAWorkerWithoutAStore() throws Exception {
        String[] storelessSettings = {
            "idgen.lease.store=none", "idgen.lease.namespace=", "idgen.lease.duration=", "idgen.worker.id=0"
        };
        try (StoreBackend backend = StoreBackend.start("redis");
                FleetFixture fleet =
                        new FleetFixture(backend, FleetFixture.Profile.SHORT, OUTPUT_DIRECTORY.resolve("control"))) {
            IdLogSummary summary = fleet.runScenario((_, first, second) -> {
                fleet.startGenerator(first, storelessSettings);
                fleet.startGenerator(second, storelessSettings).runBurst(2_000_000);
            });

            Files.writeString(OUTPUT_DIRECTORY.resolve("control.txt"), summary + "\n");
            assertThat(summary.duplicateCount()).isPositive();
        }
    }
}
