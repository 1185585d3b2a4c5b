package dev.idgen.migrate.internal.execution;

import dev.idgen.IdLayout;
import dev.idgen.migrate.Progress;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/**
 * The options of a migration.
 *
 * @param tables the values of {@code --table}, or empty for {@code --all}
 * @param extraColumns the values of {@code --also}
 * @param ignoredCode the values of {@code --ignore-code}
 * @param retryTimeout the value of {@code --patience}
 */
public record MigrationSettings(
        List<String> tables,
        List<String> extraColumns,
        ReferenceSettings references,
        List<String> ignoredCode,
        IdLayout layout,
        SqlIdSettings sqlIds,
        InstantSource clock,
        RewriteMethod rewriteMethod,
        Duration watchDuration,
        Duration lockTimeout,
        Duration retryTimeout,
        Progress progress,
        OnlineSettings online) {

    /** Whether tables are rewritten under a lock or online. */
    public enum RewriteMethod {
        BY_SIZE,
        BLOCKING,
        ONLINE
    }
}
