package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.control.RunSupervisor;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.OnlineRun;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Selects blocking or online execution for each script, and validates the script before anything changes. */
final class ScriptExecutor {
    private final Session session;
    private final Dialect dialect;
    private final MigrationSettings settings;
    private final Catalog catalog;

    ScriptExecutor(Session session, Dialect dialect, MigrationSettings settings, Catalog catalog) {
        this.session = session;
        this.dialect = dialect;
        this.settings = settings;
        this.catalog = catalog;
    }

    /** Validates {@code script}, and returns the action that executes it. */
    Runnable prepareExecution(Script script) {
        Rewrite rewrite = script.rewrite();
        if (rewrite == null || !shouldRunOnline(rewrite)) {
            dialect.performDryRun(catalog, script);
            return () -> {
                if (!script.lockDescription().isEmpty()) {
                    settings.progress().message(script.lockDescription());
                }
                dialect.executeScript(script);
            };
        }
        OnlineRun onlineRun = dialect.createOnlineRun(catalog, rewrite).orElse(null);
        List<String> unmetPreconditions = findUnmetPreconditions(onlineRun);
        if (onlineRun == null || !unmetPreconditions.isEmpty()) {
            String sizeClause = settings.rewriteMethod() == MigrationSettings.RewriteMethod.ONLINE
                    ? ""
                    : " hold " + TableSizeCheck.LIMIT_DESCRIPTION + ", and";
            throw new IdGenException(
                    "The tables " + catalog.formatNames(rewrite.tables()) + sizeClause
                            + " cannot be changed online. Nothing was changed."
                            + unmetPreconditions.stream()
                                    .map(precondition -> "\n  " + precondition)
                                    .collect(joining()) + "\n",
                    "Remove the cause, or pass --blocking: " + script.lockDescription());
        }
        requireAcknowledged(onlineRun);
        dialect.getStateStore().requireSafeToCreate();
        dialect.performDryRun(catalog, script);
        onlineRun.performDryRun();
        requireDiskSpace(onlineRun);
        return () -> {
            settings.progress()
                    .message("Changing " + catalog.formatNames(rewrite.tables())
                            + " online. Until the swap, abort undoes it.");
            RunSupervisor.executeRun(session, dialect.getStateStore(), settings, onlineRun);
        };
    }

    /**
     * Describes, for {@code plan}, the online run that would replace {@code script}. Returns no lines if none would.
     */
    List<String> describeOnlineRun(Script script) {
        Rewrite rewrite = script.rewrite();
        if (rewrite == null || !shouldRunOnline(rewrite)) {
            return List.of();
        }
        OnlineRun onlineRun = dialect.createOnlineRun(catalog, rewrite).orElse(null);
        List<String> lines = new ArrayList<>(findUnmetPreconditions(onlineRun));
        if (onlineRun == null || !lines.isEmpty()) {
            lines.addFirst(catalog.formatNames(rewrite.tables())
                    + ": too large to lock without --blocking, and cannot be changed online:");
            return lines;
        }
        lines.add(catalog.formatNames(rewrite.tables()) + ": changed online, with about "
                + formatMegabytes(estimateRequiredBytes(onlineRun)) + " of extra disk.");
        lines.addAll(onlineRun.describeStages());
        onlineRun.getClientEffects().forEach(effect -> lines.add("Needs " + onlineRun.explainEffect(effect)));
        return lines;
    }

    private static List<String> findUnmetPreconditions(@Nullable OnlineRun onlineRun) {
        return onlineRun == null
                ? List.of("This database does not support online changes.")
                : onlineRun.findUnmetPreconditions();
    }

    boolean shouldRunOnline(Rewrite rewrite) {
        return settings.rewriteMethod() == MigrationSettings.RewriteMethod.ONLINE
                || (settings.rewriteMethod() == MigrationSettings.RewriteMethod.BY_SIZE
                        && new TableSizeCheck(session, dialect).isLarge(rewrite));
    }

    private void requireAcknowledged(OnlineRun onlineRun) {
        String unacknowledged = onlineRun.getClientEffects().stream()
                .filter(effect -> !settings.online().acknowledgedEffects().contains(effect))
                .map(effect -> "\n  " + onlineRun.explainEffect(effect))
                .collect(joining());
        if (!unacknowledged.isEmpty()) {
            throw new IdGenException(
                    "Widening " + catalog.formatNames(onlineRun.getCopiedTables())
                            + " online affects your clients. Nothing was changed." + unacknowledged + "\n",
                    "Prepare the clients and pass those options, or pass --blocking.");
        }
    }

    /** Rows and indexes are written again with wider keys. The estimate excludes the WAL and the binary log. */
    private long estimateRequiredBytes(OnlineRun onlineRun) {
        return dialect.estimateSizeInBytes(onlineRun.getCopiedTables()) * 2;
    }

    private void requireDiskSpace(OnlineRun onlineRun) {
        long requiredBytes = estimateRequiredBytes(onlineRun);
        Optional<Long> freeBytes = Optional.ofNullable(settings.online().freeDiskBytes())
                .or(() -> dialect.findLocalDataDirectory()
                        .map(directory -> directory.toFile().getUsableSpace())
                        .filter(bytes -> bytes > 0));
        if (freeBytes.isEmpty()) {
            settings.progress()
                    .message("This needs about " + formatMegabytes(requiredBytes)
                            + " of disk. The server's free space is unknown: give --free-disk to have it checked.");
        } else if (freeBytes.get() < requiredBytes) {
            throw new IdGenException(
                    "Changing " + catalog.formatNames(onlineRun.getCopiedTables()) + " online needs about "
                            + formatMegabytes(requiredBytes) + " of disk, and " + formatMegabytes(freeBytes.get())
                            + " are free. Nothing was changed.",
                    "Free disk space on the server.");
        }
    }

    private static String formatMegabytes(long bytes) {
        return String.format(Locale.ROOT, "%,.1f MB", bytes / 1e6);
    }
}
