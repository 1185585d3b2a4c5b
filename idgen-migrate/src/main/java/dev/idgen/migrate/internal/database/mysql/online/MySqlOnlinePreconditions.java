package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.FloatDefaultCheck;
import dev.idgen.migrate.internal.database.mysql.server.InnoDbDictionary;
import dev.idgen.migrate.internal.database.mysql.server.MySqlBlockers;
import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.database.mysql.server.MySqlServerCheck;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.MySqlTable;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ForeignKey;
import java.util.ArrayList;
import java.util.List;

/** Finds the conditions that prevent an online run on MySQL and MariaDB. */
final class MySqlOnlinePreconditions {
    private final Session session;
    private final MySqlSyntax sql;
    private final Catalog catalog;
    private final List<String> problems = new ArrayList<>();

    MySqlOnlinePreconditions(Session session, MySqlSyntax sql, Catalog catalog) {
        this.session = session;
        this.sql = sql;
        this.catalog = catalog;
    }

    List<String> findUnmet(List<ShadowTable> shadowTables) {
        shadowTables.forEach(shadowTable ->
                checkTable(shadowTable, shadowTables.getFirst().table.schema()));
        problems.addAll(new InnoDbDictionary(session, sql)
                .describeInvisibleChildren(
                        catalog,
                        shadowTables.stream()
                                .map(shadowTable -> shadowTable.table)
                                .toList(),
                        _ -> true));
        if (session.hasRows("SELECT 1 FROM DUAL WHERE @@log_bin AND @@binlog_format = 'STATEMENT'")) {
            problems.add("binlog_format is STATEMENT, which cannot record the copy. Use ROW or MIXED.");
        }
        if (!RetryPolicy.tryExecute(
                () -> session.execute(buildSnapshotTransactionsQuery(session, sql, shadowTables)),
                failure -> failure.hasErrorCode(MySqlErrorCodes.PRIVILEGE_REQUIRED))) {
            problems.add("This user needs the PROCESS privilege to list the transactions that the swap must wait for.");
        }
        String version = session.queryString("SELECT VERSION()");
        if (!MySqlServerCheck.supportsOnlineRuns(version)) {
            problems.add("The server version is " + version + ", and an online run needs MySQL 8.0.22 or later.");
        } else if (MySqlMonitor.isReplica(session)) {
            problems.add("This server is a replica, and replicated rows fire no triggers. Run on its source.");
        }
        return problems;
    }

    private void checkTable(ShadowTable shadowTable, String barrierSchema) {
        String name = catalog.formatName(shadowTable.table);
        if (!session.hasRows(
                "SELECT 1 FROM information_schema.tables WHERE engine = 'InnoDB' AND table_type = 'BASE TABLE' AND "
                        + sql.buildTableCondition(shadowTable.table))) {
            problems.add(name + " is not a plain InnoDB table.");
        }
        List<String> key = catalog.getPrimaryKey(shadowTable.table);
        if (key.isEmpty()) {
            problems.add(name + " must be copied, and has no primary key.");
        } else if (shadowTable.readKeyColumns().stream()
                                .filter(KeyPositions::isScannable)
                                .count()
                        < key.size()
                || session.hasRows(
                        "SELECT 1 FROM information_schema.statistics WHERE index_name = 'PRIMARY' AND sub_part IS NOT NULL AND "
                                + sql.buildTableCondition(shadowTable.table))) {
            problems.add(
                    name
                            + " has a primary key that cannot be scanned in order: it uses a column prefix, or a type such as ENUM or FLOAT.");
        }
        for (ForeignKey foreignKey : catalog.getForeignKeysFrom(shadowTable.table)) {
            if (!catalog.getTables().contains(foreignKey.parent())) {
                problems.add(name + " refers to " + catalog.formatName(foreignKey.parent())
                        + ", which this user cannot see.");
            }
        }
        problems.addAll(FloatDefaultCheck.describeRoundedDefaults(session, sql, catalog, shadowTable.table));
        MySqlTable definition = MySqlTable.read(session, sql, shadowTable.table);
        if (definition.options().contains(" DATA DIRECTORY")) {
            problems.add(name + " has a DATA DIRECTORY, which its copy would not keep.");
        }
        for (String check : shadowTable.findRenumberedChecks(definition).values()) {
            // SHOW CREATE TABLE prints a question mark for a character that it cannot encode.
            if (check.contains("?")) {
                problems.add(
                        "The check " + MySqlTable.parseQuotedNames(check).getFirst() + " of " + name
                                + " must be recreated to keep its name, but its text contains '?', which may replace a character that the server cannot display.");
            }
        }
        for (String part : definition.parts()) {
            if (!sql.isMariaDb()
                    && MySqlTable.isCheck(part)
                    && !MySqlTable.parseQuotedNames(part).getFirst().startsWith(shadowTable.table.name() + "_chk_")) {
                problems.add("The check " + MySqlTable.parseQuotedNames(part).getFirst() + " of " + name
                        + " has a custom name, which only a blocking table copy could restore.");
            }
        }
        List<UserTriggers.Trigger> triggers = new UserTriggers(session, sql, shadowTable).listUserTriggers();
        if (!triggers.isEmpty() && !sql.isMariaDb() && !allowsMultiQueries()) {
            problems.add("To move the triggers of " + name + " safely, the JDBC URL needs allowMultiQueries=true.");
        }
        triggers.stream()
                .map(UserTriggers.Trigger::definer)
                .distinct()
                .filter(definer -> !hasShadowPrivileges(definer, shadowTable.table.schema())
                        || !hasShadowPrivileges(definer, barrierSchema))
                .forEach(definer -> problems.add("A trigger of " + name + " runs as " + definer
                        + ", for whom no TRIGGER, SELECT and UPDATE grant on the whole database is visible."));
    }

    /** The copy of a trigger runs as its definer, who therefore needs privileges on the shadow and barrier tables. */
    private boolean hasShadowPrivileges(String definer, String schema) {
        if (definer.equals(session.queryString("SELECT CURRENT_USER()"))) {
            return true;
        }
        int atIndex = definer.lastIndexOf('@');
        String grantee =
                sql.quoteLiteral("'" + definer.substring(0, atIndex) + "'@'" + definer.substring(atIndex + 1) + "'");
        return session.queryStrings("""
                        SELECT privilege_type FROM information_schema.user_privileges WHERE grantee = %1$s
                        UNION SELECT privilege_type FROM information_schema.schema_privileges WHERE grantee = %1$s AND %2$s LIKE table_schema
                        """.formatted(grantee, sql.quoteLiteral(schema)))
                .containsAll(List.of("TRIGGER", "SELECT", "UPDATE"));
    }

    /** Returns whether the driver accepts several statements in one call. */
    private boolean allowsMultiQueries() {
        return RetryPolicy.tryExecute(
                () -> session.execute("DO 1; DO 2"), failure -> failure.hasErrorCode(MySqlErrorCodes.SYNTAX_ERROR));
    }

    /**
     * Builds a query for the REPEATABLE READ transactions that may read the tables from an old snapshot: those that
     * have written nothing, such as a backup, and those connected to one of the tables' databases or to none.
     */
    static String buildSnapshotTransactionsQuery(Session session, MySqlSyntax sql, List<ShadowTable> shadowTables) {
        return new MySqlBlockers(session, sql)
                .buildTransactionsQuery(
                        "trx_isolation_level = 'REPEATABLE READ' AND (trx_rows_modified = 0 OR COALESCE(p.db, '') IN ('', %s))"
                                .formatted(shadowTables.stream()
                                        .map(shadowTable -> sql.quoteLiteral(shadowTable.table.schema()))
                                        .distinct()
                                        .collect(joining(", "))));
    }
}
