package dev.idgen.internal.util;

/** Loggers that classes in several packages share. */
public final class Loggers {
    /** All parts of the Snowflake generator log under the name of its public class, which users configure. */
    public static final System.Logger GENERATOR = System.getLogger("dev.idgen.SnowflakeGenerator");

    private Loggers() {}
}
