package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.jdbc.Session;
import java.util.List;
import java.util.Map;

/** Changes the settings of a session. Closing the session restores them. */
public final class PostgresSessionSettings {
    private PostgresSessionSettings() {}

    /** Overrides the defaults of the server or the role that would interrupt or slow down a command. */
    public static void applyDefaults(Session session, PostgresSyntax sql) {
        // PostgreSQL 17 added transaction_timeout. The session is idle while finish watches for inserts.
        session.queryStrings(
                        "SELECT name FROM pg_settings WHERE name IN ('statement_timeout', 'transaction_timeout', 'idle_session_timeout')")
                .forEach(timeout -> applySetting(session, sql, timeout, "0"));
        applySetting(session, sql, "default_transaction_isolation", "read committed");
        applySetting(session, sql, "jit", "off");
    }

    /** Makes the server end the session, and so release its locks, if this process is suspended or unreachable. */
    public static void limitIdleTime(Session session, PostgresSyntax sql) {
        session.startKeepAlive();
        for (String timeout : List.of("idle_session_timeout", "idle_in_transaction_session_timeout")) {
            applySetting(session, sql, timeout, Session.IDLE_TIMEOUT_SECONDS + "s");
        }
    }

    /** Applies {@code settings} only while {@code work} runs. */
    public static void runWithSettings(
            Session session, PostgresSyntax sql, Map<String, String> settings, Runnable work) {
        List<String> restoreStatements = settings.keySet().stream()
                .map(setting -> buildRestore(session, sql, setting))
                .toList();
        try {
            settings.forEach((setting, value) -> session.execute(buildSet(sql, setting, value)));
            work.run();
        } finally {
            restoreStatements.forEach(session::executeIfConnected);
        }
    }

    public static void applySetting(Session session, PostgresSyntax sql, String setting, String value) {
        String restore = buildRestore(session, sql, setting);
        session.execute(buildSet(sql, setting, value));
        session.executeOnClose(restore);
    }

    private static String buildRestore(Session session, PostgresSyntax sql, String setting) {
        return buildSet(sql, setting, session.queryString("SHOW " + setting));
    }

    private static String buildSet(PostgresSyntax sql, String setting, String value) {
        return "SELECT set_config('%s', %s, false)".formatted(setting, sql.quoteLiteral(value));
    }
}
