package dev.idgen.migrate.internal.database.postgresql;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Redefinition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Builds the transaction that installs corrected definitions. The user reviews and runs it. */
final class PostgresCorrections {
    private PostgresCorrections() {}

    static String buildScript(Session session, PostgresSyntax sql, Map<Definition, String> corrections) {
        Map<Redefinition.Recreated, String> recreated = new LinkedHashMap<>();
        List<String> replaced = new ArrayList<>();
        corrections.forEach((definition, corrected) -> {
            if (!(definition.redefinition() instanceof Redefinition.Recreated object)) {
                return;
            }
            if (!object.view()
                    && PostgresRoutines.getHeader(corrected).equals(PostgresRoutines.getHeader(definition.sql()))) {
                replaced.add(corrected.strip());
            } else if (PostgresDependents.findForRedefinition(session, sql, Map.of(object, corrected))
                    .getRefusals()
                    .isEmpty()) {
                recreated.put(object, corrected);
            } else if (!object.view()
                    && !PostgresRoutines.getSignature(corrected)
                            .equals(PostgresRoutines.getSignature(definition.sql()))) {
                // A check or an index uses the routine. It selects this overload when widen rebuilds it.
                replaced.addAll(new PostgresRoutines(session, sql).buildCreateStatements(object.objectId(), corrected));
            }
        });
        PostgresDependents dependents = PostgresDependents.findForRedefinition(session, sql, recreated);
        String statements = Stream.of(dependents.getDropStatements(), dependents.getCreateStatements(), replaced)
                        .flatMap(List::stream)
                        .filter(statement -> !statement.equals(PostgresRoutines.SKIP_BODY_VALIDATION))
                        .map(statement -> statement + ";\n")
                        .collect(joining())
                + StoredCode.buildEnclosedStatements(corrections);
        return statements.isEmpty()
                ? ""
                : "BEGIN;\n" + PostgresRoutines.SKIP_BODY_VALIDATION + ";\n" + statements + "COMMIT;\n";
    }
}
