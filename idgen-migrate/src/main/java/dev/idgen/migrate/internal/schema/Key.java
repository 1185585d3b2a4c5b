package dev.idgen.migrate.internal.schema;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Step;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A key column with its migration status.
 *
 * @param family the key column first, then every column that holds its values, each with the reason for its inclusion
 */
public record Key(
        Column column,
        Map<Column, String> family,
        Step step,
        @Nullable GuardMode guardMode) {
    /** Whether the database still generates the key. A finished MySQL key can keep an unused AUTO_INCREMENT. */
    public boolean isGenerated() {
        return column.isGenerated() && step != Step.FINISHED;
    }

    public TableName table() {
        return column.table();
    }

    public ColumnName id() {
        return column.id();
    }
}
