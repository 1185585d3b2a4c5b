package dev.idgen.config;

import static dev.idgen.internal.util.Settings.WORKER_CONFIG_MAP;
import static dev.idgen.internal.util.Settings.WORKER_ID;
import static dev.idgen.internal.util.Settings.WORKER_OFFSET;
import static dev.idgen.internal.util.Settings.WORKER_POD_NAME;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.Setting;
import dev.idgen.internal.util.SettingReader;
import dev.idgen.internal.worker.WorkerPool;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Resolves the worker that the {@code idgen.worker.*} settings specify. It never uses the host name. */
final class FixedWorker {
    private static final Pattern STATEFUL_SET_POD = Pattern.compile(".+-(0|[1-9][0-9]{0,8})");
    private static final Pattern NAME_ENDING_IN_IP_ADDRESS = Pattern.compile(".*(-[0-9]{1,3}){4}");

    private FixedWorker() {}

    /** Returns the worker's index in the pool, or null if the generator may lease any free worker. */
    static @Nullable Integer resolve(SettingReader settings, WorkerPool pool) {
        Integer workerId = settings.find(WORKER_ID).orElse(null);
        String podName = settings.find(WORKER_POD_NAME).orElse(null);
        Integer offset = settings.find(WORKER_OFFSET).orElse(null);
        String configMapDirectory = settings.find(WORKER_CONFIG_MAP).orElse(null);
        if (configMapDirectory != null) {
            if (workerId != null || offset != null) {
                throw conflictingSettings(WORKER_CONFIG_MAP, workerId != null ? WORKER_ID : WORKER_OFFSET);
            }
            if (podName == null) {
                throw new InvalidConfigurationException(
                        WORKER_CONFIG_MAP + " is set, but " + WORKER_POD_NAME + " is not.",
                        "Set IDGEN_WORKER_PODNAME from the downward API's metadata.name.");
            }
            return WorkerConfigMap.findWorker(configMapDirectory, podName, pool);
        }
        if (workerId != null && podName != null) {
            throw conflictingSettings(WORKER_ID, WORKER_POD_NAME);
        }
        int worker;
        String origin;
        if (workerId != null) {
            worker = workerId;
            origin = "IDGEN_WORKER_ID";
        } else if (podName != null) {
            worker = parseOrdinal(podName);
            origin = "the ordinal of pod " + podName;
        } else if (offset != null) {
            throw new InvalidConfigurationException(
                    WORKER_OFFSET + " is " + offset + ", but there is no fixed worker to add it to.",
                    "Set " + WORKER_ID + " or " + WORKER_POD_NAME + " too, or remove the offset.");
        } else {
            return null;
        }
        pool.requireInRange(worker, " (" + origin + ")", "Change it, or unset it to lease a free worker.");
        if (offset != null) {
            worker += offset;
            pool.requireInRange(
                    worker, " (" + origin + " plus " + WORKER_OFFSET + " " + offset + ")", "Change the offset.");
        }
        return worker;
    }

    private static int parseOrdinal(String podName) {
        Matcher parts = STATEFUL_SET_POD.matcher(podName);
        if (!parts.matches() || NAME_ENDING_IN_IP_ADDRESS.matcher(podName).matches()) {
            throw new InvalidConfigurationException(
                    WORKER_POD_NAME + " is '" + podName
                            + "', which is not the name of a StatefulSet's pod, such as shop-2.",
                    "Set it from the downward API's metadata.name, or set " + WORKER_ID + " to the pod index. In a"
                            + " Deployment, unset it to lease a free worker.");
        }
        return Integer.parseInt(parts.group(1));
    }

    private static InvalidConfigurationException conflictingSettings(Setting<?> first, Setting<?> second) {
        return new InvalidConfigurationException(
                "Both " + first + " and " + second + " are set, and each determines the worker.",
                "Remove one of them.");
    }
}
