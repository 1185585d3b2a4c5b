package dev.idgen.migrate.cli;

import dev.idgen.migrate.RunStatus;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Formats the output of {@code status}. */
final class StatusFormatter {
    private StatusFormatter() {}

    static String formatText(Optional<RunStatus> status) {
        return status.map(StatusFormatter::formatRun).orElse("There is no online run.");
    }

    private static String formatRun(RunStatus status) {
        List<String> lines = new ArrayList<>();
        lines.add("Run:       " + status.command() + " of " + String.join(", ", status.tables()));
        lines.add("State:     " + getState(status)
                + (status.running() ? "" : "; run " + status.command() + " to resume it, or abort"));
        lines.add("Phase:     " + formatPhase(status));
        if (status.totalRows() > 0) {
            lines.add(String.format(
                    Locale.ROOT,
                    "Rows:      %,d of ~%,d, %,d/s",
                    status.rows(),
                    status.totalRows(),
                    status.rowsPerSecond()));
        }
        Duration remainingTime = status.remainingTime();
        lines.add("Remaining: "
                + (remainingTime == null ? "unknown" : ProgressDisplay.formatDuration(remainingTime.toSeconds())));
        if (status.waitingFor() != null) {
            lines.add("Waits for: " + status.waitingFor());
        }
        lines.add("Options:   --batch-time %sms --max-lag %sms --max-load %s%s%s"
                .formatted(
                        status.batchTime().toMillis(),
                        status.maxLag().toMillis(),
                        status.maxLoad(),
                        status.swapPostponed() ? " --postpone-swap" : "",
                        status.keepOldTables() ? " --keep-old-tables" : ""));
        return String.join(System.lineSeparator(), lines);
    }

    static String formatJson(Optional<RunStatus> optionalStatus) {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("state", optionalStatus.map(StatusFormatter::getState).orElse("none"));
        optionalStatus.ifPresent(status -> {
            Duration remainingTime = status.remainingTime();
            fields.put("command", status.command());
            fields.put("tables", status.tables());
            fields.put("phase", formatPhase(status));
            fields.put("rows", status.rows());
            fields.put("totalRows", status.totalRows());
            fields.put("rowsPerSecond", status.rowsPerSecond());
            fields.put("remainingSeconds", remainingTime == null ? null : remainingTime.toSeconds());
            fields.put("waitingFor", status.waitingFor());
            fields.put("paused", status.paused());
            fields.put("swapPostponed", status.swapPostponed());
            fields.put("keepOldTables", status.keepOldTables());
            fields.put("batchTimeMillis", status.batchTime().toMillis());
            fields.put("maxLagMillis", status.maxLag().toMillis());
            fields.put("maxLoad", status.maxLoad());
        });
        return JsonMapper.shared().writerWithDefaultPrettyPrinter().writeValueAsString(fields);
    }

    private static String getState(RunStatus status) {
        if (!status.running()) {
            return "interrupted";
        }
        return status.paused() ? "paused" : "running";
    }

    private static String formatPhase(RunStatus status) {
        return status.phase().name().toLowerCase(Locale.ROOT);
    }
}
