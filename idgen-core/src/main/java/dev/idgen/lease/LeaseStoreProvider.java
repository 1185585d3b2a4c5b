package dev.idgen.lease;

import org.jspecify.annotations.Nullable;

/** Creates the store that {@code idgen.lease.store} selects. It is loaded with {@link java.util.ServiceLoader}. */
public interface LeaseStoreProvider {
    /** Returns the value of {@code idgen.lease.store} that selects this provider, in lower case. */
    String name();

    /**
     * Creates the store without any I/O. The store connects on first use.
     *
     * @throws dev.idgen.InvalidConfigurationException if a setting or a client is missing or invalid
     */
    LeaseStore create(Context context);

    /** Provides the application's settings and clients. */
    interface Context {
        /** Returns the value of a setting such as {@code idgen.lease.namespace}, or null. */
        @Nullable
        String setting(String name);

        /** Returns the application's client of this type, or null. A store must not close it. */
        <T> @Nullable T client(Class<T> type);
    }
}
