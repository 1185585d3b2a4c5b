package dev.idgen.fleet;

import static dev.idgen.GeneratorStatus.State.ACTIVE;
import static dev.idgen.GeneratorStatus.State.DOWN;
import static dev.idgen.GeneratorStatus.State.ON_RESERVE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.testing.Threads;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * A fault to inject into a fleet. Its scenario asserts that the fault took effect and that the fleet recovered without
 * a restart. The issued ids are checked afterwards, through an {@link IdLogSummary}.
 *
 * @param exhaustsReserve whether the scenario exhausts the reserve, so that failed calls are expected
 */
record Fault(String name, boolean exhaustsReserve, Scenario scenario) {
    interface Scenario {
        void run(FleetFixture fleet, Node first, Node second) throws Exception;
    }

    static List<Fault> listAll() {
        List<Fault> faults = new ArrayList<>();
        faults.add(new Fault("two processes, one fixed worker", false, Fault::startDuplicateFixedWorkers));
        faults.add(new Fault("SIGSTOP for longer than the lease", false, Fault::pauseHolder));
        faults.add(new Fault("partition for longer than the lease", false, Fault::partitionHolder));
        faults.add(new Fault("partition until the reserve is exhausted", true, Fault::exhaustReserve));
        for (int seconds : new int[] {2, -2, 60, -60, 3600, -3600}) {
            faults.add(new Fault(
                    "clock steps %+d s".formatted(seconds),
                    false,
                    (fleet, node, _) -> stepClock(fleet, node, seconds)));
        }
        faults.add(new Fault("store killed and restarted", false, Fault::restartStore));
        faults.add(new Fault("kill -9, successor 5 s behind", false, Fault::killHolder));
        // These come last, because they leave a fence that puts every later lease five minutes ahead of the clock.
        faults.add(new Fault("store erased, competitor starts immediately", false, Fault::eraseStore));
        faults.add(new Fault("store erased after a takeover", false, Fault::eraseStoreAfterTakeover));
        return faults;
    }

    private static void startDuplicateFixedWorkers(FleetFixture fleet, Node first, Node second) throws Exception {
        List<RemoteGenerator> started = Threads.runConcurrently(2, i -> {
                    try {
                        return fleet.startFixedWorker(i == 0 ? first : second, 0);
                    } catch (FleetFixture.StartRejectedException rejection) {
                        assertThat(rejection).hasMessageContaining("is alive");
                        return null;
                    }
                })
                .stream()
                .filter(Objects::nonNull)
                .toList();
        assertThat(started).hasSize(1);
        fleet.runBurst(started.getFirst());
    }

    private static void pauseHolder(FleetFixture fleet, Node first, Node second) throws Exception {
        runTakeover(fleet, first, second, first::pause, first::resume);
    }

    private static void partitionHolder(FleetFixture fleet, Node first, Node second) throws Exception {
        runTakeover(fleet, first, second, first.proxy::block, first.proxy::unblock);
    }

    /** A successor takes over the worker, and is issuing ids unthrottled when the previous holder recovers. */
    private static void runTakeover(
            FleetFixture fleet, Node first, Node second, Runnable injectFault, Runnable clearFault) throws Exception {
        RemoteGenerator holder = fleet.startGenerator(first);
        RemoteGenerator otherWorkerHolder = fleet.startGenerator(second);
        int worker = holder.getStatus().worker();
        injectFault.run();
        fleet.sleepOneRenewalInterval();
        RemoteGenerator successor = fleet.startGenerator(second);
        assertThat(successor.getStatus().worker()).isEqualTo(worker);
        fleet.stopGenerator(otherWorkerHolder);
        successor.setUnthrottled(true);
        clearFault.run();
        holder.waitForStatus(status -> status.state() == ACTIVE && status.worker() != worker);
        fleet.runBurst(successor);
        fleet.runBurst(holder);
    }

    private static void exhaustReserve(FleetFixture fleet, Node node, Node unused) {
        RemoteGenerator holder = fleet.startGenerator(node);
        long initialReserve = holder.getStatus().reserveLeft();
        node.proxy.block();
        RemoteGenerator.Status before = holder.waitForStatus(ON_RESERVE);
        holder.setUnthrottled(true);
        RemoteGenerator.Status exhausted = holder.waitForStatus(DOWN);
        assertThat(initialReserve).isEqualTo(fleet.profile.lease().toMillis() / 5 * 4096);
        assertThat(exhausted.issued() - before.issued())
                .isGreaterThan(initialReserve * 9 / 10)
                .isGreaterThanOrEqualTo(before.reserveLeft() - 2 * LoadDriver.BATCH_SIZE);
        node.proxy.unblock();
        fleet.runBurst(holder);
        assertThat(holder.getStatus().worker()).isEqualTo(before.worker());
    }

    /** Steps the clock by {@code seconds}, replaces the generator on the same worker, and corrects the clock. */
    private static void stepClock(FleetFixture fleet, Node node, int seconds) throws Exception {
        RemoteGenerator holder = fleet.startFixedWorker(node, 0);
        holder.runBurst(fleet.profile.burstSize() / 2);
        node.setClockOffset(seconds);
        holder.runBurst(fleet.profile.burstSize() / 2);
        fleet.stopGenerator(holder);
        RemoteGenerator successor = fleet.startFixedWorker(node, 0);
        successor.runBurst(fleet.profile.burstSize() / 2);
        node.setClockOffset(0);
        successor.runBurst(fleet.profile.burstSize() / 2);
    }

    /**
     * The holder is partitioned and cannot rewrite its record, so only the store's persisted state restricts the
     * competitor.
     */
    private static void restartStore(FleetFixture fleet, Node first, Node second) throws Exception {
        fleet.backend.saveSnapshot();
        RemoteGenerator holder = fleet.startGenerator(first);
        int worker = holder.getStatus().worker();
        first.proxy.block();
        fleet.backend.server.kill();
        fleet.backend.server.start();
        RemoteGenerator competitor = fleet.startFixedWorker(second, worker);
        fleet.runBurst(competitor);
        first.proxy.unblock();
        fleet.runBurst(holder);
        assertThat(holder.getStatus().worker()).isNotEqualTo(worker);
    }

    private static void eraseStore(FleetFixture fleet, Node first, Node second) throws Exception {
        RemoteGenerator holder = fleet.startFixedWorker(first, 0);
        holder.setUnthrottled(true);
        fleet.backend.deleteAllRecords();
        assertThatThrownBy(() -> fleet.startFixedWorker(second, 0)).hasMessageContaining("is alive");
        fleet.runBurst(holder);
    }

    /** The previous holder is the first to find the store empty, and has never read the record of its successor. */
    private static void eraseStoreAfterTakeover(FleetFixture fleet, Node first, Node second) throws Exception {
        RemoteGenerator expiredHolder = fleet.startGenerator(first);
        int worker = expiredHolder.getStatus().worker();
        first.pause();
        fleet.sleepOneRenewalInterval();
        fleet.runBurst(fleet.startFixedWorker(second, worker));
        second.proxy.block();
        fleet.backend.deleteAllRecords();
        first.resume();
        fleet.runBurst(expiredHolder);
        second.proxy.unblock();
    }

    private static void killHolder(FleetFixture fleet, Node first, Node second) throws Exception {
        second.setClockOffset(-5);
        RemoteGenerator holder = fleet.startFixedWorker(first, 0);
        fleet.runBurst(holder);
        holder.setUnthrottled(true);
        first.kill();
        fleet.sleepOneRenewalInterval();
        fleet.runBurst(fleet.startFixedWorker(second, 0));
    }
}
