package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.Report;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Redefinition;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the stored code that fails once a key is widened, or once it holds a large id, and derives corrected
 * definitions. The analysis ignores control flow and does not distinguish the callers of a routine, so it may report
 * code that an id never reaches.
 */
public final class KeyFlow {
    private final Catalog catalog;
    private final FlowGraph graph;
    private final List<Definition> unreadableCode;
    private final List<String> ignoredNames;

    /** Omits the findings for objects that {@code ignoredNames} lists, with or without their kind. */
    public KeyFlow(Catalog catalog, StoredCode code, List<String> ignoredNames) {
        this.catalog = catalog;
        this.ignoredNames = ignoredNames;
        this.unreadableCode = code.definitions().stream()
                .filter(definition -> definition.kind() == StoredCode.Kind.UNREADABLE && isReported(definition))
                .toList();
        this.graph = new FlowGraph(code, catalog.getDefaultSchema());
        graph.evaluateDefinitions();
    }

    private boolean isReported(Definition definition) {
        String label = definition.label();
        String name = label.substring(label.indexOf(' ') + 1);
        return ignoredNames.stream()
                .map(String::strip)
                .noneMatch(ignored -> ignored.equalsIgnoreCase(label) || ignored.equalsIgnoreCase(name));
    }

    /** Returns the code that would fail for a large id of {@code key}, or for any id after widen. */
    public List<Report.Hazard> findHazards(Key key) {
        Set<Report.Hazard> hazards =
                new LinkedHashSet<>(findFailuresAfterWiden(key.family().keySet()));
        Set<Slot> family = findSlots(key.family().keySet().stream());
        for (Slot slot : findSlotsHolding(key)) {
            if (slot.owner != null && isFailing(slot, slot.owner)) {
                hazards.add(new Report.Hazard(slot.owner.label(), slot.problem));
            }
            slot.targets.forEach((target, definition) -> {
                ColumnName column = target.column;
                if (column != null && target.type.isNarrow() && !family.contains(target) && isReported(definition)) {
                    hazards.add(new Report.Hazard(
                            definition.label(),
                            "stores it in " + catalog.formatName(column) + " of type " + target.type
                                    + ", which needs widening too"));
                }
            });
        }
        for (Definition definition : unreadableCode) {
            if (definition.table() == null
                    || key.family().keySet().stream()
                            .anyMatch(column -> column.table().equals(definition.table()))) {
                hazards.add(new Report.Hazard(definition.label(), definition.sql()));
            }
        }
        return hazards.stream()
                .sorted(Comparator.comparing(Report.Hazard::routine))
                .toList();
    }

    private boolean isFailing(Slot slot, Definition owner) {
        return !slot.problem.isEmpty() && isReported(owner) && !graph.supersededRoutines.contains(owner);
    }

    /** Returns the code that works now, and fails for every id once the narrow ones of {@code columns} are widened. */
    public List<Report.Hazard> findFailuresAfterWiden(Collection<Column> columns) {
        Set<Slot> widened = findSlots(columns.stream().filter(Column::isNarrow));
        return graph.requirements.stream()
                .filter(requirement -> requirement.isViolatedBy(widened) && isReported(requirement.owner()))
                .map(requirement -> new Report.Hazard(
                        requirement.owner().label(),
                        requirement
                                .problem()
                                .replaceFirst(
                                        "\\bit\\b", Matcher.quoteReplacement(describeColumn(requirement, widened)))))
                .distinct()
                .toList();
    }

    private String describeColumn(TypeRequirement requirement, Set<Slot> widened) {
        return Stream.concat(requirement.actual().stream(), requirement.expected().stream())
                .filter(widened::contains)
                .map(slot -> slot.column)
                .filter(Objects::nonNull)
                .map(catalog::formatName)
                .findFirst()
                .orElseThrow();
    }

    private Set<Slot> findSlots(Stream<Column> columns) {
        return columns.map(column -> graph.columnSlots.get(column.id()))
                .filter(Objects::nonNull)
                .collect(Collectors.toCollection(LinkedHashSet::new));
    }

    /**
     * A slot holds ids if it receives one. It must also be able to supply ids if it is compared with one or is assigned
     * to a slot that must. The second property does not spread from a routine to the other callers of that routine.
     */
    private Set<Slot> findSlotsHolding(Key key) {
        Set<Slot> holders = new LinkedHashSet<>();
        Set<Slot> suppliers = new HashSet<>();
        Deque<Slot> pendingSuppliers = new ArrayDeque<>(findSlots(key.family().keySet().stream()));
        pendingSuppliers.addAll(graph.smallIntegerVariables.findMatches(key.id()));
        Deque<Slot> pendingHolders = new ArrayDeque<>();
        while (!pendingSuppliers.isEmpty() || !pendingHolders.isEmpty()) {
            Slot supplier = pendingSuppliers.poll();
            if (supplier != null && suppliers.add(supplier)) {
                pendingHolders.add(supplier);
                addAllButColumns(pendingSuppliers, supplier.origins);
            }
            Slot holder = pendingHolders.poll();
            if (holder != null && holders.add(holder)) {
                addAllButColumns(pendingHolders, holder.targets.keySet());
                addAllButColumns(pendingSuppliers, holder.comparedSlots);
            }
        }
        return holders;
    }

    private static void addAllButColumns(Deque<Slot> queue, Set<Slot> slots) {
        slots.stream().filter(slot -> slot.column == null).forEach(queue::add);
    }

    /**
     * Returns the corrected SQL of each definition that can be corrected automatically for {@code keys}. The corrected
     * definitions work both before and after widen.
     */
    public Map<Definition, String> buildCorrections(List<Key> keys) {
        Set<Slot> widenedColumns = findSlots(
                keys.stream().flatMap(key -> key.family().keySet().stream()).filter(Column::isNarrow));
        Set<Slot> widenedVariables = keys.stream()
                .flatMap(key -> findSlotsHolding(key).stream())
                .filter(slot -> slot.owner != null && isFailing(slot, slot.owner) && !slot.edits.isEmpty())
                .collect(Collectors.toCollection(LinkedHashSet::new));
        Set<TypeRequirement> violated = new LinkedHashSet<>();
        // A wider variable can itself break a call or a RETURN QUERY.
        for (int knownCount = -1; knownCount < violated.size(); ) {
            knownCount = violated.size();
            for (TypeRequirement requirement : graph.requirements) {
                if (isReported(requirement.owner())
                        && (requirement.isViolatedBy(widenedColumns)
                                || !Collections.disjoint(widenedVariables, requirement.actual())
                                || !Collections.disjoint(widenedVariables, requirement.expected()))) {
                    violated.add(requirement);
                    widenedVariables.addAll(requirement.slotsToWiden());
                }
            }
        }
        // Several triggers can share one function.
        Map<Redefinition, Definition> definitions = new LinkedHashMap<>();
        Map<Redefinition, Set<Edit>> edits = new HashMap<>();
        Stream.concat(
                        widenedVariables.stream()
                                .map(slot -> Map.entry(Objects.requireNonNull(slot.owner), slot.edits)),
                        violated.stream().map(requirement -> Map.entry(requirement.owner(), requirement.edits())))
                .forEach(change -> {
                    Redefinition redefinition = change.getKey().redefinition();
                    definitions.putIfAbsent(redefinition, change.getKey());
                    edits.computeIfAbsent(redefinition, _ -> new LinkedHashSet<>())
                            .addAll(change.getValue());
                });
        Map<Definition, String> corrections = new LinkedHashMap<>();
        definitions.forEach((redefinition, definition) -> {
            String sql = Edit.applyAll(definition.sql(), edits.getOrDefault(redefinition, Set.of()));
            if (!(redefinition instanceof Redefinition.Manual) && !sql.equals(definition.sql())) {
                corrections.put(definition, sql);
            }
        });
        return corrections;
    }
}
