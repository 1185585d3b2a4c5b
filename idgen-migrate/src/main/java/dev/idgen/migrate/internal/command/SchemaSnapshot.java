package dev.idgen.migrate.internal.command;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.analysis.KeyAssignments;
import dev.idgen.migrate.internal.analysis.KeyFamilyResolver;
import dev.idgen.migrate.internal.analysis.RoutineScanner;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.references.DataSampler;
import dev.idgen.migrate.internal.references.LikelyReference;
import dev.idgen.migrate.internal.references.ReferenceFinder;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.MissingIdTrigger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The catalog and the selected keys, with each key's family and step, as read at one point in time. */
final class SchemaSnapshot {
    final Catalog catalog;
    final KeyFamilyResolver familyResolver;
    final KeyAssignments assignments;
    final ReferenceDecisions decisions;
    final Map<ColumnName, StateEntry.Finished> finishedEntries;
    final Map<ColumnName, Long> counters;
    final List<Key> keys;

    private final Session session;
    private final Dialect dialect;
    private final KeySelector selector;
    private final boolean allKeysSelected;

    /** For each key column, the columns from which its family is resolved, with the reason for each. */
    private final Map<Column, Map<Column, String>> seedsByKey = new LinkedHashMap<>();

    private @Nullable List<LikelyReference> references;

    SchemaSnapshot(Session session, Dialect dialect, MigrationSettings settings) {
        this.session = session;
        this.dialect = dialect;
        allKeysSelected = settings.tables().isEmpty();
        catalog = dialect.readCatalog();
        familyResolver = new KeyFamilyResolver(catalog, new RoutineScanner(catalog));
        assignments = new KeyAssignments(catalog);
        finishedEntries = dialect.getStateStore().readEntries(StateEntry.Finished.class);
        selector = new KeySelector(catalog, assignments, dialect::isInScope, finishedEntries.keySet(), settings);
        decisions = new ReferenceDecisions(catalog, selector, settings);
        List<Column> keyColumns = selector.selectKeyColumns();
        counters = dialect.readCounters(
                catalog, keyColumns.stream().filter(this::isGenerated).toList());
        keyColumns.forEach(column -> seedsByKey.put(column, new LinkedHashMap<>(Map.of(column, "key"))));
        addAcceptedColumns();
        if (settings.references().acceptAll()) {
            acceptAllReferences();
        }
        keys = createKeys();
    }

    /** Returns the narrow columns of the selected keys' families. */
    List<Column> findNarrowColumns() {
        return keys.stream()
                .flatMap(key -> key.family().keySet().stream())
                .filter(Column::isNarrow)
                .distinct()
                .toList();
    }

    /** Returns the likely references that are neither accepted nor dismissed. The first call samples the data. */
    List<LikelyReference> getUndecidedReferences() {
        return getReferences().stream()
                .filter(reference -> !reference.refuted())
                .toList();
    }

    /** Includes the references that the data refutes. */
    List<LikelyReference> getReferences() {
        return findAllReferences().stream().filter(this::concernsSelectedKeys).toList();
    }

    /** Returns the id columns of unknown tables that {@link #getReferences} omits. */
    List<LikelyReference> getUnmatchedReferences() {
        return findAllReferences().stream()
                .filter(reference -> !concernsSelectedKeys(reference))
                .toList();
    }

    /** An id column of an unknown table concerns the selected keys only if all keys are selected. */
    private boolean concernsSelectedKeys(LikelyReference reference) {
        return allKeysSelected || reference.key() != null || reference.polymorphic();
    }

    private List<LikelyReference> findAllReferences() {
        if (references == null) {
            references = createFinder().findReferences().stream()
                    .filter(reference -> !decisions.isDismissed(reference))
                    .toList();
        }
        return references;
    }

    /** Names the columns of the first few of {@code references}. */
    String formatColumns(List<LikelyReference> references) {
        int maxCount = 10;
        List<String> names = references.stream()
                .map(reference -> catalog.formatName(reference.column().id()))
                .distinct()
                .toList();
        return names.size() <= maxCount
                ? String.join(", ", names)
                : String.join(", ", names.subList(0, maxCount)) + " and " + (names.size() - maxCount) + " more";
    }

    /** Adds a column that was accepted without a key to the keys that it is linked to, or else to all keys. */
    private void addAcceptedColumns() {
        List<ReferenceDecisions.Entry> accepted = decisions.getAccepted();
        ReferenceFinder finder = accepted.stream().anyMatch(entry -> entry.key() == null) ? createFinder() : null;
        for (ReferenceDecisions.Entry entry : accepted) {
            Set<Column> linkedKeys =
                    finder != null && entry.key() == null ? finder.findLinkedKeys(entry.column()) : Set.of();
            addSeed(
                    linkedKeys.isEmpty() ? findKeyColumns(entry.key()) : linkedKeys,
                    entry.column(),
                    entry.location().equals("--also") ? "added with --also" : "accepted in " + entry.location());
        }
    }

    /** Repeats the search, because a join with an accepted column is evidence for further columns. */
    private void acceptAllReferences() {
        while (!getUndecidedReferences().isEmpty()) {
            getUndecidedReferences()
                    .forEach(reference -> addSeed(
                            findKeyColumns(reference.key()), reference.column(), "added with --accept-references"));
            references = null;
        }
    }

    /** Returns the selected key of this name, if there is one, or all selected keys for null. */
    private List<Column> findKeyColumns(@Nullable ColumnName name) {
        return seedsByKey.keySet().stream()
                .filter(key -> name == null || key.id().equals(name))
                .toList();
    }

    private void addSeed(Collection<Column> keyColumns, Column seed, String reason) {
        keyColumns.forEach(key ->
                seedsByKey.computeIfAbsent(key, _ -> new LinkedHashMap<>()).putIfAbsent(seed, reason));
    }

    private ReferenceFinder createFinder() {
        return new ReferenceFinder(
                catalog,
                createKeys(),
                selector::findGeneratedKeys,
                dialect.readQueries(),
                new DataSampler(session, dialect.getSyntax(), catalog, counters));
    }

    private List<Key> createKeys() {
        return seedsByKey.entrySet().stream()
                .map(entry -> createKey(entry.getKey(), familyResolver.resolveFamily(entry.getValue())))
                .toList();
    }

    private boolean isGenerated(Column column) {
        return column.isGenerated()
                && MissingIdTrigger.findAction(catalog, column).isEmpty();
    }

    private Key createKey(Column column, Map<Column, String> family) {
        GuardMode guard = dialect.detectGuardMode(catalog, column, counters.getOrDefault(column.id(), 0L));
        List<KeyAssignments.Assignment> keyAssignments = assignments.getAssignments(column);
        Step step;
        if (family.keySet().stream().anyMatch(Column::isNarrow)
                || (catalog.findSequenceLimit(column.id()).isPresent()
                        && (column.isGenerated() || !keyAssignments.isEmpty()))) {
            step = Step.NARROW;
        } else if (keyAssignments.stream().anyMatch(KeyAssignments.Assignment::overwrites)) {
            step = Step.WIDENED;
        } else if (MissingIdTrigger.findAction(catalog, column).isPresent()) {
            step = Step.FINISHED;
        } else if (!column.isGenerated()) {
            step = keyAssignments.isEmpty() || finishedEntries.containsKey(column.id()) ? Step.FINISHED : Step.GUARDED;
        } else {
            boolean acceptsSnowflakeIds = column.generation() != Column.Generation.IDENTITY_ALWAYS
                    && (guard != null || !dialect.isCounterAdvancedByExplicitIds());
            step = acceptsSnowflakeIds ? Step.GUARDED : Step.WIDENED;
        }
        return new Key(column, family, step, guard);
    }
}
