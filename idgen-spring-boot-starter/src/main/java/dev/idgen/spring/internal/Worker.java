package dev.idgen.spring.internal;

import dev.idgen.IdLayout;

/** A worker id, split into its datacenter and machine fields. */
public record Worker(int datacenter, int machine) {
    public static Worker of(int workerId, IdLayout layout) {
        int machineCount = 1 << layout.machineBits();
        return new Worker(workerId / machineCount, workerId % machineCount);
    }
}
