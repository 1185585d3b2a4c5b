package dev.idgen.migrate.internal.control;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateEntry.OnlineControl;
import dev.idgen.migrate.internal.database.StateEntry.OnlineStatus;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The entries of the state table through which a run and its operators communicate. */
final class ControlStore {
    /** The names are stored. Flags are 0 or 1. */
    enum Control {
        PAUSED,
        POSTPONE_SWAP,
        KEEP_OLD_TABLES,
        BATCH_TIME_MILLIS,
        MAX_LAG_MILLIS,
        MAX_LOAD
    }

    /** The values that operators have set. Each is a row of its own, so that concurrent changes are not lost. */
    record Controls(Map<String, Long> values) {
        long getValue(Control control, long defaultValue) {
            return values.getOrDefault(control.name(), defaultValue);
        }

        boolean isSet(Control flag) {
            return getValue(flag, 0) != 0;
        }
    }

    private final Session session;
    private final MigrationStateStore stateStore;

    ControlStore(Session session, MigrationStateStore stateStore) {
        this.session = session;
        this.stateStore = stateStore;
    }

    Controls readControls() {
        Map<String, Long> values = new HashMap<>();
        stateStore
                .readExistingEntries(session, OnlineControl.class)
                .values()
                .forEach(entry -> values.put(entry.name(), entry.value()));
        return new Controls(values);
    }

    void writeControl(Control control, long value) {
        session.execute(stateStore.buildUpsert(new OnlineControl(control.name(), value)));
    }

    Optional<OnlineStatus> readStatus() {
        return stateStore.readExistingEntries(session, OnlineStatus.class).values().stream()
                .findFirst();
    }

    void writeStatus(OnlineStatus status) {
        session.execute(stateStore.buildUpsert(status));
    }

    /** Returns the number of deleted entries. */
    long deleteAll() {
        return session.execute(stateStore.buildDeleteAll(List.of(OnlineControl.class, OnlineStatus.class)));
    }
}
