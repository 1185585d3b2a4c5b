package dev.idgen.migrate.internal.execution;

import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** Reads the figures by which an online run is throttled. */
public interface ServerMonitor extends AutoCloseable {
    /** Returns the highest replica lag, or an empty value while a replica has stopped. */
    Optional<Duration> readMaxLag();

    /** Lists the sessions that are executing a statement, except those of the run. Their number is the load. */
    List<Blocker> listActiveSessions();

    @Override
    default void close() {}
}
