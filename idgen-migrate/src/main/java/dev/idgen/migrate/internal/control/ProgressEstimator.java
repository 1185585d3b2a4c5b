package dev.idgen.migrate.internal.control;

import dev.idgen.migrate.RunStatus.Phase;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.LongSupplier;

/** Counts the rows and the working time of each phase, and estimates the remaining time of the run. Thread-safe. */
final class ProgressEstimator {
    /** The cost of a row relative to copying it, which is assumed until a phase has its own rate. */
    private static final Map<Phase, Double> RELATIVE_COSTS =
            Map.of(Phase.COPY, 1.0, Phase.INDEX, 0.5, Phase.COMPARE, 0.7);

    /** {@code remainingSeconds} is -1 until a rate is known. */
    record Estimate(Phase phase, long rows, long totalRows, long rowsPerSecond, long remainingSeconds) {}

    private static final class Counter {
        long totalRows;
        long rows;
        long measuredRows;
        double seconds;
        double secondsAtLastRows;
        boolean complete;
    }

    private final Map<Phase, Counter> counters = new EnumMap<>(Phase.class);
    private final LongSupplier nanoTime;
    private Phase phase = Phase.SETUP;
    private long lastNanos;
    private boolean waiting;

    ProgressEstimator(LongSupplier nanoTime) {
        this.nanoTime = nanoTime;
        this.lastNanos = nanoTime.getAsLong();
    }

    synchronized void planPhase(Phase plannedPhase, long rowCount) {
        getCounter(plannedPhase).totalRows = rowCount;
    }

    synchronized void beginPhase(Phase nextPhase) {
        advanceTime().complete = true;
        phase = nextPhase;
        getCounter(phase).complete = false;
    }

    /** Time during which the run waits does not count towards the rate. */
    synchronized void setWaiting(boolean nowWaiting) {
        advanceTime();
        waiting = nowWaiting;
    }

    /** Counts rows that an earlier process has handled, which say nothing about the rate. */
    synchronized void skipRows(long rowCount) {
        getCounter(phase).rows += rowCount;
    }

    synchronized void addRows(long rowCount) {
        Counter counter = advanceTime();
        counter.rows += rowCount;
        counter.measuredRows += rowCount;
        counter.secondsAtLastRows = counter.seconds;
    }

    synchronized Estimate estimate() {
        Counter current = advanceTime();
        double measuredCost = 0;
        double measuredSeconds = 0;
        for (Map.Entry<Phase, Double> cost : RELATIVE_COSTS.entrySet()) {
            measuredCost += getCounter(cost.getKey()).measuredRows * cost.getValue();
            measuredSeconds += getCounter(cost.getKey()).secondsAtLastRows;
        }
        double remainingSeconds = 0;
        for (Map.Entry<Phase, Double> cost : RELATIVE_COSTS.entrySet()) {
            Counter counter = getCounter(cost.getKey());
            if (!counter.complete && counter.totalRows > counter.rows) {
                double secondsPerRow = counter.measuredRows > 0
                        ? counter.secondsAtLastRows / counter.measuredRows
                        : cost.getValue() * measuredSeconds / measuredCost;
                // An index build counts its rows only when it ends.
                double uncountedSeconds = counter.seconds - counter.secondsAtLastRows;
                remainingSeconds += Math.max(0, (counter.totalRows - counter.rows) * secondsPerRow - uncountedSeconds);
            }
        }
        return new Estimate(
                phase,
                current.rows,
                Math.max(current.rows, current.totalRows),
                waiting || current.measuredRows == 0 ? 0 : Math.round(current.measuredRows / current.secondsAtLastRows),
                phase == Phase.SETUP || Double.isNaN(remainingSeconds) ? -1 : (long) Math.ceil(remainingSeconds));
    }

    private Counter advanceTime() {
        long nowNanos = nanoTime.getAsLong();
        Counter counter = getCounter(phase);
        counter.seconds += waiting ? 0 : (nowNanos - lastNanos) / 1e9;
        lastNanos = nowNanos;
        return counter;
    }

    private Counter getCounter(Phase countedPhase) {
        return counters.computeIfAbsent(countedPhase, _ -> new Counter());
    }
}
