package dev.idgen.migrate.internal.execution;

import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A change of columns that rewrites their tables, and so takes time in proportion to their size.
 *
 * @param nextId the first value of the counter for {@code ADD_AUTO_INCREMENT}, else 0
 */
public record Rewrite(Change change, List<Column> columns, long nextId) {
    /** The names are stored in the state of an online run. */
    public enum Change {
        WIDEN,
        DROP_AUTO_INCREMENT,
        ADD_AUTO_INCREMENT;

        public String getCommandName() {
            return switch (this) {
                case WIDEN -> "widen";
                case DROP_AUTO_INCREMENT -> "finish";
                case ADD_AUTO_INCREMENT -> "rollback";
            };
        }
    }

    public static Rewrite widen(List<Column> columns) {
        return new Rewrite(Change.WIDEN, columns, 0);
    }

    public List<TableName> tables() {
        return columns.stream().map(Column::table).distinct().toList();
    }

    public List<Column> columnsOf(TableName table) {
        return columns.stream().filter(column -> column.table().equals(table)).toList();
    }

    public Set<ColumnName> columnNames() {
        return columns.stream().map(Column::id).collect(Collectors.toSet());
    }
}
