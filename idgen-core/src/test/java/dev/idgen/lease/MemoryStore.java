package dev.idgen.lease;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/** An in-memory store that satisfies the contract. */
public class MemoryStore implements LeaseStore {
    private final Map<String, LeaseRecord> records = new TreeMap<>();

    @Override
    public synchronized List<LeaseRecord> readAll(String namespace) {
        return records.values().stream()
                .filter(record -> record.namespace().equals(namespace))
                .toList();
    }

    @Override
    public synchronized LeaseRecord read(String namespace, int worker) {
        return records.get(namespace + "/" + worker);
    }

    @Override
    public synchronized boolean compareAndSet(String expectedToken, LeaseRecord record) {
        String key = record.namespace() + "/" + record.worker();
        LeaseRecord current = records.get(key);
        if (!Objects.equals(expectedToken, current == null ? null : current.token())) {
            return false;
        }
        records.put(key, record);
        return true;
    }

    @Override
    public synchronized List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return records.values().stream()
                .filter(record ->
                        record.worker() == worker && !record.namespace().equals(namespace))
                .toList();
    }

    @Override
    public boolean isInProcess() {
        return true;
    }

    public synchronized Map<String, LeaseRecord> createBackup() {
        return Map.copyOf(records);
    }

    public synchronized void restoreBackup(Map<String, LeaseRecord> backup) {
        records.clear();
        records.putAll(backup);
    }

    public synchronized void clear() {
        records.clear();
    }
}
