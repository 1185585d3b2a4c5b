package dev.idgen.internal.worker;

import dev.idgen.StoreFailureException;
import dev.idgen.internal.allocation.IdClock;
import dev.idgen.internal.util.Platform;
import dev.idgen.lease.LeaseRecord;
import dev.idgen.lease.LeaseStore;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Reads and writes the records of one namespace. All times are Unix milliseconds. The simulation subclasses it. */
class LeaseRepository {
    /** The owner of a released record and of a new header. This is a stored value. */
    static final String NO_OWNER = "";

    private final LeaseStore store;
    private final LeaseConfig config;
    private final IdClock clock;
    private final Platform platform;

    /** Identifies this process to operators. The lookup can be slow, so it runs once, at the first write. */
    private static final class LocalHost {
        private static final int MAX_HOST_NAME_LENGTH = 200;

        static final LocalHost INSTANCE = new LocalHost();
        String host = "unknown host";
        String address = "unknown address";

        LocalHost() {
            try {
                InetAddress local = InetAddress.getLocalHost();
                host = local.getHostName();
                address = local.getHostAddress();
            } catch (UnknownHostException _) {
                // The protocol does not depend on either value.
            }
            host = host.substring(0, Math.min(host.length(), MAX_HOST_NAME_LENGTH)) + " pid "
                    + ProcessHandle.current().pid();
        }
    }

    LeaseRepository(LeaseStore store, LeaseConfig config, IdClock clock, Platform platform) {
        this.store = store;
        this.config = config;
        this.clock = clock;
        this.platform = platform;
    }

    ClockSample sampleClocks() {
        clock.readAndRecordTick(); // Detects a regression even while no ids are requested.
        long startNanos = platform.nanoTime();
        long localBefore = clock.readUnixMillis();
        OptionalLong reported = store.currentTimeMillis();
        long localAfter = clock.readUnixMillis();
        // The store's time is within timeStepMillis after the reported value. Use the time that minimizes the drift.
        long earliest = reported.orElse(localBefore);
        long storeMillis = Math.max(earliest, Math.min(localBefore, earliest + store.timeStepMillis() - 1));
        // The store read its clock between localBefore and localAfter, so only a time outside them proves drift.
        long driftMillis = 0;
        if (storeMillis < localBefore) {
            driftMillis = localBefore - storeMillis;
        } else if (reported.isPresent()) {
            driftMillis = Math.min(0, localAfter - storeMillis);
        }
        // Only localBefore was checked against the store's time: the clock may have jumped ahead before localAfter.
        return new ClockSample(
                localBefore,
                storeMillis,
                driftMillis,
                reported.isPresent() && store.canForget(),
                reported.isPresent(),
                startNanos);
    }

    /**
     * The ceiling to write: one lease above the later of the local time and {@code idMillis}. It is capped on a store
     * that can lose data, because the next holder then starts one lease above the store's time.
     */
    long computeCeiling(long idMillis, ClockSample now) {
        long start = Math.max(now.localMillis(), idMillis);
        return (now.ceilingCapped() ? Math.min(start, now.storeMillis()) : start) + config.leaseMillis();
    }

    boolean canForget() {
        return store.canForget();
    }

    /** Whether another generator may have acquired this worker. It includes the time that has passed since {@code sample}. */
    boolean hasLeaseElapsed(LeaseRecord record, ClockSample sample) {
        long sampleAgeMillis = TimeUnit.NANOSECONDS.toMillis(platform.nanoTime() - sample.startNanos());
        return sample.storeMillis() + sampleAgeMillis - record.heartbeatAt() >= config.leaseMillis();
    }

    @Nullable
    LeaseRecord readRecord(int worker) {
        return store.read(config.namespace(), worker);
    }

    /** Reads the records of all workers, by worker. */
    Map<Integer, LeaseRecord> readAllRecords() {
        Map<Integer, LeaseRecord> records = new HashMap<>();
        store.readAll(config.namespace()).forEach(record -> records.put(record.worker(), record));
        records.remove(LeaseRecord.HEADER);
        return records;
    }

    /** Returns no records if the store fails, because access may be restricted to this generator's namespace. */
    List<LeaseRecord> readOtherNamespaces(int worker) {
        try {
            return store.readOtherNamespaces(config.namespace(), worker);
        } catch (StoreFailureException _) {
            return List.of();
        }
    }

    LeaseRecord newRecord(
            int worker, String owner, boolean fixed, long floor, long ceiling, long acquiredAt, ClockSample now) {
        return new LeaseRecord(
                config.namespace(),
                worker,
                platform.newToken(),
                owner,
                floor,
                ceiling,
                fixed,
                config.layout().toString(),
                LocalHost.INSTANCE.host,
                LocalHost.INSTANCE.address,
                acquiredAt,
                now.storeMillis());
    }

    LeaseRecord newHeaderRecord(String owner, long ceiling, String address, long createdAt, long writtenAt) {
        return new LeaseRecord(
                config.namespace(),
                LeaseRecord.HEADER,
                platform.newToken(),
                owner,
                0,
                ceiling,
                config.fixed(),
                config.layout().toString(),
                LocalHost.INSTANCE.host,
                address,
                createdAt,
                writtenAt);
    }

    static LeaseRecord copyRecord(LeaseRecord original, String token, String owner, long ceiling, long heartbeatAt) {
        return new LeaseRecord(
                original.namespace(),
                original.worker(),
                token,
                owner,
                original.floor(),
                ceiling,
                original.fixed(),
                original.layout(),
                original.host(),
                original.address(),
                original.acquiredAt(),
                heartbeatAt);
    }

    /**
     * Writes a record with compare-and-set. A write that fails or throws may still have been applied, so the record is
     * then read back. The write's exception is rethrown unless the stored record has changed.
     *
     * @return the record that the store now has, or null if it has none
     */
    @Nullable
    LeaseRecord writeRecord(@Nullable String expectedToken, LeaseRecord record) {
        RuntimeException writeFailure = null;
        try {
            if (store.compareAndSet(expectedToken, record)) {
                return record;
            }
        } catch (RuntimeException e) {
            writeFailure = e;
        }
        LeaseRecord stored;
        try {
            stored = readRecord(record.worker());
        } catch (RuntimeException readFailure) {
            throw Objects.requireNonNullElse(writeFailure, readFailure);
        }
        if (writeFailure != null && hasToken(stored, expectedToken)) {
            throw writeFailure;
        }
        return stored;
    }

    /** A null {@code token} matches a missing record. */
    static boolean hasToken(@Nullable LeaseRecord record, @Nullable String token) {
        return Objects.equals(token, record == null ? null : record.token());
    }

    StoreFailureException newRejectedException(int count, String writes) {
        return new StoreFailureException(
                "The lease store rejected " + count + " consecutive " + writes + " in namespace '" + config.namespace()
                        + "'.",
                "Check that the store is writable, and that reads do not go to a replica.");
    }

    static String describeHolder(LeaseRecord record) {
        return record.host() + " (" + record.address() + ")";
    }
}
