package dev.idgen.migrate.cli;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.Report;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;

/** Formats a report as text: a summary, then what needs action. The verbose form also shows everything else. */
final class ReportFormatter {
    private final Report report;
    private final boolean verbose;
    private final List<String> lines = new ArrayList<>();

    private ReportFormatter(Report report, boolean verbose) {
        this.report = report;
        this.verbose = verbose;
    }

    static String formatReport(Report report, boolean verbose) {
        ReportFormatter formatter = new ReportFormatter(report, verbose);
        formatter.addSummary();
        report.keys().stream().filter(key -> verbose || needsAction(key)).forEach(formatter::addKey);
        formatter.addReferences();
        return formatter.lines.stream().collect(joining("\n", "", "\n"));
    }

    /** The likely references have a section of their own, because one column can concern many keys. */
    private static boolean needsAction(Report.KeyStatus key) {
        return key.problems().size() > (key.likelyReferences().isEmpty() ? 0 : 1)
                || !key.routines().isEmpty()
                || !key.warnings().isEmpty();
    }

    private void addSummary() {
        if (report.keys().isEmpty()) {
            lines.add("No generated key was found.");
        } else {
            String steps = report.keys().stream()
                    .collect(groupingBy(Report.KeyStatus::step, TreeMap::new, counting()))
                    .entrySet()
                    .stream()
                    .map(entry -> entry.getValue() + " " + formatConstant(entry.getKey()))
                    .collect(joining(", "));
            long readyCount =
                    report.keys().stream().filter(Report.KeyStatus::ready).count();
            lines.add("Keys ready for Snowflake ids: " + readyCount + " of "
                    + report.keys().size() + ". Steps: " + steps + ".");
        }
        if (!report.undecidedReferences().isEmpty()) {
            lines.add("Likely references to decide: "
                    + report.undecidedReferences().size() + ".");
        }
        report.interrupted().forEach(description -> lines.add("! " + description));
    }

    private void addKey(Report.KeyStatus key) {
        String guard = key.guard() == null ? "" : " (" + formatConstant(key.guard()) + ")";
        lines.add("");
        lines.add(key.table() + "." + key.column() + ": " + (key.ready() ? "ready" : "NOT READY"));
        lines.add("  step    " + formatConstant(key.step()) + guard);
        lines.add(String.format(
                Locale.ROOT, "  range   %.1f%% used (%,d of %,d)", key.percentUsed(), key.highest(), key.limit()));
        List<Report.Member> members = key.family().stream()
                .filter(member -> verbose || !member.wide())
                .toList();
        int nameWidth = members.stream()
                .mapToInt(member -> member.column().length())
                .max()
                .orElse(1);
        int typeWidth = members.stream()
                .mapToInt(member -> member.type().length())
                .max()
                .orElse(1);
        String label = "family";
        for (Report.Member member : members) {
            lines.add("  " + padRight(label, 6) + padRight(member.column(), nameWidth)
                    + padRight(member.type(), typeWidth) + member.reason());
            label = "";
        }
        key.routines().forEach(hazard -> lines.add("  ! " + hazard.routine() + " " + hazard.detail()));
        key.warnings().forEach(warning -> lines.add("  ? " + warning));
        key.problems().forEach(problem -> lines.add("  ! " + problem));
    }

    private void addReferences() {
        if (!report.undecidedReferences().isEmpty()) {
            lines.addAll(List.of("", "NOT READY until these likely references are accepted or dismissed:"));
            report.undecidedReferences().forEach(reference -> lines.add("  ! " + formatReference(reference)));
            lines.add(
                    "Decide in a file with check --write-references FILE, or for one column with --also or --exclude.");
            lines.add("To accept them all, run widen --accept-references.");
        }
        if (verbose && !report.refutedReferences().isEmpty()) {
            lines.addAll(List.of("", "The data rules out these references:"));
            report.refutedReferences().forEach(reference -> lines.add("  " + formatReference(reference)));
        }
    }

    private static String formatReference(Report.Reference reference) {
        return "%s (%s) -> %s: %s"
                .formatted(
                        reference.column(),
                        reference.type(),
                        reference.key() == null ? "any key" : reference.key(),
                        String.join("; ", reference.evidence()));
    }

    private static String padRight(String text, int width) {
        return text + " ".repeat(width - text.length() + 2);
    }

    private static String formatConstant(Enum<?> value) {
        return value.name().toLowerCase(Locale.ROOT);
    }
}
