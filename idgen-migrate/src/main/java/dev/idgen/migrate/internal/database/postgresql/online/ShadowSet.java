package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresInventory;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The tables of one run as the catalog describes them now, with their shadows and change logs. */
final class ShadowSet {
    private final PostgresContext context;
    private final Session session;
    private final PostgresSyntax sql;
    private final Rewrite rewrite;
    private final List<SourceTable> tables;
    private final List<ChangeLog> logs;
    private final ShadowViews views;

    ShadowSet(PostgresContext context, Rewrite rewrite) {
        this.context = context;
        this.session = context.session();
        this.sql = context.sql();
        this.rewrite = rewrite;
        this.tables = SourceTable.readAll(session, sql, rewrite);
        this.logs = tables.stream()
                .filter(table -> !table.partitioned())
                .map(table -> new ChangeLog(session, sql, table))
                .toList();
        this.views = new ShadowViews(session, sql, getTableNames());
    }

    List<TableName> getTableNames() {
        return tables.stream().map(SourceTable::name).toList();
    }

    /** Returns the names of the tables and views that have a shadow. */
    List<TableName> getRelationNames() {
        return Stream.concat(getTableNames().stream(), views.getNames().stream())
                .toList();
    }

    /** Returns the names of the shadow tables and the logs. */
    List<TableName> getInternalTableNames() {
        return Stream.concat(
                        tables.stream().map(SourceTable::getShadowName),
                        logs.stream().map(log -> log.getTable().getLogName()))
                .toList();
    }

    /** Returns one log for each table that holds rows. */
    List<ChangeLog> getLogs() {
        return logs;
    }

    ShadowViews getViews() {
        return views;
    }

    /** Digests everything from which the shadows and the triggers are created. */
    String computeFingerprint() {
        return Identifiers.computeDigest(Stream.of(
                        new ShadowTables(session, sql, tables).buildCreateStatements(),
                        logs.stream().map(ChangeLog::buildLoggingFunction).toList(),
                        views.getDefinitions())
                .flatMap(List::stream)
                .sorted()
                .collect(joining("\n")));
    }

    /** Creates the empty shadows and starts the change capture, in one transaction with {@code stateStatements}. */
    void create(List<String> stateStatements) {
        context.locks()
                .runWithExclusiveLock(
                        getTableNames(), views.getNames().isEmpty() ? List.of() : views.getLockStatements(), () -> {
                            createTables();
                            session.execute(stateStatements);
                            return this::createViewsAndTriggers;
                        });
    }

    private void createTables() {
        new ShadowTables(session, sql, tables).create();
        logs.forEach(ChangeLog::create);
    }

    private void createViewsAndTriggers() {
        views.create();
        session.execute(logs.stream().map(ChangeLog::buildCreateTriggers).collect(joining(";\n")));
    }

    /** Swaps in empty shadows and rolls that back, so that an object that the swap would lose is found before the copy. */
    void rehearseSwap() {
        runWithSwapLocks(() -> {
            session.execute("SAVEPOINT rehearsal");
            createTables();
            ShadowIndexes indexes = new ShadowIndexes(session, sql);
            List<ShadowIndexes.Index> tableIndexes = indexes.readIndexes(getTableNames());
            tableIndexes.forEach(index -> session.execute(indexes.buildCreate(index)));
            session.execute(indexes.buildAttachStatements(tableIndexes));
            List<ShadowIndexes.Index> viewIndexes = indexes.readIndexes(views.getNames());
            TableSwap swap = prepareSwap(Map.of());
            return () -> {
                createViewsAndTriggers();
                viewIndexes.forEach(index -> session.execute(indexes.buildCreate(index)));
                swap.execute(object -> object.startsWith(PostgresInventory.VIEW_ROWS_PREFIX));
                session.execute("ROLLBACK TO rehearsal");
            };
        });
    }

    TableSwap prepareSwap(Map<TableName, TableName> keptNames) {
        return new TableSwap(session, sql, rewrite, tables, views, keptNames);
    }

    /** Locks the tables, their views and the tables at the other end of their foreign keys. */
    void runWithSwapLocks(Supplier<Runnable> prepare) {
        context.locks()
                .runWithExclusiveLock(
                        ForeignKeys.findConnectedTables(session, sql, getTableNames()),
                        views.getLockStatements(),
                        prepare);
    }
}
