package dev.idgen.migrate.internal.execution;

import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The options that exclude keys and decide about likely references.
 *
 * @param excluded the values of {@code --exclude}
 * @param updateFile whether check creates {@code decisionFile} and appends the undecided references to it
 */
public record ReferenceSettings(
        List<String> excluded, boolean acceptAll, @Nullable Path decisionFile, boolean updateFile) {}
