package dev.idgen.lease;

import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * A set of compare-and-set registers, one for each namespace and worker. It contains no lease logic.
 *
 * <p>Uniqueness depends on durability: a write that was acknowledged, or that a read has returned, is kept. Any method
 * may throw a {@link RuntimeException}; a write that throws may still take effect, even later. Methods are called from
 * generators' own threads, concurrently, and are interrupted on a timeout.
 *
 * <p>A failure aborts a generator's start-up, unless it is an {@link dev.idgen.IdGenException} whose cause is a {@link
 * java.util.concurrent.TimeoutException}. That cause means that the server is overloaded, and the generator retries.
 */
public interface LeaseStore extends AutoCloseable {
    /** Returns every record of a namespace, including the header, in any order. */
    List<LeaseRecord> readAll(String namespace);

    /** Returns one record, or null if there is none. */
    @Nullable
    LeaseRecord read(String namespace, int worker);

    /**
     * Atomically stores a record if the current one has the expected token.
     *
     * @param expectedToken null to store it only if there is no record; otherwise a missing record is a mismatch
     * @return whether it was stored
     */
    boolean compareAndSet(@Nullable String expectedToken, LeaseRecord record);

    /** Returns the server's time in Unix milliseconds, or empty if the server does not report it. */
    default OptionalLong currentTimeMillis() {
        return OptionalLong.empty();
    }

    /** Returns the resolution of {@link #currentTimeMillis}. The reported time lags by less than this. */
    default long timeStepMillis() {
        return 1;
    }

    /**
     * Returns the <em>incarnation</em>: named values that identify this copy of the store's data, such as a database's
     * timeline. A restore or a failover should change at least one value, and a restart should change none. A value that
     * the server does not offer is left out, and two incarnations are compared only by the names that both have.
     *
     * @return names and values without {@code =} or {@code ;}, with at most 200 characters in all. They are stored, so a
     *     name must keep its meaning in later releases
     */
    default Map<String, String> readIncarnation() {
        return Map.of();
    }

    /**
     * Whether the store has evidence that its records may have been removed all at once, for example by {@code TRUNCATE}.
     * A missing header then means lost writes, and not a new namespace.
     */
    default boolean wasEmptied() {
        return false;
    }

    /**
     * Returns the records of {@code worker}, which may be {@link LeaseRecord#HEADER}, in every namespace except {@code
     * namespace}. Generators prefer workers that no other namespace holds. The result may be stale or incomplete.
     */
    default List<LeaseRecord> readOtherNamespaces(String namespace, int worker) {
        return List.of();
    }

    /** Whether the records exist only in this process. A new namespace then has no earlier holders to wait for. */
    default boolean isInProcess() {
        return false;
    }

    /** Whether a restart may lose the records. Leases are then short, and new generators wait for one to expire. */
    default boolean canForget() {
        return false;
    }

    /** Closes what the store itself opened. A generator closes only a store that it created from settings. */
    @Override
    default void close() {}
}
