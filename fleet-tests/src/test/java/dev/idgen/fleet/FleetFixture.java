package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * One store and two JVMs, on which scenarios run sequentially. Each scenario uses its own datacenter with only two
 * workers, so that a successor must acquire the worker of the previous holder.
 */
final class FleetFixture implements AutoCloseable {
    /**
     * The lease duration and load of a run.
     *
     * @param idsPerSecond the rate outside bursts, low enough that no fault exhausts the reserve
     */
    record Profile(Duration lease, int idsPerSecond, long burstSize) {
        static final Profile SHORT = new Profile(Duration.ofSeconds(4), 20_000, 300_000);
        static final Profile LONG = new Profile(Duration.ofSeconds(10), 100_000, 9_000_000);
    }

    /** Thrown when the generator in a node fails to acquire a worker. */
    static final class StartRejectedException extends RuntimeException {
        private static final long serialVersionUID = 1;

        StartRejectedException(String message) {
            super(message);
        }
    }

    final StoreBackend backend;
    final Profile profile;

    private final Path directory;
    private final Node[] nodes = new Node[2];
    private final List<RemoteGenerator> runningGenerators = new CopyOnWriteArrayList<>();
    private final AtomicInteger nameCounter = new AtomicInteger();
    private int datacenter;

    /** The nodes' logs are kept in {@code directory}. */
    FleetFixture(StoreBackend backend, Profile profile, Path directory) {
        this.backend = backend;
        this.profile = profile;
        this.directory = directory.toAbsolutePath();
        Programs.run("rm", "-rf", this.directory.toString());
    }

    IdLogSummary runScenario(Fault.Scenario scenario) throws Exception {
        datacenter++;
        Files.createDirectories(getIdLogDirectory());
        try {
            prepareNodes();
            scenario.run(this, nodes[0], nodes[1]);
            runningGenerators.stream()
                    .filter(generator -> generator.node().isAlive())
                    .forEach(RemoteGenerator::stop);
            return IdLogSummary.read(getIdLogDirectory());
        } catch (Exception | AssertionError e) {
            closeNodes(); // They may still be paused or partitioned.
            throw e;
        } finally {
            runningGenerators.clear();
            Programs.run("rm", "-rf", getIdLogDirectory().toString());
        }
    }

    /**
     * Starts missing nodes and warms each up with one generator, so that class loading does not delay a scenario's
     * starts.
     */
    private void prepareNodes() throws IOException {
        for (int i = 0; i < nodes.length; i++) {
            if (nodes[i] == null || !nodes[i].isAlive()) {
                nodes[i] = new Node(backend, directory.resolve("node-" + nameCounter.incrementAndGet() + ".log"));
                stopGenerator(startGenerator(nodes[i], "idgen.datacenter.id=0"));
            }
            nodes[i].setClockOffset(0);
        }
    }

    private Path getIdLogDirectory() {
        return directory.resolve("ids");
    }

    /** Starts a generator on either free worker, unless {@code settings} specify one. */
    RemoteGenerator startGenerator(Node node, String... settings) {
        String filePrefix = getIdLogDirectory()
                .resolve("generator-" + nameCounter.incrementAndGet())
                .toString();
        List<String> command = new ArrayList<>(List.of(
                "start",
                filePrefix,
                Integer.toString(profile.idsPerSecond),
                "idgen.layout.datacenter-bits=9",
                "idgen.layout.machine-bits=1",
                "idgen.datacenter.id=" + datacenter,
                "idgen.lease.store=" + backend.name,
                "idgen.lease.namespace=faults",
                "idgen.lease.duration=" + profile.lease));
        command.addAll(backend.buildSettings(node.proxy.getPort()));
        command.addAll(List.of(settings));
        String response = node.sendCommand(command.toArray(String[]::new));
        if (!response.equals("ok")) {
            throw new StartRejectedException(response);
        }
        RemoteGenerator generator = new RemoteGenerator(node, filePrefix);
        runningGenerators.add(generator);
        assertThat(generator.waitForStatus(status -> status.issued() > 0).worker())
                .isNotNegative();
        return generator;
    }

    /** Starts a generator that is fixed to {@code worker}. */
    RemoteGenerator startFixedWorker(Node node, int worker) {
        return startGenerator(node, "idgen.worker.id=" + worker % 2);
    }

    void runBurst(RemoteGenerator generator) {
        generator.runBurst(profile.burstSize);
    }

    void stopGenerator(RemoteGenerator generator) {
        runningGenerators.remove(generator);
        generator.stop();
    }

    /** Sleeps long enough for an in-flight renewal to reach the store. */
    void sleepOneRenewalInterval() throws InterruptedException {
        Thread.sleep(profile.lease.toMillis() / 10);
    }

    private void closeNodes() throws IOException {
        for (Node node : nodes) {
            if (node != null) {
                node.close();
            }
        }
    }

    @Override
    public void close() throws IOException {
        closeNodes();
    }
}
