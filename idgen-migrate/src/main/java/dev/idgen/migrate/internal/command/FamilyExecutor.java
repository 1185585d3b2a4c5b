package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;

/** Widens each independent family on its own, so that the refusal of one does not stop the others. */
final class FamilyExecutor {
    private record Refusal(List<TableName> tables, IdGenException cause) {}

    private final ScriptExecutor executor;
    private final Catalog catalog;
    private final BooleanSupplier isRunIncomplete;
    private final List<Refusal> refusals = new ArrayList<>();

    FamilyExecutor(ScriptExecutor executor, Catalog catalog, BooleanSupplier isRunIncomplete) {
        this.executor = executor;
        this.catalog = catalog;
        this.isRunIncomplete = isRunIncomplete;
    }

    void addRefusal(List<TableName> tables, IdGenException cause) {
        refusals.add(new Refusal(tables, cause));
    }

    /** Validates all scripts, executes the valid ones, and then throws if any family was refused. */
    void executeScripts(List<Script> scripts) {
        List<Map.Entry<Script, Runnable>> executions = new ArrayList<>();
        scripts.forEach(script ->
                tryRun(script, () -> executions.add(Map.entry(script, executor.prepareExecution(script)))));
        List<TableName> changedTables = new ArrayList<>();
        executions.forEach(execution -> tryRun(execution.getKey(), () -> {
            execution.getValue().run();
            changedTables.addAll(execution.getKey().tables());
        }));
        if (refusals.size() == 1 && changedTables.isEmpty()) {
            throw refusals.getFirst().cause();
        }
        if (!refusals.isEmpty()) {
            throw new IdGenException(
                    (changedTables.isEmpty()
                                    ? "Nothing was changed."
                                    : "Widened "
                                            + catalog.formatNames(changedTables.stream()
                                                    .distinct()
                                                    .toList()) + ".")
                            + refusals.stream().map(this::describeRefusal).collect(joining()) + "\n",
                    "Remove the causes, and run widen again.",
                    refusals.getFirst().cause());
        }
    }

    /** Skips a script without a rewrite, such as one for a sequence, if its table's family was refused. */
    private void tryRun(Script script, Runnable action) {
        if (script.rewrite() == null
                && refusals.stream().anyMatch(refusal -> !Collections.disjoint(refusal.tables(), script.tables()))) {
            return;
        }
        try {
            action.run();
        } catch (IdGenException e) {
            // The state of an incomplete run must not be overwritten by the next one.
            if (Thread.currentThread().isInterrupted() || mayBeIncomplete()) {
                throw e;
            }
            addRefusal(script.tables(), e);
        }
    }

    private boolean mayBeIncomplete() {
        try {
            return isRunIncomplete.getAsBoolean();
        } catch (UncheckedSqlException _) {
            return true;
        }
    }

    private String describeRefusal(Refusal refusal) {
        return "\nNot widened: " + catalog.formatNames(refusal.tables()) + ". "
                + refusal.cause().problem().replace(" Nothing was changed.", "").strip() + "\n"
                + refusal.cause().remedy();
    }
}
