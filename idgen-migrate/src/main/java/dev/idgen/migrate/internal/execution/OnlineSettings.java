package dev.idgen.migrate.internal.execution;

import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.internal.jdbc.Session;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The options of an online run.
 *
 * @param maxLoad the number of active sessions above which the run waits, or 0 for no limit
 * @param parallelism the number of connections that copy and compare rows
 * @param freeDiskBytes the value of {@code --free-disk}, or null if it is not given
 */
public record OnlineSettings(
        Duration batchTime,
        Duration maxLag,
        List<Session.Connector> replicas,
        Set<ClientEffect> acknowledgedEffects,
        @Nullable Long freeDiskBytes,
        int maxLoad,
        int parallelism,
        boolean postponeSwap,
        boolean keepOldTables) {}
