package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Optional;

/**
 * Moves the user's triggers to the shadow so that each fires exactly once for each write, even if the run is killed.
 *
 * <p>A trigger cannot be moved or renamed, and its name is unique in the database. Before the swap, the shadow
 * therefore gets a copy that does nothing for the writes of the sync triggers. After the swap, the trigger is created
 * again under its original name, which disables the copy, and the copy is dropped.
 */
final class UserTriggers {
    // These two enclose the original body in a copy. A resumed run searches for them, so they are a stored format.
    private static final String BODY_PREFIX = " THEN BEGIN END; ELSE\n";
    private static final String BODY_SUFFIX = "\n; END IF";

    record Trigger(TableName name, String timing, String event, String definer) {}

    private record Source(Trigger trigger, String sqlMode, String collation, String updateColumns, String body) {}

    private final Session session;
    private final MySqlSyntax sql;
    private final ShadowTable shadowTable;

    UserTriggers(Session session, MySqlSyntax sql, ShadowTable shadowTable) {
        this.session = session;
        this.sql = sql;
        this.shadowTable = shadowTable;
    }

    /** Lists all triggers on {@code table}, including idgen's own, in the order in which they fire. */
    List<Trigger> listTriggers(TableName table) {
        return session.query(
                "SELECT trigger_schema, trigger_name, action_timing, event_manipulation, definer FROM information_schema.triggers WHERE "
                        + buildTableCondition(table) + " ORDER BY action_order, trigger_name",
                row -> new Trigger(
                        Session.readTableName(row, 1), row.getString(3), row.getString(4), row.getString(5)));
    }

    private String buildTableCondition(TableName table) {
        return "event_object_schema = " + sql.quoteLiteral(table.schema()) + " AND event_object_table = "
                + sql.quoteLiteral(table.name());
    }

    /** Lists all triggers but the sync triggers. The ticket guard's trigger is included. */
    List<Trigger> listUserTriggers() {
        return listTriggers(shadowTable.table).stream()
                .filter(trigger -> !trigger.name().name().startsWith(Identifiers.SYNC_PREFIX))
                .toList();
    }

    Optional<String> findFirstAfterTrigger(String event) {
        return listUserTriggers().stream()
                .filter(trigger ->
                        trigger.timing().equals("AFTER") && trigger.event().equals(event))
                .map(trigger -> trigger.name().name())
                .findFirst();
    }

    /** Digests the definitions of the user's triggers. */
    String computeFingerprint() {
        return Identifiers.computeDigest(listUserTriggers().stream()
                .map(trigger -> formatForFingerprint(readSource(trigger)))
                .sorted()
                .collect(joining()));
    }

    /** A stored format: an interrupted run resumes only if the digest of this text is unchanged. */
    private static String formatForFingerprint(Source source) {
        Trigger trigger = source.trigger();
        return "Source[trigger=Trigger[name=TableName[schema=%s, name=%s], timing=%s, event=%s, definer=%s], sqlMode=%s, collation=%s, body=%s]"
                .formatted(
                        trigger.name().schema(),
                        trigger.name().name(),
                        trigger.timing(),
                        trigger.event(),
                        trigger.definer(),
                        source.sqlMode(),
                        source.collation(),
                        source.body() + source.updateColumns());
    }

    /**
     * Returns a task, to be run under the write lock, that creates the copy. On MariaDB the copy queries whether its
     * original has been restored. MySQL would answer from the transaction's snapshot, so there it reads a barrier flag.
     */
    Runnable prepareCopyToShadow(Trigger original, BarrierTable barrier) {
        Source source = readSource(original);
        String restoredCondition = sql.isMariaDb()
                ? "EXISTS (SELECT 1 FROM information_schema.triggers WHERE %s AND trigger_name = %s)"
                        .formatted(
                                buildTableCondition(shadowTable.table),
                                sql.quoteLiteral(original.name().name()))
                : barrier.buildFlagCondition(getRestoredFlag(original.name()));
        String body = "IF " + SyncTriggers.SYNCING_VARIABLE + " <=> NOW(6) OR " + restoredCondition + BODY_PREFIX
                + source.body() + BODY_SUFFIX;
        return () -> executeWithTriggerSettings(
                source, buildCreateTrigger(source, original.name().deriveObjectName("copy"), shadowTable.shadow, body));
    }

    /** Returns a task, to be run under the write lock, that creates the trigger {@code name} and drops {@code copy}. */
    Runnable prepareRestore(TableName name, Trigger copy, BarrierTable barrier) {
        String drop = "DROP TRIGGER " + sql.quoteTable(copy.name());
        if (listTriggers(shadowTable.table).stream()
                .anyMatch(trigger -> trigger.name().equals(name))) {
            return () -> session.execute(drop);
        }
        Source source = readSource(copy);
        String body = source.body()
                .substring(
                        source.body().indexOf(BODY_PREFIX) + BODY_PREFIX.length(),
                        source.body().lastIndexOf(BODY_SUFFIX));
        boolean isLast = isLastForItsEvent(copy);
        String create = buildCreateTrigger(
                source,
                name,
                shadowTable.table,
                (isLast ? "" : "PRECEDES " + sql.quote(copy.name().name()) + " ") + body);
        return () -> {
            if (!isLast && !sql.isMariaDb()) {
                barrier.reloadTriggers(shadowTable.table, "gate_reload");
            }
            try {
                // Use one call, which the server completes even if this process is killed.
                executeWithTriggerSettings(
                        source,
                        sql.isMariaDb() ? create : barrier.buildSetFlag(getRestoredFlag(name), true) + "; " + create);
            } catch (UncheckedSqlException e) {
                session.executeIfConnected(barrier.buildSetFlag(getRestoredFlag(name), false));
                throw e;
            }
            session.execute(drop);
        };
    }

    private boolean isLastForItsEvent(Trigger copy) {
        return listTriggers(shadowTable.table).stream()
                        .dropWhile(trigger -> !trigger.equals(copy))
                        .filter(trigger -> trigger.timing().equals(copy.timing())
                                && trigger.event().equals(copy.event()))
                        .filter(trigger -> !BarrierTable.isBarrierTrigger(trigger.name()))
                        .count()
                == 1;
    }

    private static String getRestoredFlag(TableName trigger) {
        return Identifiers.computeDigest(trigger.schema() + "." + trigger.name());
    }

    /** Uses SHOW CREATE TRIGGER, because the information schema returns the body without its escape sequences. */
    private Source readSource(Trigger trigger) {
        return session.query("SHOW CREATE TRIGGER " + sql.quoteTable(trigger.name()), row -> {
                    TriggerText text = TriggerText.parse(trigger.name().name(), row.getString(3));
                    return new Source(trigger, row.getString(2), row.getString(5), text.updateColumns(), text.body());
                })
                .getFirst();
    }

    private String buildCreateTrigger(Source source, TableName name, TableName table, String body) {
        Trigger trigger = source.trigger();
        int atIndex = trigger.definer().lastIndexOf('@');
        String host = trigger.definer().substring(atIndex + 1);
        String definer = sql.quote(trigger.definer().substring(0, atIndex))
                + (host.isEmpty() && sql.isMariaDb() ? "" : "@" + sql.quote(host));
        return "CREATE DEFINER = %s TRIGGER %s %s %s ON %s FOR EACH ROW %s"
                .formatted(
                        definer,
                        sql.quoteTable(name),
                        trigger.timing(),
                        trigger.event().replace(",", " OR ").replace("UPDATE", "UPDATE" + source.updateColumns()),
                        sql.quoteTable(table),
                        body);
    }

    /** A trigger stores the SQL mode and the collation of the session that creates it. */
    private void executeWithTriggerSettings(Source source, String statement) {
        session.execute(
                "SET @idgen_mode = @@sql_mode, @idgen_collation = @@collation_connection, sql_mode = %s, collation_connection = %s"
                        .formatted(sql.quoteLiteral(source.sqlMode()), sql.quoteLiteral(source.collation())));
        try {
            session.execute(statement);
        } finally {
            session.executeIfConnected("SET sql_mode = @idgen_mode, collation_connection = @idgen_collation");
        }
    }
}
