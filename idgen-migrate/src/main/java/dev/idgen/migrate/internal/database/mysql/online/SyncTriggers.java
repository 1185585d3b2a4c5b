package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Builds the triggers that repeat each write to a table in its shadow table. */
final class SyncTriggers {
    static final List<String> EVENTS = List.of("DELETE", "UPDATE", "INSERT");

    /**
     * A sync trigger sets this to its statement's time, which disables the copies of user triggers for that statement.
     */
    static final String SYNCING_VARIABLE = "@idgen_syncing";

    private static final String CONSTRAINT_VIOLATIONS = Stream.of(
                    MySqlErrorCodes.DUPLICATE_ENTRY,
                    MySqlErrorCodes.ROW_IS_REFERENCED,
                    MySqlErrorCodes.NO_REFERENCED_ROW,
                    MySqlErrorCodes.CASCADE_DUPLICATE_KEY,
                    MySqlErrorCodes.CASCADE_DUPLICATE_KEY_UNKNOWN_CHILD)
            .map(String::valueOf)
            .collect(joining(", "));

    private final MySqlSyntax sql;
    private final ShadowTable shadowTable;

    SyncTriggers(MySqlSyntax sql, ShadowTable shadowTable) {
        this.sql = sql;
        this.shadowTable = shadowTable;
    }

    /**
     * Builds the trigger for {@code event}. It inserts the old row into the shadow before changing it there, because a
     * write that finds no row takes a gap lock, on which the application's transactions deadlock. Until {@link
     * BarrierTable#EXACT_FLAG} is set, the shadow may contain rows that a cascade has deleted from the table, so the
     * trigger ignores constraint violations and the comparison repairs the row later.
     *
     * @param firstUserTrigger the user's first AFTER trigger for the event. The sync trigger precedes it, because its
     * writes to other tables need the row in the shadow
     * @param generatedValueCheck the statement of the {@link GeneratedValueMonitor}
     */
    String buildCreateTrigger(
            String event, BarrierTable barrier, Optional<String> firstUserTrigger, String generatedValueCheck) {
        List<String> columnNames = shadowTable.readColumns().stream()
                .map(column -> sql.quote(column.name()))
                .toList();
        String target = sql.quoteTable(shadowTable.shadow);
        String assignments = columnNames.stream()
                .map(name -> target + "." + name + " = NEW." + name)
                .collect(joining(", "));
        String oldRow = shadowTable.buildSameKeyCondition(target, "OLD");
        UnaryOperator<String> insert = row -> "INSERT INTO %s (%s) VALUES (%s) ON DUPLICATE KEY UPDATE "
                .formatted(
                        target,
                        String.join(", ", columnNames),
                        columnNames.stream().map(name -> row + "." + name).collect(joining(", ")));
        String insertOldRow = "BEGIN DECLARE CONTINUE HANDLER FOR " + MySqlErrorCodes.NO_REFERENCED_ROW + " BEGIN END; "
                + insert.apply("OLD") + shadowTable.buildNoOpAssignment() + "; END;\n  ";
        String write = switch (event) {
            case "INSERT" -> insert.apply("NEW") + assignments;
            case "UPDATE" ->
                insertOldRow + wrapInSkippedRowCheck("UPDATE " + target + " SET " + assignments + " WHERE " + oldRow);
            default -> insertOldRow + "DELETE FROM " + target + " WHERE " + oldRow;
        };
        return """
                CREATE TRIGGER %s AFTER %s ON %s FOR EACH ROW %sBEGIN
                  DECLARE CONTINUE HANDLER FOR %s BEGIN
                    IF %s THEN RESIGNAL; END IF;
                  END;
                  SET %s = NOW(6);
                  %s;%s
                END""".formatted(
                        sql.quoteTable(getTriggerName(event)),
                        event,
                        sql.quoteTable(shadowTable.table),
                        firstUserTrigger
                                .map(name -> "PRECEDES " + sql.quote(name) + " ")
                                .orElse(""),
                        CONSTRAINT_VIOLATIONS,
                        barrier.buildFlagCondition(BarrierTable.EXACT_FLAG),
                        SYNCING_VARIABLE,
                        write,
                        event.equals("DELETE") ? "" : generatedValueCheck);
    }

    private TableName getTriggerName(String event) {
        return shadowTable.table.deriveObjectName("sync_" + event.toLowerCase(Locale.ROOT));
    }

    /** MariaDB also fires the trigger for a row that UPDATE IGNORE has skipped. Such an update must not be repeated. */
    private String wrapInSkippedRowCheck(String update) {
        if (!sql.isMariaDb()) {
            return update;
        }
        return "IF %s OR NOT EXISTS (SELECT 1 FROM %s t WHERE %s AND %s LOCK IN SHARE MODE) THEN %s; END IF"
                .formatted(
                        shadowTable.buildSameValuesCondition(shadowTable.readColumns(), "NEW", "OLD"),
                        sql.quoteTable(shadowTable.table),
                        shadowTable.buildSameKeyCondition("t", "OLD"),
                        shadowTable.buildSameValuesCondition(shadowTable.readColumns(), "t", "OLD"),
                        update);
    }
}
