package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.jdbc.Session;
import org.postgresql.PGConnection;

/** Refuses a server or a connection on which the migration's locks and settings would not work. */
final class PostgresServerCheck {
    private static final int MIN_VERSION = 14;
    private static final int POOLING_PROBE_COUNT = 5;
    private static final String SELECT_PID = "SELECT pg_backend_pid()";

    private PostgresServerCheck() {}

    /** Changes no setting, because a pooler would pass it on to the application's connections. */
    static void requireSupported(Session session) {
        String description = session.queryString("SELECT version()");
        if (description.matches("(?s).*(CockroachDB|-YB-|Redshift|Greenplum).*")) {
            throw new IdGenException(
                    "The server is " + description + ", whose schema changes and locks differ from PostgreSQL's.",
                    "Change the columns with that server's own tools.");
        }
        long version = session.queryLong("SELECT current_setting('server_version_num')::int / 10000");
        if (version < MIN_VERSION) {
            throw new IdGenException(
                    "The server is PostgreSQL " + version + ".", "idgen-migrate needs " + MIN_VERSION + " or later.");
        }
        if (isProxied(session) && isServerSessionShared(session)) {
            throw new IdGenException(
                    "The connection goes through a pooler in transaction mode, such as PgBouncer, which would leave"
                            + " this run's lock and settings on the application's connections. Nothing was changed.",
                    "Connect to the server directly, or through a pool in session mode.");
        }
    }

    /** A pooler gives the driver a process id of its own. */
    private static boolean isProxied(Session session) {
        return session.unwrapConnection(PGConnection.class).getBackendPID() != session.queryLong(SELECT_PID);
    }

    /** In transaction mode, another client's transaction takes the server session that this client has just used. */
    private static boolean isServerSessionShared(Session session) {
        long pid = session.queryLong(SELECT_PID);
        try (Session other = session.openConnection()) {
            for (int i = 0; i < POOLING_PROBE_COUNT; i++) {
                if (other.runAndRollBack(
                        () -> other.queryLong(SELECT_PID) == pid || session.queryLong(SELECT_PID) != pid)) {
                    return true;
                }
            }
        }
        return false;
    }
}
