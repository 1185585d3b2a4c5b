package dev.idgen.migrate.internal.schema;

import org.jspecify.annotations.Nullable;

/**
 * A function, a procedure or a trigger.
 *
 * @param signature comma-separated {@code [mode] name type} parameters, then {@code RETURNS type}; empty for a trigger
 * @param table the table of a trigger, else null
 */
public record Routine(
        String kind,
        TableName name,
        String signature,
        String body,
        @Nullable TableName table) {}
