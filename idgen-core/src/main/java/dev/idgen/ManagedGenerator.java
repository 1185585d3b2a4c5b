package dev.idgen;

/** A generator that holds a worker or a block of ids from a store, and whose lifecycle a framework can manage. */
public interface ManagedGenerator extends IdGenerator, AutoCloseable {
    /**
     * Acquires the worker or block now, unless one is held, so that an error occurs at start-up and not at the first id.
     *
     * @throws InvalidConfigurationException if the settings do not match the store's data
     * @throws StoreFailureException if the store fails
     * @throws NoIdAvailableException if there is nothing to acquire, or the generator is closed
     */
    void acquire();

    /** Releases the worker or block. The next call acquires again. Call this before a checkpoint of the process. */
    void suspend();

    /** Releases the worker or block permanently. Later calls fail. */
    @Override
    void close();
}
