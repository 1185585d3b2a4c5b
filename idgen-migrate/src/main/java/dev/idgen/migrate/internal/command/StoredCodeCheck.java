package dev.idgen.migrate.internal.command;

import dev.idgen.migrate.Report;
import dev.idgen.migrate.internal.analysis.KeyCheck;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.flow.KeyFlow;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.Key;
import java.util.List;

/** Reports the routines, triggers, views and other stored code that a key's migration would break. */
final class StoredCodeCheck implements KeyCheck {
    private final Dialect dialect;
    private final KeyFlow flow;

    StoredCodeCheck(Dialect dialect, MigrationSettings settings, Catalog catalog) {
        this.dialect = dialect;
        this.flow = new KeyFlow(catalog, dialect.readStoredCode(catalog), settings.ignoredCode());
    }

    List<Report.Hazard> findHazards(Key key) {
        return flow.findHazards(key);
    }

    @Override
    public List<String> findProblems(Key key) {
        List<String> objects =
                findHazards(key).stream().map(Report.Hazard::routine).distinct().toList();
        return objects.isEmpty()
                ? List.of()
                : List.of(
                        "A Snowflake id would fail in " + String.join(", ", objects)
                                + ". Run plan for SQL that corrects the code, widen a column with --also, or pass --ignore-code NAME for code that is safe.");
    }

    List<String> findRefusals(List<Column> columns) {
        return flow.findFailuresAfterWiden(columns).stream()
                .map(failure -> "The " + failure.routine() + " would fail for every id: it " + failure.detail() + ".")
                .toList();
    }

    /** Returns the commented SQL that corrects the code for {@code keys}, or the empty string. */
    String buildCorrectionScript(List<Key> keys) {
        String script = dialect.buildCorrectionScript(flow.buildCorrections(keys));
        return script.isEmpty()
                ? ""
                : "-- Review and run this SQL. It corrects the stored code, and works before and after widen.\n"
                        + script + "-- End of the corrections.\n";
    }
}
