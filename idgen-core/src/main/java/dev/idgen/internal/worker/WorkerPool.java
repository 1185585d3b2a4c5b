package dev.idgen.internal.worker;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * The consecutive workers that are available to a generator: those of the whole layout or of one datacenter.
 *
 * @param name the pool's name in error messages
 */
public record WorkerPool(String name, int firstWorker, int size) {
    public static WorkerPool of(IdLayout layout, @Nullable Integer datacenter) {
        if (datacenter == null) {
            return new WorkerPool("the layout", 0, layout.workers());
        }
        int datacenterCount = 1 << layout.datacenterBits();
        if (datacenter < 0 || datacenter >= datacenterCount) {
            throw new InvalidConfigurationException(
                    "Datacenter " + datacenter + " is out of range: the layout has datacenters 0 to "
                            + (datacenterCount - 1) + ".",
                    "Change IDGEN_DATACENTER_ID, or unset it to lease from all workers.");
        }
        return new WorkerPool(
                "datacenter " + datacenter, datacenter << layout.machineBits(), 1 << layout.machineBits());
    }

    boolean contains(int worker) {
        return worker >= firstWorker && worker < firstWorker + size;
    }

    /** Divides the pool into groups of {@code workerCount} workers, and returns the first of group {@code workerId}. */
    int getFirstFixedWorker(int workerId, int workerCount) {
        String remedy = "Change IDGEN_WORKER_ID, or unset it to lease a free one.";
        requireInRange(workerId, "", remedy);
        requireInRange(
                (workerId + 1L) * workerCount - 1,
                " (the last of the " + workerCount + " workers for worker id " + workerId + ")",
                remedy);
        return firstWorker + workerId * workerCount;
    }

    /** Checks an index into the pool. The error message shows {@code origin} directly after the index. */
    public void requireInRange(long index, String origin, String remedy) {
        if (index < 0 || index >= size) {
            throw new InvalidConfigurationException(
                    "Worker " + index + origin + " is out of range: " + name + " has workers 0 to " + (size - 1) + ".",
                    remedy);
        }
    }
}
