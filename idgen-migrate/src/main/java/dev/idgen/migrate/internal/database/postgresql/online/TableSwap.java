package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.postgresql.PostgresDependents;
import dev.idgen.migrate.internal.database.postgresql.PostgresInventory;
import dev.idgen.migrate.internal.database.postgresql.PostgresSequences;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Replaces the source tables with their shadows, in statements that read no row. The constructor reads the catalog, and
 * needs a lock that blocks schema changes. {@link #execute} needs exclusive locks in the same transaction.
 */
final class TableSwap {
    private final Session session;
    private final ForeignKeys foreignKeys;
    private final PostgresInventory inventory;
    private final List<String> statements = new ArrayList<>();

    /** {@code keptNames} holds the future name of each old table, and is empty if the old tables are dropped. */
    TableSwap(
            Session session,
            PostgresSyntax sql,
            Rewrite rewrite,
            List<SourceTable> tables,
            ShadowViews views,
            Map<TableName, TableName> keptNames) {
        Function<TableName, TableName> getOldName =
                table -> keptNames.getOrDefault(table, table.deriveObjectName("old"));
        this.session = session;
        List<TableName> names = tables.stream().map(SourceTable::name).toList();
        List<TableName> relations =
                Stream.concat(names.stream(), views.getNames().stream()).toList();
        this.foreignKeys = new ForeignKeys(session, sql, names);
        this.inventory = new PostgresInventory(session, sql, names);
        PostgresDependents dependents = PostgresDependents.findForTables(session, sql, names, views.getOids());
        LogicalReplication replication = new LogicalReplication(session, sql, names);
        ShadowIndexes indexes = new ShadowIndexes(session, sql);
        ShadowTables shadows = new ShadowTables(session, sql, tables);
        TableProperties properties = new TableProperties(session, sql);

        statements.addAll(dependents.getDropStatements());
        statements.addAll(foreignKeys.buildDropStatements());
        statements.addAll(replication.buildDropStatements());
        for (TableName table : names) {
            statements.add(ChangeLog.buildDrop(sql, table));
            statements.add(sql.buildRename(table, getOldName.apply(table)));
        }
        relations.forEach(relation -> statements.add(sql.buildRename(relation.deriveObjectName("new"), relation)));
        for (ShadowIndexes.Index index : indexes.readIndexes(relations)) {
            if (names.contains(index.table())) {
                String oldName = getOldName.apply(index.table()).name() + "_"
                        + index.name().name();
                statements.add(sql.buildRename(
                        index.name(),
                        new TableName(index.name().schema(), Identifiers.computeDigest(oldName))
                                .deriveObjectName("old")));
            }
            statements.add(sql.buildRename(index.getShadowName(), index.name()));
        }
        relations.forEach(relation -> statements.addAll(shadows.buildStorageSettings(relation, relation)));
        tables.forEach(table -> statements.addAll(properties.buildStatements(table, getOldName.apply(table.name()))));
        statements.addAll(new PostgresSequences(session, sql).buildWidenStatements(rewrite.columns()));
        statements.addAll(indexes.buildProperties(relations));
        statements.addAll(foreignKeys.buildAddStatements());
        statements.addAll(dependents.getCreateStatements());
        statements.addAll(properties.buildFinalStatements(names));
        statements.addAll(replication.buildAddStatements());
        // Without CASCADE, this fails if any object still depends on an old table.
        String dropOldTables =
                names.stream().map(getOldName).map(sql::quoteTable).collect(joining(", ", "DROP TABLE ", ""));
        statements.add(
                keptNames.isEmpty()
                        ? dropOldTables
                        : "SAVEPOINT old_tables; " + dropOldTables + "; ROLLBACK TO old_tables");
    }

    List<StateEntry> getPendingEntries() {
        return foreignKeys.getPendingEntries();
    }

    /** Swaps the tables, and throws if the catalog then differs in an object that {@code ignored} does not accept. */
    void execute(Predicate<String> ignored) {
        // Few round trips keep the locks short. The driver does not split the text that follows BEGIN ATOMIC.
        StringBuilder batch = new StringBuilder();
        for (String statement : statements) {
            batch.append(statement).append(";\n");
            if (statement.contains("BEGIN ATOMIC")) {
                session.execute(batch.toString());
                batch.setLength(0);
            }
        }
        session.execute(batch.toString());
        inventory.requireUnchanged(ignored.or(foreignKeys::isPostponed));
    }
}
