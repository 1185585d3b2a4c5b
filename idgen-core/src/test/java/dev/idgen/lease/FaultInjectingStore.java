package dev.idgen.lease;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Delegates to a store, and fails every call while a test has disconnected it. */
public class FaultInjectingStore implements LeaseStore {
    private final LeaseStore store;
    private volatile boolean disconnected;

    public FaultInjectingStore(LeaseStore store) {
        this.store = store;
    }

    public void disconnect() {
        disconnected = true;
    }

    public void reconnect() {
        disconnected = false;
    }

    private LeaseStore getConnectedStore() {
        if (disconnected) {
            throw new IllegalStateException("The store is disconnected");
        }
        return store;
    }

    @Override
    public List<LeaseRecord> readAll(String namespace) {
        return getConnectedStore().readAll(namespace);
    }

    @Override
    public LeaseRecord read(String namespace, int worker) {
        return getConnectedStore().read(namespace, worker);
    }

    @Override
    public boolean compareAndSet(String expectedToken, LeaseRecord record) {
        return getConnectedStore().compareAndSet(expectedToken, record);
    }

    @Override
    public OptionalLong currentTimeMillis() {
        return getConnectedStore().currentTimeMillis();
    }

    @Override
    public Map<String, String> readIncarnation() {
        return getConnectedStore().readIncarnation();
    }

    @Override
    public boolean wasEmptied() {
        return getConnectedStore().wasEmptied();
    }

    @Override
    public List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return getConnectedStore().readOtherNamespaces(namespace, worker);
    }

    @Override
    public long timeStepMillis() {
        return store.timeStepMillis();
    }

    @Override
    public boolean isInProcess() {
        return store.isInProcess();
    }

    @Override
    public boolean canForget() {
        return store.canForget();
    }
}
