package dev.idgen.migrate.internal.analysis;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.InsertTrigger;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.SqlText;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Finds the triggers and expressions that assign a key on insert. A key that one of them overwrites is not ready. */
public final class KeyAssignments implements KeyCheck {
    /**
     * A trigger or an expression that assigns a column.
     *
     * @param source its description, such as {@code trigger numbered}
     * @param overwrites whether it also replaces or rejects an id that the insert supplies
     * @param counts whether it uses a sequence or the highest existing value
     */
    public record Assignment(String source, boolean trigger, boolean overwrites, boolean counts) {}

    private final Catalog catalog;
    private final Map<String, List<Routine>> routinesByName = new HashMap<>();
    private final Map<Column, List<Assignment>> assignments = new HashMap<>();

    public KeyAssignments(Catalog catalog) {
        this.catalog = catalog;
        catalog.getRoutines().stream()
                .filter(routine -> routine.table() == null)
                .forEach(routine -> Catalog.appendValue(
                        routinesByName, SqlText.normalize(routine.name().name()), routine));
    }

    public List<Assignment> getAssignments(Column column) {
        return assignments.computeIfAbsent(column, _ -> {
            List<Assignment> found = new ArrayList<>();
            catalog.findValueExpression(column.id())
                    .ifPresent(expression -> found.add(new Assignment(
                            (expression.computed() ? "the expression " : "the default ") + expression.sql(),
                            false,
                            expression.computed(),
                            column.sequence() != null)));
            addTriggerAssignments(column.table(), column.name(), found);
            return found.stream().distinct().toList();
        });
    }

    /** Includes the triggers of partitions, which fire for inserts into their parent. */
    private void addTriggerAssignments(TableName table, String column, List<Assignment> found) {
        for (InsertTrigger trigger : catalog.getInsertTriggers(table)) {
            TriggerAnalyzer.Effect effect = new TriggerAnalyzer(trigger, column, routinesByName).analyzeTrigger();
            if (effect != TriggerAnalyzer.Effect.NONE) {
                found.add(new Assignment(
                        "the trigger " + Identifiers.formatName(trigger.name()),
                        true,
                        effect == TriggerAnalyzer.Effect.OVERWRITES,
                        trigger.body().matches("(?is).*\\b(nextval|next value|max ?\\().*")));
            }
        }
        catalog.getChildren(table).forEach(child -> addTriggerAssignments(child, column, found));
    }

    @Override
    public List<String> findProblems(Key key) {
        return getAssignments(key.column()).stream()
                .filter(Assignment::overwrites)
                .map(assignment -> "On insert, " + assignment.source() + " overwrites the id that the application"
                        + " supplies. Remove it, or make it assign the column only if the column is NULL or 0.")
                .toList();
    }

    public void requireNotOverwritten(Key key) {
        List<String> problems = findProblems(key);
        if (!problems.isEmpty()) {
            throw new IdGenException(
                    catalog.formatName(key.id()) + " does not keep Snowflake ids. Nothing was changed.",
                    String.join(" ", problems));
        }
    }
}
