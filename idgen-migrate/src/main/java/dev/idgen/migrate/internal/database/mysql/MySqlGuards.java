package dev.idgen.migrate.internal.database.mysql;

import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.MySqlTable;
import dev.idgen.migrate.internal.database.mysql.server.TicketGuard;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the scripts of guard, finish and rollback on MySQL and MariaDB. */
final class MySqlGuards {
    private final Session session;
    private final MySqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final MySqlMissingIdTriggers missingIdTriggers;

    /** MySQL copies a table to remove AUTO_INCREMENT, so it keeps the unused attribute unless a copy is requested. */
    private final boolean removesAutoIncrement;

    private final boolean copiesOnline;

    MySqlGuards(Session session, MySqlSyntax sql, MigrationStateStore stateStore, MigrationSettings settings) {
        this.session = session;
        this.sql = sql;
        this.stateStore = stateStore;
        this.missingIdTriggers = new MySqlMissingIdTriggers(sql);
        this.removesAutoIncrement =
                sql.isMariaDb() || settings.rewriteMethod() != MigrationSettings.RewriteMethod.BY_SIZE;
        this.copiesOnline = !sql.isMariaDb() && settings.rewriteMethod() == MigrationSettings.RewriteMethod.ONLINE;
    }

    List<Script> buildGuardScripts(Catalog catalog, Key key, GuardMode mode) {
        Column column = key.column();
        if (key.guardMode() != null) {
            return mode == GuardMode.TICKET && !hasMarkerComment(column)
                    ? List.of(Script.withoutRewrite("", SqlStatement.toPlain(buildSetMarkerComment(column, true))))
                    : List.of();
        }
        String lowCounter =
                "(SELECT COALESCE(MAX(auto_increment - 1), 0) FROM information_schema.tables WHERE %s AND auto_increment < %s)"
                        .formatted(sql.buildTableCondition(key.table()), GuardConstants.LOW_IDS_END);
        List<SqlStatement> statements = new ArrayList<>(SqlStatement.toPlain(
                stateStore.buildCreateTable(),
                stateStore.buildUpsert(new StateEntry.Guarded(key.id(), mode.name(), 0), lowCounter)));
        statements.addAll(
                mode == GuardMode.TICKET
                        ? buildInstallTicketGuard(column, lowCounter)
                        : buildSetCounter(column, GuardConstants.CEILING_START));
        return List.of(buildShortLockScript(catalog, key, statements, mode == GuardMode.CEILING));
    }

    /** Uses one lock, so that no insert can run between reading the counter and creating the trigger. */
    private List<SqlStatement> buildInstallTicketGuard(Column key, String counter) {
        String ticketTable = sql.quoteTable(TicketGuard.getTableName(key));
        String id = "NEW." + sql.quote(key.name());
        // An explicit low id advances AUTO_INCREMENT, so it must also advance the ticket counter.
        String trigger = """
                CREATE TRIGGER %1$s BEFORE INSERT ON %2$s FOR EACH ROW BEGIN
                  IF %3$s IS NULL OR %3$s = 0 THEN
                    INSERT INTO %4$s VALUES (NULL);
                    SET %3$s = LAST_INSERT_ID();
                    DELETE FROM %4$s WHERE id = %3$s;
                  ELSEIF %3$s BETWEEN 1 AND %5$s THEN
                    INSERT INTO %4$s VALUES (%3$s);
                    DELETE FROM %4$s WHERE id = %3$s;
                  END IF;
                END""".formatted(
                        sql.quoteTable(TicketGuard.getTriggerName(key)),
                        sql.quoteTable(key.table()),
                        id,
                        ticketTable,
                        GuardConstants.LOW_IDS_END - 1);
        List<SqlStatement> statements = new ArrayList<>(SqlStatement.toPlain("CREATE TABLE IF NOT EXISTS " + ticketTable
                + " (id BIGINT NOT NULL AUTO_INCREMENT PRIMARY KEY) ENGINE=InnoDB"));
        statements.addAll(sql.wrapInWriteLock(
                List.of(key.table(), TicketGuard.getTableName(key)),
                List.of(
                        new SqlStatement.Plain("REPLACE INTO %s VALUES (GREATEST(%s, (%s)))"
                                .formatted(ticketTable, counter, sql.selectMaxLowId(key))),
                        new SqlStatement.Plain("DELETE FROM " + ticketTable),
                        new SqlStatement.CreateTrigger(trigger),
                        new SqlStatement.Plain(buildSetMarkerComment(key, true)))));
        return statements;
    }

    /**
     * Sets or clears the table comment from which the application's start-up check detects the guard. A user without
     * the TRIGGER privilege cannot see the trigger itself.
     */
    private String buildSetMarkerComment(Column key, boolean guarded) {
        return "ALTER TABLE " + sql.quoteTable(TicketGuard.getTableName(key)) + " COMMENT = "
                + sql.quoteLiteral(guarded ? "idgen guards " + key.table().name() : "");
    }

    private boolean hasMarkerComment(Column key) {
        return session.hasRows("SELECT 1 FROM information_schema.tables WHERE table_comment <> '' AND "
                + sql.buildTableCondition(TicketGuard.getTableName(key)));
    }

    private List<SqlStatement> buildRemoveTicketGuard(Column key, boolean tableExists) {
        List<SqlStatement> statements = new ArrayList<>();
        if (tableExists) {
            statements.addAll(sql.wrapInWriteLock(
                    List.of(key.table(), TicketGuard.getTableName(key)),
                    SqlStatement.toPlain(
                            buildSetMarkerComment(key, false),
                            "DROP TRIGGER IF EXISTS " + sql.quoteTable(TicketGuard.getTriggerName(key)))));
            statements.add(new SqlStatement.Plain("DROP TABLE " + sql.quoteTable(TicketGuard.getTableName(key))));
        }
        return statements;
    }

    /** The server uses the highest id plus one if {@code nextId} is lower than that. */
    private List<SqlStatement> buildSetCounter(Column key, long nextId) {
        return sql.wrapInWriteLock(
                List.of(key.table()),
                SqlStatement.toPlain("ALTER TABLE " + sql.quoteTable(key.table()) + " AUTO_INCREMENT = " + nextId));
    }

    List<Script> buildUndoGuardScripts(Catalog catalog, Key key, StateEntry.Guarded guarded) {
        List<SqlStatement> statements = new ArrayList<>(buildRemoveTicketGuard(
                key.column(), session.hasRows(sql.buildTableExistsQuery(TicketGuard.getTableName(key.column())))));
        if (key.guardMode() == GuardMode.CEILING) {
            statements.addAll(buildSetCounter(key.column(), guarded.counter() + 1));
        }
        statements.add(new SqlStatement.Plain(stateStore.buildDelete(StateEntry.Guarded.class, key.id())));
        return List.of(buildShortLockScript(catalog, key, statements, key.guardMode() == GuardMode.CEILING));
    }

    /** Removes the guard last, because it is required until the key's new trigger exists. */
    List<Script> buildFinishScripts(Catalog catalog, Key key, @Nullable GuardMode mode, InsertsWithoutId action) {
        Column column = key.column();
        List<Script> scripts = new ArrayList<>();
        if (mode != null) {
            String counter = "(SELECT auto_increment - 1 FROM information_schema.tables WHERE %s)"
                    .formatted(sql.buildTableCondition(
                            mode == GuardMode.TICKET ? TicketGuard.getTableName(column) : key.table()));
            scripts.add(Script.withoutRewrite(
                    "",
                    SqlStatement.toPlain(
                            stateStore.buildCreateTable(),
                            stateStore.buildUpsert(
                                    new StateEntry.Finished(key.id(), new StateEntry.AutoIncrement(mode), 0),
                                    counter))));
        }
        List<Script> triggerScripts = missingIdTriggers.buildScripts(catalog, column, action);
        // The trigger marks the key as finished, so it follows an online copy, which can be aborted. It precedes a
        // blocking copy, because the inserts that wait for that copy run as soon as AUTO_INCREMENT is removed.
        boolean createsTriggerLast = column.isGenerated() && copiesOnline;
        scripts.addAll(createsTriggerLast ? List.of() : triggerScripts);
        if (column.isGenerated() && !removesAutoIncrement) {
            // The ticket table stays, because its comment tells the application's start-up check that the key is safe.
            if (mode == GuardMode.TICKET || TicketGuard.isInstalled(catalog, column)) {
                String dropTrigger = "DROP TRIGGER IF EXISTS " + sql.quoteTable(TicketGuard.getTriggerName(column));
                scripts.add(Script.withoutRewrite(
                        "", sql.wrapInWriteLock(List.of(key.table()), SqlStatement.toPlain(dropTrigger))));
            }
            return scripts;
        }
        if (column.isGenerated()) {
            Rewrite rewrite = new Rewrite(Rewrite.Change.DROP_AUTO_INCREMENT, List.of(column), 0);
            if (!sql.isMariaDb()) {
                scripts.add(buildRewriteScript(catalog, rewrite, List.of()));
                scripts.addAll(createsTriggerLast ? triggerScripts : List.of());
            } else {
                MySqlTable table = MySqlTable.read(session, sql, key.table());
                String alterTable = action == InsertsWithoutId.FILL
                        ? table.buildReplaceAutoIncrementWithDefault(sql, column)
                        : table.buildAlterTable(sql, key.table(), rewrite, List.of());
                scripts.add(buildShortLockScript(
                        catalog,
                        key,
                        sql.wrapInWriteLock(List.of(key.table()), SqlStatement.toPlain(alterTable)),
                        true));
            }
        }
        if (mode == GuardMode.TICKET || session.hasRows(sql.buildTableExistsQuery(TicketGuard.getTableName(column)))) {
            scripts.add(Script.withoutRewrite("", buildRemoveTicketGuard(column, true)));
        }
        return scripts;
    }

    /** Restores the guard before AUTO_INCREMENT, or in the same statement. */
    List<Script> buildUndoFinishScripts(Catalog catalog, Key key, StateEntry.Finished finished) {
        Column column = key.column();
        boolean ticketMode =
                finished.generator() instanceof StateEntry.AutoIncrement(GuardMode mode) && mode == GuardMode.TICKET;
        List<Script> scripts = new ArrayList<>();
        if (ticketMode) {
            scripts.add(Script.withoutRewrite(
                    "",
                    TicketGuard.isInstalled(catalog, column)
                            ? SqlStatement.toPlain(buildSetMarkerComment(column, true))
                            : buildInstallTicketGuard(column, String.valueOf(finished.counter()))));
        }
        if (!column.isGenerated()) {
            long nextId = ticketMode ? 1 : Math.max(finished.counter() + 1, GuardConstants.CEILING_START);
            scripts.add(buildRewriteScript(
                    catalog,
                    new Rewrite(Rewrite.Change.ADD_AUTO_INCREMENT, List.of(column), nextId),
                    List.of("AUTO_INCREMENT = " + nextId)));
        }
        scripts.addAll(missingIdTriggers.buildScripts(catalog, column, null));
        scripts.add(Script.withoutRewrite(
                "", SqlStatement.toPlain(stateStore.buildDelete(StateEntry.Finished.class, key.id()))));
        return scripts;
    }

    private Script buildRewriteScript(Catalog catalog, Rewrite rewrite, List<String> furtherClauses) {
        TableName table = rewrite.tables().getFirst();
        return new Script(
                "Blocks reads and writes of " + catalog.formatName(table) + " while it is copied.",
                sql.wrapInWriteLock(
                        List.of(table),
                        SqlStatement.toPlain(MySqlTable.read(session, sql, table)
                                .buildAlterTable(sql, table, rewrite, furtherClauses))),
                rewrite);
    }

    private static Script buildShortLockScript(
            Catalog catalog, Key key, List<SqlStatement> statements, boolean altersTable) {
        return new Script(
                "Locks " + catalog.formatName(key.table()) + " for a moment.",
                statements,
                altersTable ? List.of(key.table()) : List.of(),
                null);
    }
}
