package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A narrow column outside every family that may hold a key.
 *
 * @param key the key, or null if the evidence does not tell which
 * @param polymorphic whether the column may hold the ids of any table
 * @param refuted whether the data rules the reference out
 */
public record LikelyReference(
        Column column, @Nullable ColumnName key, boolean polymorphic, boolean refuted, List<String> evidence) {

    /** Whether the column is a likely reference to {@code otherKey} in particular. */
    public boolean refersTo(ColumnName otherKey) {
        return polymorphic || otherKey.equals(key);
    }
}
