package dev.idgen.migrate.internal.database.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Sets the session variables that the migration's SQL relies on. They are restored when the session closes. */
public final class MySqlSessionVariables {
    /** A copy must preserve an id of 0 and reject out-of-range values, and SHOW CREATE must quote with backticks. */
    private static final String SQL_MODE = "'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO,NO_ENGINE_SUBSTITUTION'";

    /** Since MySQL 8.4, this variable prevents adding an existing foreign key to a non-unique column again. */
    private static final String RESTRICT_FOREIGN_KEYS = "restrict_fk_on_non_standard_key";

    /** The server's modes that change the result of an expression, and therefore of a generated column. */
    private static final Set<String> VALUE_MODES =
            Set.of("NO_UNSIGNED_SUBTRACTION", "TIME_TRUNCATE_FRACTIONAL", "TIME_ROUND_FRACTIONAL");

    private static final String UTC = "'+00:00'";

    private final Session session;
    private final MySqlSyntax sql;

    public MySqlSessionVariables(Session session, MySqlSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    public void applyDefaults() {
        getScriptVariables().forEach(this::setVariable);
        if (session.hasRows("SHOW VARIABLES LIKE '" + RESTRICT_FOREIGN_KEYS + "'")) {
            setVariable(RESTRICT_FOREIGN_KEYS, "0");
        }
        setVariable("sql_quote_show_create", "1");
        setVariable(sql.isMariaDb() ? "max_statement_time" : "max_execution_time", "0");
    }

    /** Makes the server close the connection, and so release its locks, if this process is suspended or unreachable. */
    public void limitIdleTime() {
        session.startKeepAlive();
        setVariable("wait_timeout", String.valueOf(Session.IDLE_TIMEOUT_SECONDS));
    }

    /** Disables gap locks, minimizes waits for row locks, and fixes the time zone in which key positions are saved. */
    public void prepareForBatches() {
        setVariable(sql.isMariaDb() ? "tx_isolation" : "transaction_isolation", "'READ-COMMITTED'");
        setVariable("innodb_lock_wait_timeout", sql.isMariaDb() ? "0" : "1");
        setVariable("time_zone", UTC);
        String valueModes = Stream.of(
                        session.queryString("SELECT @@GLOBAL.sql_mode").split(",", -1))
                .filter(VALUE_MODES::contains)
                .map(mode -> "," + mode)
                .collect(joining());
        setVariable("sql_mode", "CONCAT(" + SQL_MODE + ", '" + valueModes + "')");
    }

    /** Switches a session that is {@linkplain #prepareForBatches prepared} to the server's time zone or to UTC. */
    public void selectTimeZone(boolean serverTimeZone) {
        session.execute("SET SESSION time_zone = " + (serverTimeZone ? "@@GLOBAL.time_zone" : UTC));
    }

    /** A table that the server rebuilds has its generated columns computed again, in the zone of the session. */
    public void useServerTimeZone() {
        setVariable("time_zone", "@@GLOBAL.time_zone");
    }

    /** Sets the variables before {@code statements} and restores them afterwards, for a migration file. */
    public List<SqlStatement> wrapInSetStatements(List<SqlStatement> statements) {
        Map<String, String> variables = getScriptVariables();
        List<SqlStatement> wrapped = new ArrayList<>(statements);
        wrapped.addFirst(new SqlStatement.Plain(buildSetStatement(
                name -> "@idgen_" + name + " = @@" + name + ", " + name + " = " + variables.getOrDefault(name, "0"))));
        wrapped.addLast(new SqlStatement.Plain(buildSetStatement(name -> name + " = @idgen_" + name)));
        return wrapped;
    }

    /**
     * With foreign_key_checks off, adding a foreign key is instant, and AUTO_INCREMENT can be changed on a column that
     * a foreign key refers to.
     */
    private Map<String, String> getScriptVariables() {
        Map<String, String> variables = new TreeMap<>(Map.of(
                "sql_mode",
                SQL_MODE,
                "foreign_key_checks",
                "0",
                "lock_wait_timeout",
                String.valueOf(MySqlLocks.LOCK_WAIT_TIMEOUT_SECONDS)));
        if (!sql.isMariaDb()) {
            // Otherwise the information schema returns a cached counter that is up to a day old.
            variables.put("information_schema_stats_expiry", "0");
        }
        return variables;
    }

    private void setVariable(String variable, String value) {
        String previousValue = session.queryString("SELECT @@SESSION." + variable);
        session.execute("SET SESSION " + variable + " = " + value);
        session.executeOnClose("SET SESSION " + variable + " = "
                + (previousValue.matches("[\\d.]+") ? previousValue : sql.quoteLiteral(previousValue)));
    }

    private String buildSetStatement(UnaryOperator<String> assignment) {
        return getScriptVariables().keySet().stream().map(assignment).collect(joining(",\n    ", "SET ", ""))
                + (sql.isMariaDb() ? "" : "\n    /*!80400 , " + assignment.apply(RESTRICT_FOREIGN_KEYS) + " */");
    }
}
