package dev.idgen.migrate;

/** The migration step that a key has reached. */
public enum Step {
    /** A column of its family is too small for a Snowflake id. Next: widen. */
    NARROW,
    /** The columns are wide, but Snowflake ids would be rejected or collide with generated ids. Next: guard. */
    WIDENED,
    /** IDENTITY and Snowflake instances can write concurrently. Next: roll out {@code @SnowflakeId}, then finish. */
    GUARDED,
    /** The database generates no ids. */
    FINISHED
}
