package dev.idgen.internal.worker;

import dev.idgen.IdLayout;
import dev.idgen.NoIdAvailableException;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.allocation.Issuer;
import dev.idgen.internal.allocation.RangeBounds;
import dev.idgen.internal.allocation.RangeSource;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.internal.util.Loggers;
import java.lang.System.Logger.Level;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The range source for fixed workers without a store. It can prevent duplicate ids only within this JVM. */
public final class UnleasedWorker implements RangeSource {
    private static final System.Logger LOG = Loggers.GENERATOR;

    private record WorkerKey(IdLayout layout, int worker) {}

    // Both are guarded by WORKERS_IN_USE, as are the mutable instance fields.
    private static final Set<WorkerKey> WORKERS_IN_USE = new HashSet<>();
    private static final Map<WorkerKey, Long> LAST_TICK_BY_WORKER = new HashMap<>();

    private final Issuer issuer;
    private final IdClock clock;
    private final long maxTick;
    private final List<WorkerKey> keys;
    private boolean registered;
    private boolean closed;

    public UnleasedWorker(Issuer issuer, IdClock clock, LeaseConfig config) {
        this.issuer = issuer;
        this.clock = clock;
        this.maxTick = config.layoutMath().getMaxTick();
        this.keys = IntStream.range(0, config.workerCount())
                .mapToObj(index -> new WorkerKey(config.layout(), config.firstCandidate() + index))
                .toList();
    }

    @Override
    public void acquire() {
        synchronized (WORKERS_IN_USE) {
            if (closed) {
                throw DaemonThreads.newClosedException();
            }
            if (!issuer.getRange().isSealed()) {
                return;
            }
            clock.requireInLayout(clock.readAndRecordTick());
            if (!registered) {
                registerWorkers();
            }
            long floor = keys.stream()
                    .mapToLong(key -> LAST_TICK_BY_WORKER.getOrDefault(key, -1L))
                    .max()
                    .orElseThrow();
            issuer.openRange(keys.stream().map(WorkerKey::worker).toList(), floor, RangeBounds.of(maxTick, maxTick));
        }
    }

    private void registerWorkers() {
        for (WorkerKey key : keys) {
            if (WORKERS_IN_USE.contains(key)) {
                throw new NoIdAvailableException(
                        "Worker " + key.worker() + " is in use by another open generator in this JVM.",
                        "Share that generator, close it first, or give each generator its own worker.");
            }
        }
        WORKERS_IN_USE.addAll(keys);
        registered = true;
        WorkerKey firstKey = keys.getFirst();
        if (!LAST_TICK_BY_WORKER.containsKey(firstKey)) {
            LOG.log(
                    Level.WARNING,
                    "Worker " + firstKey.worker()
                            + " has no lease store: its ids are unique only while no other process uses"
                            + " this worker and the clock does not step back across a restart.");
        }
    }

    @Override
    public void requestRenewal() {
        // The limit is already the layout's last tick.
    }

    @Override
    public @Nullable RuntimeException getLastFailure() {
        return null;
    }

    @Override
    public void suspend() {
        issuer.getRange().seal();
    }

    @Override
    public void close() {
        synchronized (WORKERS_IN_USE) {
            closed = true;
            if (registered) {
                registered = false;
                long lastTick = issuer.getRange().seal();
                keys.forEach(key -> LAST_TICK_BY_WORKER.put(key, lastTick));
                keys.forEach(WORKERS_IN_USE::remove);
            }
        }
    }
}
