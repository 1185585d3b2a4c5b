package dev.idgen.internal.sql;

/** A database that has the SQL id functions. */
public enum SqlProduct {
    POSTGRESQL,
    /** Includes MariaDB. */
    MYSQL,
    H2
}
