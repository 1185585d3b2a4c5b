package dev.idgen.internal.worker;

import dev.idgen.StoreFailureException;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import org.jspecify.annotations.Nullable;

/** Tells whether a fence explains an id that is ahead of the clock. It is thread-safe, and never writes. */
public final class FenceMonitor {
    private final LeaseStore store;
    private final String namespace;
    private final IdClock clock;
    private volatile @Nullable LeaseRecord cachedHeader;

    public FenceMonitor(LeaseStore store, String namespace, IdClock clock) {
        this.store = store;
        this.namespace = namespace;
        this.clock = clock;
    }

    /** Reads the header unless the cached one explains {@code leadMillis}. Returns false if the store fails. */
    public boolean explainsLead(long leadMillis) {
        if (explainsLead(cachedHeader, leadMillis)) {
            return true;
        }
        try {
            LeaseRecord header = store.read(namespace, LeaseRecord.HEADER);
            cachedHeader = header;
            return explainsLead(header, leadMillis);
        } catch (StoreFailureException _) {
            return false;
        }
    }

    private boolean explainsLead(@Nullable LeaseRecord header, long leadMillis) {
        return header != null && leadMillis <= NamespaceHeader.getFenceLeadMillis(header, clock.readUnixMillis());
    }
}
