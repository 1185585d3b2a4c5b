package dev.idgen.config;

import static dev.idgen.internal.util.Settings.WORKER_CONFIG_MAP;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.SettingType;
import dev.idgen.internal.worker.WorkerPool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Reads a mounted Kubernetes ConfigMap, in which each file is named after a pod and contains that pod's worker. */
final class WorkerConfigMap {
    private static final int MAX_ENTRY_BYTES = 1024;

    private WorkerConfigMap() {}

    /** Validates every entry, so that a duplicate worker fails the first pod that starts, whichever pod that is. */
    static int findWorker(String directory, String podName, WorkerPool pool) {
        Map<Integer, String> podNamesByWorker = new HashMap<>();
        Integer result = null;
        for (Path entry : listEntries(directory)) {
            String entryName = entry.getFileName().toString();
            int worker = readWorker(entry);
            pool.requireInRange(worker, " (ConfigMap entry " + entry + ")", "Change that entry.");
            String otherName = podNamesByWorker.put(worker, entryName);
            if (otherName != null) {
                throw new InvalidConfigurationException(
                        "The ConfigMap in " + directory + " assigns worker " + worker + " to both " + otherName
                                + " and " + entryName + ".",
                        "Assign a different worker to each pod.");
            }
            if (entryName.equalsIgnoreCase(podName)) {
                result = worker;
            }
        }
        if (result == null) {
            throw new InvalidConfigurationException(
                    "The ConfigMap in " + directory + " has no entry for pod " + podName + " among its "
                            + podNamesByWorker.size() + " entries.",
                    "Add the key " + podName + " with a worker that no other pod has.");
        }
        return result;
    }

    private static List<Path> listEntries(String directory) {
        // The kubelet keeps its own links and directories next to the entries, under names that start with a dot.
        try (Stream<Path> entries = Files.list(Path.of(directory))) {
            return entries.filter(entry -> !entry.getFileName().toString().startsWith("."))
                    .sorted()
                    .toList();
        } catch (IOException | InvalidPathException e) {
            throw new InvalidConfigurationException(
                    WORKER_CONFIG_MAP + " is '" + directory + "', which is not a readable directory (" + e + ").",
                    "Set it to the mountPath of the ConfigMap's volume.",
                    e);
        }
    }

    private static int readWorker(Path entry) {
        String subject = "The ConfigMap entry " + entry;
        String remedy = "Each entry must contain one worker number, as UTF-8 text.";
        try {
            if (Files.size(entry) > MAX_ENTRY_BYTES) {
                throw new InvalidConfigurationException(
                        subject + " is larger than " + MAX_ENTRY_BYTES + " bytes.", remedy);
            }
            String value = Files.readString(entry).replace("\uFEFF", "").strip();
            return SettingType.parseInteger(value)
                    .orElseThrow(() -> new InvalidConfigurationException(subject + " is '" + value + "'.", remedy));
        } catch (IOException e) {
            throw new InvalidConfigurationException(subject + " cannot be read (" + e + ").", remedy, e);
        }
    }
}
