package dev.idgen.fleet;

import dev.idgen.GeneratorStatus.State;
import dev.idgen.testing.Conditions;
import java.util.function.Predicate;

/** A handle to a generator that a {@link LoadDriver} calls in a {@link Node}. {@code filePrefix} identifies it. */
record RemoteGenerator(Node node, String filePrefix) {
    record Status(State state, int worker, long issued, long reserveLeft) {}

    Status getStatus() {
        String[] fields = node.sendCommand("status", filePrefix).split(" ");
        return new Status(
                State.valueOf(fields[0]),
                Integer.parseInt(fields[1]),
                Long.parseLong(fields[2]),
                Long.parseLong(fields[3]));
    }

    /** Polls the status, and returns the first one that satisfies {@code condition}. */
    Status waitForStatus(Predicate<Status> condition) {
        Status[] last = new Status[1];
        Conditions.waitUntil(() -> {
            Thread.sleep(20);
            last[0] = getStatus();
            return condition.test(last[0]);
        });
        return last[0];
    }

    Status waitForStatus(State state) {
        return waitForStatus(status -> status.state() == state);
    }

    void setUnthrottled(boolean unthrottled) {
        node.sendCommand("set-unthrottled", filePrefix, Boolean.toString(unthrottled));
    }

    /** Waits for an active lease, issues at least {@code idCount} ids unthrottled, and returns to the steady rate. */
    void runBurst(long idCount) {
        long targetCount = waitForStatus(State.ACTIVE).issued() + idCount;
        setUnthrottled(true);
        waitForStatus(status -> status.issued() >= targetCount);
        setUnthrottled(false);
    }

    void stop() {
        node.sendCommand("stop", filePrefix);
    }
}
