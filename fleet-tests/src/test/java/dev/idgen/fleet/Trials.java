package dev.idgen.fleet;

import dev.idgen.fleet.Release.Generator;
import dev.idgen.testing.Threads;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs concurrent trials in one JVM. A trial is a fleet with its own namespace, so one restore affects every trial. Each
 * trial's thread requests a batch from all its generators at short intervals, and records every id.
 */
final class Trials {
    /** A millisecond's sequence starts below 1,024, so two batches of one worker and millisecond always overlap. */
    private static final int BATCH_SIZE = 1100;

    private static final long BATCH_INTERVAL_MILLIS = 250;
    /** Longer than the recovery period of segments, and shorter than a fixed worker's lease. */
    private static final Duration MAX_CALL_DURATION = Duration.ofSeconds(15);

    interface GeneratorFactory {
        Generator startGenerator(String namespace) throws Exception;
    }

    /** @param failures failed or blocked calls, failed start-ups and failed restores */
    record Result(int trialCount, long idCount, long trialsWithDuplicates, List<String> failures) {
        Result mergeWith(Result other) {
            return new Result(
                    trialCount + other.trialCount,
                    idCount + other.idCount,
                    trialsWithDuplicates + other.trialsWithDuplicates,
                    Stream.concat(failures.stream(), other.failures.stream()).toList());
        }
    }

    /** Consecutive ids. */
    private record IdRun(long first, long last) {}

    private final List<Trial> trials;
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private volatile boolean finished;

    Trials(int trialCount) {
        trials = IntStream.range(0, trialCount).mapToObj(Trial::new).toList();
        trials.forEach(trial -> trial.thread.start());
    }

    int getTrialCount() {
        return trials.size();
    }

    /** Starts {@code count} generators in every trial, one after another, and returns when each has issued ids. */
    void startGenerators(int count, GeneratorFactory factory) throws Exception {
        Threads.runConcurrently(trials.size(), index -> {
            Trial trial = trials.get(index);
            for (int i = 0; i < count; i++) {
                try {
                    trial.addGenerator(factory.startGenerator(trial.namespace));
                } catch (Exception e) {
                    recordFailure("A start-up failed: " + e.getMessage());
                }
            }
            return true;
        });
    }

    /** Closes up to {@code count} generators in every trial, the oldest first. */
    void closeGenerators(int count) throws Exception {
        Threads.runConcurrently(trials.size(), index -> {
            trials.get(index).removeGenerators(count).forEach(Generator::close);
            return true;
        });
    }

    void recordFailure(String description) {
        failures.add(description);
    }

    Result finish() throws Exception {
        finished = true;
        for (Trial trial : trials) {
            trial.thread.join();
        }
        closeGenerators(Integer.MAX_VALUE);
        long idCount = trials.stream()
                .flatMap(trial -> trial.runs.stream())
                .mapToLong(run -> run.last() - run.first() + 1)
                .sum();
        return new Result(
                trials.size(),
                idCount,
                trials.stream().filter(Trial::hasDuplicates).count(),
                List.copyOf(failures));
    }

    private final class Trial {
        final String namespace;
        final Thread thread = Thread.ofPlatform().daemon().unstarted(this::requestBatches);
        // Guarded by this.
        final List<Generator> generators = new ArrayList<>();
        final List<IdRun> runs = new ArrayList<>();

        Trial(int index) {
            namespace = "trial-" + index;
        }

        synchronized void addGenerator(Generator generator) {
            generators.add(generator);
            requestBatch(generator);
        }

        synchronized List<Generator> removeGenerators(int count) {
            List<Generator> oldest = generators.subList(0, Math.min(count, generators.size()));
            List<Generator> removed = List.copyOf(oldest);
            oldest.clear();
            return removed;
        }

        /** The batches are aligned with the clock, so that a generator whose clock is behind uses the same times. */
        private void requestBatches() {
            while (!finished) {
                synchronized (this) {
                    generators.forEach(this::requestBatch);
                }
                try {
                    Thread.sleep(BATCH_INTERVAL_MILLIS - System.currentTimeMillis() % BATCH_INTERVAL_MILLIS);
                } catch (InterruptedException _) {
                    return;
                }
            }
        }

        private void requestBatch(Generator generator) {
            long startNanos = System.nanoTime();
            try {
                long[] ids = generator.nextIds(BATCH_SIZE);
                int runStart = 0;
                for (int i = 1; i <= ids.length; i++) {
                    if (i == ids.length || ids[i] != ids[i - 1] + 1) {
                        runs.add(new IdRun(ids[runStart], ids[i - 1]));
                        runStart = i;
                    }
                }
            } catch (RuntimeException e) {
                recordFailure("A call failed: " + e.getMessage());
            }
            if (System.nanoTime() - startNanos > MAX_CALL_DURATION.toNanos()) {
                recordFailure("A call was blocked for more than " + MAX_CALL_DURATION.toSeconds() + " s.");
            }
        }

        boolean hasDuplicates() {
            runs.sort(Comparator.comparingLong(IdRun::first));
            return IntStream.range(1, runs.size())
                    .anyMatch(i -> runs.get(i).first() <= runs.get(i - 1).last());
        }
    }
}
