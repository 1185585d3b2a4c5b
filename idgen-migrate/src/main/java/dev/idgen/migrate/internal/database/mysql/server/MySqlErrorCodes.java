package dev.idgen.migrate.internal.database.mysql.server;

/** The error numbers of MySQL and MariaDB that the migration handles. */
public final class MySqlErrorCodes {
    public static final int DATABASE_ACCESS_DENIED = 1044;

    public static final int DUPLICATE_ENTRY = 1062;

    public static final int SYNTAX_ERROR = 1064;

    public static final int TABLE_ACCESS_DENIED = 1142;

    public static final int NO_SUCH_TABLE = 1146;

    public static final int LOCK_WAIT_TIMEOUT = 1205;

    public static final int DEADLOCK = 1213;

    /** The statement requires a global privilege, such as PROCESS. */
    public static final int PRIVILEGE_REQUIRED = 1227;

    public static final int QUERY_INTERRUPTED = 1317;

    public static final int BINARY_LOG_REQUIRES_SUPER = 1419;

    public static final int ROW_IS_REFERENCED = 1451;

    public static final int NO_REFERENCED_ROW = 1452;

    /** MariaDB reports this when it cannot get the lock on the auto-increment counter. */
    public static final int AUTO_INCREMENT_READ_FAILED = 1467;

    /** A cascading update would create a duplicate key in a child table. */
    public static final int CASCADE_DUPLICATE_KEY = 1761;

    public static final int CASCADE_DUPLICATE_KEY_UNKNOWN_CHILD = 1762;

    /** MariaDB only: the statement exceeded max_statement_time. */
    public static final int STATEMENT_TIMEOUT = 1969;

    /** MySQL only: a statement with NOWAIT met a locked row. */
    public static final int LOCK_NOWAIT = 3572;

    private MySqlErrorCodes() {}
}
