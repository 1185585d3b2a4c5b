package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.MySqlLocks;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.MySqlTable;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Builds a shadow's non-unique indexes after the copy, which is much faster than maintaining them row by row. Unique
 * indexes stay in place, because the sync triggers rely on them.
 */
final class DeferredIndexes {
    private static final String ONLINE_CLAUSES = ", ALGORITHM = INPLACE, LOCK = NONE";

    /** An index on plain columns, whose text has no question mark in place of a character that cannot be shown. */
    private static final Pattern DEFERRABLE_INDEX = Pattern.compile("KEY (?!.*[(,]\\()[^?]*", Pattern.DOTALL);

    private final Session session;
    private final MySqlSyntax sql;
    private final ShadowTable shadowTable;

    DeferredIndexes(Session session, MySqlSyntax sql, ShadowTable shadowTable) {
        this.session = session;
        this.sql = sql;
        this.shadowTable = shadowTable;
    }

    /**
     * Drops the indexes of the empty shadow, if a trial shows that they can be added again online and in the same
     * order. Otherwise leaves the shadow as {@code rewrite} creates it.
     */
    void dropFromShadow(Rewrite rewrite) {
        List<String> indexes = listIndexes(shadowTable.table);
        if (indexes.isEmpty()
                || !indexes.stream().allMatch(DEFERRABLE_INDEX.asMatchPredicate())
                || shadowTable.hasGeneratedColumns()) {
            return;
        }
        List<String> expectedParts = readParts(shadowTable.shadow);
        String drop = buildAlter(indexes, index -> "DROP KEY " + sql.quote(getName(index)));
        boolean restorable = RetryPolicy.tryExecute(
                        () -> session.execute(
                                List.of(drop, buildAlter(indexes, index -> "ADD " + index) + ONLINE_CLAUSES)),
                        _ -> true)
                && readParts(shadowTable.shadow).equals(expectedParts);
        if (restorable) {
            session.execute(drop);
        } else {
            session.execute("DROP TABLE " + sql.quoteTable(shadowTable.shadow));
            session.execute(shadowTable.buildCreateStatements(rewrite));
        }
    }

    /** Lists the definitions of the indexes that the shadow does not have yet. */
    List<String> findMissingIndexes() {
        List<String> existing = listIndexes(shadowTable.shadow).stream()
                .map(DeferredIndexes::getName)
                .toList();
        return listIndexes(shadowTable.table).stream()
                .filter(index -> !existing.contains(getName(index)))
                .toList();
    }

    /** The build needs a brief lock at its start and at its end. If either attempt times out, it starts again. */
    void buildIndexes(List<String> indexes, MySqlLocks locks, RunControl control) {
        String description = "the index build on " + shadowTable.table.name();
        locks.acquireWithLongStatement(
                description, List.of(shadowTable.shadow.schema(), shadowTable.shadow.name()), () -> {
                    // A cancellation can arrive just after the statement has committed.
                    if (!findMissingIndexes().isEmpty()) {
                        control.executeMonitored(
                                description,
                                session,
                                buildAlter(indexes, index -> "ADD " + index) + ONLINE_CLAUSES,
                                _ -> List.of());
                    }
                });
    }

    private String buildAlter(List<String> indexes, UnaryOperator<String> buildClause) {
        return indexes.stream()
                .map(buildClause)
                .collect(joining(", ", "ALTER TABLE " + sql.quoteTable(shadowTable.shadow) + " ", ""));
    }

    private List<String> listIndexes(TableName table) {
        return readParts(table).stream().filter(part -> part.startsWith("KEY ")).toList();
    }

    private List<String> readParts(TableName table) {
        return MySqlTable.read(session, sql, table).parts();
    }

    private static String getName(String index) {
        return MySqlTable.parseQuotedNames(index).getFirst();
    }
}
