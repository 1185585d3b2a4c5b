package dev.idgen.migrate.internal.command;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.references.DecisionFile;
import dev.idgen.migrate.internal.references.DecisionFile.Decision;
import dev.idgen.migrate.internal.references.LikelyReference;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The user's decisions about references, from {@code --also}, {@code --exclude} and the decision file. */
final class ReferenceDecisions {
    /** A decision about {@code column}, for one key or, if {@code key} is null, for all. */
    record Entry(Decision decision, Column column, @Nullable ColumnName key, String location) {
        boolean appliesTo(Column otherColumn, @Nullable ColumnName otherKey) {
            return column.equals(otherColumn) && (key == null || key.equals(otherKey));
        }
    }

    private final Catalog catalog;
    private final List<Entry> entries = new ArrayList<>();

    ReferenceDecisions(Catalog catalog, KeySelector selector, MigrationSettings settings) {
        this.catalog = catalog;
        settings.extraColumns()
                .forEach(name ->
                        add(new Entry(Decision.ACCEPT, selector.resolveColumn("--also", name), null, "--also")));
        selector.getExcludedColumns().forEach(column -> add(new Entry(Decision.DISMISS, column, null, "--exclude")));
        Path file = settings.references().decisionFile();
        if (file != null && (Files.exists(file) || !settings.references().updateFile())) {
            DecisionFile.read(file).forEach(line -> addLine(line, selector));
        }
    }

    private void addLine(DecisionFile.Entry line, KeySelector selector) {
        Entry entry;
        try {
            String source = line.location() + ":";
            entry = new Entry(
                    line.decision(),
                    selector.resolveColumn(source, line.column()),
                    line.key().equals(DecisionFile.ANY_KEY)
                            ? null
                            : selector.resolveColumn(source, line.key()).id(),
                    line.location());
        } catch (InvalidConfigurationException e) {
            // The column may have been dropped. If its name is mistyped instead, the reference stays undecided.
            if (line.decision() == Decision.ACCEPT) {
                throw e;
            }
            return;
        }
        add(entry);
    }

    private void add(Entry entry) {
        for (Entry earlier : entries) {
            boolean overlap =
                    earlier.appliesTo(entry.column(), entry.key()) || entry.appliesTo(earlier.column(), earlier.key());
            if (overlap
                    && earlier.decision() != entry.decision()
                    && earlier.decision() != Decision.UNDECIDED
                    && entry.decision() != Decision.UNDECIDED) {
                throw new InvalidConfigurationException(
                        catalog.formatName(entry.column().id()) + " is both accepted and dismissed: see "
                                + earlier.location() + " and " + entry.location() + ".",
                        "Remove one of the two.");
            }
        }
        entries.add(entry);
    }

    List<Entry> getAccepted() {
        return entries.stream()
                .filter(entry -> entry.decision() == Decision.ACCEPT)
                .toList();
    }

    boolean isDismissed(LikelyReference reference) {
        return hasEntry(reference, entry -> entry.decision() == Decision.DISMISS);
    }

    /** Appends the references that {@code file} does not list yet. */
    void appendToFile(Path file, List<LikelyReference> references) {
        DecisionFile.append(
                file,
                references.stream()
                        .filter(reference -> !hasEntry(reference, entry -> entry.decision() == Decision.UNDECIDED))
                        .map(reference -> DecisionFile.formatEntry(
                                catalog.formatName(reference.column().id()),
                                reference.key() == null ? DecisionFile.ANY_KEY : catalog.formatName(reference.key()),
                                reference.column().type() + "; " + String.join("; ", reference.evidence())))
                        .toList());
    }

    private boolean hasEntry(LikelyReference reference, Predicate<Entry> condition) {
        return entries.stream()
                .anyMatch(entry -> entry.appliesTo(reference.column(), reference.key()) && condition.test(entry));
    }
}
