package dev.idgen.migrate.internal.database;

import dev.idgen.migrate.ClientEffect;
import java.util.Locale;

/** The text that several commands or dialects print. */
public final class Messages {
    public static final String GUARD_MODE_CHOICE = """
        Choose a guard mode. Each has a drawback:
          --mode ticket   keeps ids in order, but LAST_INSERT_ID() and the generated keys of multi-row inserts are
                          wrong without any error. Hibernate's IDENTITY gets the correct id.
          --mode ceiling  reports generated keys correctly, but rows from old instances get ids from
                          9000000000000000000, and sort after all others permanently.""";

    public static final String AUTO_INCREMENT_STILL_IN_USE =
            "An old instance, a script or a trigger still uses auto-increment. Change it to use Snowflake ids first.";

    private Messages() {}

    /** Returns the option that acknowledges {@code effect}, with an explanation of the effect. */
    public static String explainEffect(ClientEffect effect) {
        String explanation = switch (effect) {
            case CACHED_PLANS -> """
            prepared statements that return these tables' columns (Hibernate's IDENTITY insert is one) fail once on each \
            connection after the swap, unless the client's URL has autosave=conservative or prepareThreshold=0.""";
            case COLUMN_ORDER -> "has no effect, because the order of the columns is kept.";
            case LOGICAL_SLOTS -> """
                    the consumers of logical replication slots receive the rows of the tables idgen_new_* and idgen_sync_*, \
                    and must ignore them.""";
            case UNCHECKED_REPLICAS -> """
                    this server has replicas or binary log readers that are not named with --replica. A replica stops if \
                    a filter such as replicate-do-table includes these tables but not their shadows, whose names start \
                    with idgen_ and !idgen_. Name each replica with --replica to have that checked.""";
        };
        return "--acknowledge " + effect.name().toLowerCase(Locale.ROOT).replace('_', '-') + ": " + explanation;
    }
}
