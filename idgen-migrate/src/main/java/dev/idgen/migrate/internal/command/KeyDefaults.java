package dev.idgen.migrate.internal.command;

import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.ValueExpression;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Removes and restores a default expression that generates a key. The SQL is the same on every database. */
final class KeyDefaults {
    private final Dialect dialect;
    private final MigrationStateStore stateStore;
    private final SchemaSnapshot snapshot;

    KeyDefaults(Dialect dialect, SchemaSnapshot snapshot) {
        this.dialect = dialect;
        this.stateStore = dialect.getStateStore();
        this.snapshot = snapshot;
    }

    /** Ignores a default that the user has set after finish removed another generator. */
    Optional<String> findDefault(Key key) {
        StateEntry.Finished finished = snapshot.finishedEntries.get(key.id());
        return snapshot.catalog
                .findValueExpression(key.id())
                .filter(expression -> !expression.computed()
                        && (finished == null || finished.generator() instanceof StateEntry.DefaultExpression))
                .map(ValueExpression::sql);
    }

    /** Installs what replaces the expression before it removes the expression, so that no insert fails in between. */
    List<Script> buildFinishScripts(Key key, String expression, InsertsWithoutId action) {
        List<Script> scripts = new ArrayList<>(List.of(Script.withoutRewrite(
                "",
                SqlStatement.toPlain(
                        stateStore.buildCreateTable(),
                        stateStore.buildUpsert(
                                new StateEntry.Finished(key.id(), new StateEntry.DefaultExpression(expression), 0))))));
        scripts.addAll(dialect.buildFinishScripts(snapshot.catalog, key, null, action));
        if (action == InsertsWithoutId.REJECT) {
            // Only a default of the column itself hides the default of its domain.
            boolean domain = key.column().kind() == Column.Kind.INTEGER
                    && key.column().wideType().isEmpty();
            scripts.add(buildScript(
                    key,
                    dialect.getSyntax().alterColumn(key.column()) + (domain ? " SET DEFAULT NULL" : " DROP DEFAULT")));
        }
        return scripts;
    }

    List<Script> buildUndoFinishScripts(Key key, String expression) {
        List<Script> scripts = new ArrayList<>(List.of(
                buildScript(key, dialect.getSyntax().alterColumn(key.column()) + " SET DEFAULT (" + expression + ")")));
        scripts.addAll(dialect.buildDropMissingIdTriggerScripts(snapshot.catalog, key));
        scripts.add(Script.withoutRewrite(
                "", SqlStatement.toPlain(stateStore.buildDelete(StateEntry.Finished.class, key.id()))));
        return scripts;
    }

    private Script buildScript(Key key, String... statements) {
        return new Script(
                "Locks " + snapshot.catalog.formatName(key.table()) + " for a moment.",
                SqlStatement.toPlain(statements),
                List.of(key.table()),
                null);
    }
}
