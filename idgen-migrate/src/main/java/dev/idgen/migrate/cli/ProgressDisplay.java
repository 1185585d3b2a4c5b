package dev.idgen.migrate.cli;

import dev.idgen.migrate.Progress;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;
import java.util.function.LongSupplier;

/** Prints a progress bar on a terminal, and otherwise a plain line every five seconds. */
final class ProgressDisplay implements Progress {
    private static final int BAR_WIDTH = 20;

    private final PrintWriter out;
    private final boolean terminal;
    private final LongSupplier nanoTime;
    private final long intervalNanos;

    private String currentTask = "";
    private String runEstimate = "";
    private long startNanos;
    private long startRowCount;
    private long lastPrintNanos;
    private int lastLineLength;

    ProgressDisplay(PrintWriter out, boolean terminal, LongSupplier nanoTime) {
        this.out = out;
        this.terminal = terminal;
        this.nanoTime = nanoTime;
        this.intervalNanos = Duration.ofMillis(terminal ? 200 : 5_000).toNanos();
    }

    static ProgressDisplay create(PrintWriter out) {
        return new ProgressDisplay(out, Optional.ofNullable(System.console()).isPresent(), System::nanoTime);
    }

    @Override
    public void remainingTime(Duration estimate) {
        runEstimate = " (" + formatDuration(estimate.toSeconds()) + " in all)";
    }

    @Override
    public void message(String text) {
        printLine(text, true);
    }

    @Override
    public void rows(String title, long rows, long total) {
        long now = nanoTime.getAsLong();
        boolean newTask = !title.equals(currentTask);
        if (newTask) {
            currentTask = title;
            startNanos = now;
            startRowCount = rows;
        }
        if (rows == total) {
            currentTask = "";
            printLine(String.format(Locale.ROOT, "%s: %,d rows, done.", title, rows), true);
        } else if (newTask || now - lastPrintNanos >= intervalNanos) {
            lastPrintNanos = now;
            int filledWidth = (int) (BAR_WIDTH * rows / total);
            String bar = terminal ? " [" + "#".repeat(filledWidth) + "-".repeat(BAR_WIDTH - filledWidth) + "]" : ":";
            double rowsPerSecond = newTask ? 0 : (rows - startRowCount) * 1e9 / (now - startNanos);
            String estimate = rowsPerSecond > 0
                    ? String.format(Locale.ROOT, ", %,.0f/s, %s left", rowsPerSecond, formatDuration((long)
                                    ((total - rows) / rowsPerSecond)))
                            + runEstimate
                    : "";
            printLine(
                    String.format(Locale.ROOT, "%s%s %,d of ~%,d rows%s", title, bar, rows, total, estimate),
                    !terminal);
        }
    }

    static String formatDuration(long seconds) {
        return String.format(Locale.ROOT, "%d:%02d:%02d", seconds / 3600, seconds / 60 % 60, seconds % 60);
    }

    private void printLine(String line, boolean endLine) {
        out.print((lastLineLength > 0 ? "\r" : "") + line + " ".repeat(Math.max(lastLineLength - line.length(), 0)));
        lastLineLength = endLine ? 0 : line.length();
        if (endLine) {
            out.println();
        }
        out.flush();
    }
}
