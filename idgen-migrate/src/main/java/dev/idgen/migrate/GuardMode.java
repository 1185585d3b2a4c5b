package dev.idgen.migrate;

/**
 * How to keep the auto-increment counter out of the range of Snowflake ids, on a database where inserting an explicit
 * id advances the counter: MySQL, MariaDB, and H2 in the modes that emulate them. Each mode has a drawback, so there is
 * no default.
 */
public enum GuardMode {
    /**
     * A trigger assigns low ids, from a counter in a separate table, to rows that are inserted without an id.
     * Hibernate's IDENTITY works, but {@code LAST_INSERT_ID()} and the generated keys of multi-row inserts are wrong
     * without any error.
     */
    TICKET,
    /**
     * The counter is set to 9 * 10^18. Generated keys are reported correctly, but rows that are inserted without an id
     * sort after all others permanently.
     */
    CEILING
}
