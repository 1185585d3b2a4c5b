package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.schema.Column;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/** Collects every reason to refuse a widen, for the blocking way, the online way and {@code plan} alike. */
final class WidenPreconditions {
    private WidenPreconditions() {}

    /** With {@code executing} false, it omits the checks that depend on this user's privileges or create tables. */
    static void require(
            Dialect dialect,
            SchemaSnapshot snapshot,
            StoredCodeCheck storedCode,
            List<Column> narrowColumns,
            boolean executing,
            Predicate<Rewrite> runsOnline) {
        List<String> refusals = new ArrayList<>();
        narrowColumns.stream()
                .filter(column -> column.wideType().isEmpty())
                .forEach(
                        column -> refusals.add(
                                snapshot.catalog.formatName(column.id()) + " has the type " + column.type()
                                        + ", whose properties BIGINT would lose. Give it a plain integer type, or one that holds 19 digits."));
        refusals.addAll(storedCode.findRefusals(narrowColumns));
        List<Column> changeableColumns = narrowColumns.stream()
                .filter(column -> !column.wideType().isEmpty())
                .toList();
        for (List<Column> group : snapshot.familyResolver.groupConnectedColumns(changeableColumns)) {
            Rewrite rewrite = Rewrite.widen(group);
            List<String> blockingRefusals = dialect.findBlockingWidenRefusals(snapshot.catalog, rewrite);
            if (!blockingRefusals.isEmpty() && !runsOnline.test(rewrite)) {
                refusals.addAll(blockingRefusals);
            }
            refusals.addAll(dialect.findWidenRefusals(snapshot.catalog, rewrite, executing));
        }
        if (!refusals.isEmpty()) {
            throw new IdGenException(
                    "The columns cannot be widened yet. Nothing was changed."
                            + refusals.stream()
                                    .distinct()
                                    .map(refusal -> "\n  " + refusal)
                                    .collect(joining()) + "\n",
                    ("Remove these causes, and run the command again.\n"
                                    + storedCode.buildCorrectionScript(snapshot.keys.stream()
                                            .filter(key -> !Collections.disjoint(
                                                    key.family().keySet(), narrowColumns))
                                            .toList()))
                            .strip());
        }
    }
}
