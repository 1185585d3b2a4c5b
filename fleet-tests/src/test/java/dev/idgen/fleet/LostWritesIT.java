package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Restores and failovers of real databases while generators run. docs/fleets.md describes the system properties. */
class LostWritesIT {
    private static final int TRIAL_COUNT = Integer.getInteger("lost-writes.trials", 3);
    /** The trials of one round share a restore. A case runs its rounds one after another. */
    private static final int ROUND_SIZE = Integer.getInteger("lost-writes.round-size", 25);
    /** Limits the trials of all cases that run at the same time, since each has a dozen generators. */
    private static final Semaphore TRIAL_PERMITS = new Semaphore(3 * ROUND_SIZE, true);

    private static final String SELECTED_CASES =
            System.getProperty("lost-writes.cases", "postgresql-.*|mariadb-dump|h2-dump");
    private static final Path OUTPUT_DIRECTORY = Path.of("target/lost-writes");

    private static final Map<String, Supplier<DatabaseServer>> SERVER_FACTORIES = Map.of(
            "postgresql", PostgresqlServer::createAndStart,
            "mariadb", MysqlServer::startMariadb,
            "mysql", MysqlServer::startMysql);
    private static final Map<String, DatabaseServer> SHARED_SERVERS = new ConcurrentHashMap<>();

    interface Operation {
        void run(LostWriteScenarios scenarios) throws Exception;
    }

    record Case(String name, Operation operation) {
        @Override
        public String toString() {
            return name;
        }
    }

    @AfterAll
    static void stopServers() {
        SHARED_SERVERS.values().forEach(DatabaseServer::close);
    }

    private static Case createCase(String product, String name, Operation operation) {
        return new Case(product + "-" + name, scenarios -> {
            if (product.equals("h2")) {
                scenarios.useH2File(Files.createTempDirectory(OUTPUT_DIRECTORY.toAbsolutePath(), "h2-"));
            } else {
                scenarios.useServer(SHARED_SERVERS.computeIfAbsent(
                        product, _ -> SERVER_FACTORIES.get(product).get()));
            }
            operation.run(scenarios);
        });
    }

    static Stream<Case> listCases() {
        List<Case> cases = new ArrayList<>(List.of(
                createCase("postgresql", "pg_restore", LostWriteScenarios::restoreWithPgRestore),
                createCase("postgresql", "search_path", LostWriteScenarios::useSecondSearchPath),
                createCase("h2", "dump", LostWriteScenarios::restoreOlderDumpAndAwaitFirstRenewal)));
        SERVER_FACTORIES.forEach((product, factory) -> {
            cases.add(new Case(product + "-standby", scenarios -> scenarios.promoteStandby(factory.get())));
            cases.add(createCase(product, "dump", LostWriteScenarios::restoreOlderDump));
            cases.add(createCase(product, "segments", LostWriteScenarios::restoreOlderSegmentCounter));
        });
        for (String product : List.of("postgresql", "mariadb", "mysql", "h2")) {
            cases.add(createCase(product, "truncate", LostWriteScenarios::truncateTable));
            cases.add(createCase(product, "drop", LostWriteScenarios::dropTableAndStartWithClockBehind));
            cases.add(createCase(product, "predecessor", LostWriteScenarios::restorePredecessorsRecord));
        }
        return cases.stream().filter(candidate -> candidate.name().matches(SELECTED_CASES));
    }

    /** With {@code -Dlost-writes.first-release}, it runs the first release, and is expected to fail. */
    @ParameterizedTest
    @MethodSource("listCases")
    void lostWritesCauseNoDuplicateAndNoFailedCall(Case selected) throws Exception {
        boolean isControl = Boolean.getBoolean("lost-writes.first-release");
        Release release = isControl ? Release.loadFirst() : Release.CURRENT;

        assertNoFault(runTrials(release, selected, TRIAL_COUNT));
    }

    @Test
    void trialsDetectTheDuplicatesOfTheFirstRelease() throws Exception {
        Case control = createCase("postgresql", "control", LostWriteScenarios::useSecondSearchPath);

        // The chance that no trial has a shared worker is below one in ten million.
        assertThat(runTrials(Release.loadFirst(), control, 12).trialsWithDuplicates())
                .isPositive();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void rollingDeploymentSharesTheStoreWithTheFirstRelease(boolean segments) throws Exception {
        Release first = Release.loadFirst();
        Case rollOut = createCase(
                "postgresql",
                segments ? "roll-out-segments" : "roll-out",
                scenarios -> scenarios.rollOutAndBack(first, segments));

        assertNoFault(runTrials(Release.CURRENT, rollOut, Math.max(TRIAL_COUNT, 10)));
    }

    private static void assertNoFault(Trials.Result result) {
        assertThat(result.trialsWithDuplicates()).as("trials with duplicates").isZero();
        assertThat(result.failures().stream().distinct().limit(5)).isEmpty();
        assertThat(result.idCount()).isGreaterThan(10_000L * result.trialCount());
    }

    private static Trials.Result runTrials(Release release, Case selected, int trialCount) throws Exception {
        Files.createDirectories(OUTPUT_DIRECTORY);
        Trials.Result result = new Trials.Result(0, 0, 0, List.of());
        while (result.trialCount() < trialCount) {
            int roundSize = Math.min(ROUND_SIZE, trialCount - result.trialCount());
            TRIAL_PERMITS.acquire(roundSize);
            try {
                result = result.mergeWith(runRound(release, selected, roundSize));
            } finally {
                TRIAL_PERMITS.release(roundSize);
            }
        }
        Files.writeString(
                OUTPUT_DIRECTORY.resolve(
                        selected.name() + (release.equals(Release.CURRENT) ? "" : "-first-release") + ".txt"),
                "trials=%d ids=%d trialsWithDuplicates=%d failures=%d %s%n"
                        .formatted(
                                result.trialCount(),
                                result.idCount(),
                                result.trialsWithDuplicates(),
                                result.failures().size(),
                                result.failures().stream().limit(1).toList()));
        return result;
    }

    private static Trials.Result runRound(Release release, Case selected, int trialCount) throws Exception {
        Trials trials = new Trials(trialCount);
        Trials.Result result;
        try (LostWriteScenarios scenarios = new LostWriteScenarios(release, trials)) {
            try {
                selected.operation().run(scenarios);
            } finally {
                result = trials.finish();
            }
        }
        return result;
    }
}
