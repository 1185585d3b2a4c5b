package dev.idgen.migrate;

/** What a finished table does with a row that is inserted without an id. */
public enum InsertsWithoutId {
    /** The database assigns a Snowflake id with {@code idgen_next_id()}. */
    FILL,
    /** The insert fails. */
    REJECT
}
