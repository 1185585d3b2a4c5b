package dev.idgen.migrate.internal.execution;

import dev.idgen.internal.sql.SqlIdInstaller;
import dev.idgen.migrate.InsertsWithoutId;
import org.jspecify.annotations.Nullable;

/**
 * The options for ids that the database issues.
 *
 * @param insertsWithoutId the value of {@code --inserts-without-id}, or null to choose for each key
 */
public record SqlIdSettings(
        SqlIdInstaller installer, @Nullable InsertsWithoutId insertsWithoutId) {}
