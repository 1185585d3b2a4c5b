package dev.idgen.migrate.internal.analysis;

import dev.idgen.migrate.internal.schema.Key;
import java.util.List;

/** A condition that a key must meet to be ready for Snowflake ids. */
public interface KeyCheck {
    /** Returns each reason why {@code key} is not ready, as sentences that end with the remedy. */
    List<String> findProblems(Key key);
}
