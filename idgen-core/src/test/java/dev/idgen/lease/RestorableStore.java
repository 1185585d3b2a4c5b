package dev.idgen.lease;

import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/** An in-memory store that behaves like a database server: it reports its time and its incarnation. */
public class RestorableStore extends MemoryStore {
    private final LongSupplier clock;
    private int timeline = 1;
    private boolean truncated;

    public RestorableStore(LongSupplier clock) {
        this.clock = clock;
    }

    /** Replaces the records and changes the incarnation, as the promotion of a lagging standby does. */
    public synchronized void failOverTo(Map<String, LeaseRecord> backup) {
        restoreBackup(backup);
        timeline++;
    }

    public synchronized void truncate() {
        failOverTo(Map.of());
        truncated = true;
    }

    @Override
    public synchronized Map<String, String> readIncarnation() {
        return Map.of("timeline", Integer.toString(timeline));
    }

    @Override
    public synchronized boolean wasEmptied() {
        return truncated;
    }

    @Override
    public OptionalLong currentTimeMillis() {
        return OptionalLong.of(clock.getAsLong());
    }

    @Override
    public boolean isInProcess() {
        return false;
    }
}
