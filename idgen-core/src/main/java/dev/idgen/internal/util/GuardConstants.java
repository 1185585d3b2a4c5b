package dev.idgen.internal.util;

/** The id ranges of the migration guards on MySQL and MariaDB. They are stored in users' databases and never change. */
public final class GuardConstants {
    /** The ceiling guard sets a table's AUTO_INCREMENT counter to this value. */
    public static final long CEILING_START = 9_000_000_000_000_000_000L;

    /** Ids below this value come from auto-increment or from the ticket guard, not from a Snowflake generator. */
    public static final long LOW_IDS_END = 1L << 40;

    private GuardConstants() {}
}
