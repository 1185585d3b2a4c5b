package dev.idgen.migrate.internal.database.mysql;

import dev.idgen.internal.sql.MissingIdSql;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.MissingIdTrigger;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the scripts that install and remove a key's {@link MissingIdTrigger}. */
final class MySqlMissingIdTriggers {
    private final MySqlSyntax sql;

    MySqlMissingIdTriggers(MySqlSyntax sql) {
        this.sql = sql;
    }

    /**
     * Creates the new trigger before it drops the other, so that an interruption leaves the key with one.
     *
     * @param action null to remove the trigger
     */
    List<Script> buildScripts(Catalog catalog, Column key, @Nullable InsertsWithoutId action) {
        List<SqlStatement> statements = new ArrayList<>();
        if (action != null && !MissingIdTrigger.isInstalled(catalog, key, action)) {
            statements.add(new SqlStatement.CreateTrigger(buildCreateTrigger(key, action)));
        }
        boolean setsDefault = !statements.isEmpty() && action == InsertsWithoutId.FILL && !key.isGenerated();
        if (setsDefault) {
            statements.add(new SqlStatement.Plain(
                    MissingIdSql.buildSetPlaceholderDefault(sql.quoteTable(key.table()), sql.quote(key.name()))));
        }
        for (InsertsWithoutId other : InsertsWithoutId.values()) {
            if (other != action && MissingIdTrigger.isInstalled(catalog, key, other)) {
                statements.add(new SqlStatement.Plain(
                        "DROP TRIGGER IF EXISTS " + sql.quoteTable(MissingIdTrigger.getName(key, other))));
            }
        }
        return statements.isEmpty()
                ? List.of()
                : List.of(new Script(
                        "Locks " + catalog.formatName(key.table()) + " for a moment.",
                        sql.wrapInWriteLock(List.of(key.table()), statements),
                        setsDefault ? List.of(key.table()) : List.of(),
                        null));
    }

    private String buildCreateTrigger(Column key, InsertsWithoutId action) {
        String trigger = sql.quoteTable(MissingIdTrigger.getName(key, action));
        String table = sql.quoteTable(key.table());
        // A trigger resolves an unqualified function in the database of its table.
        String functionSchema = sql.isInDefaultSchema(key.table()) ? "" : sql.quote(sql.getDefaultSchema()) + ".";
        return switch (action) {
            case FILL ->
                MissingIdSql.buildFillingTrigger(
                        trigger, table, sql.quote(key.name()), functionSchema + MissingIdSql.NEXT_ID);
            case REJECT -> MissingIdSql.buildRejectingTrigger(trigger, table, sql.quote(key.name()));
        };
    }
}
