package dev.idgen.migrate.internal.flow;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The relations that a query can refer to, inside those of the enclosing queries. */
final class Scope {
    private final @Nullable Scope parent;
    private final List<Value.Field> rowsByAlias = new ArrayList<>();
    private final Map<String, Value> commonTables = new HashMap<>();

    Scope(@Nullable Scope parent) {
        this.parent = parent;
    }

    void addRow(String alias, Value row) {
        rowsByAlias.add(new Value.Field(alias, row));
    }

    void addCommonTable(String name, Value row) {
        commonTables.put(name, row);
    }

    /** Returns the columns that {@code *} selects. */
    List<Value.Field> getAllColumns() {
        return rowsByAlias.stream()
                .flatMap(row -> row.value().fields().stream())
                .toList();
    }

    Optional<Value> findCommonTable(String name) {
        return search(scope -> Optional.ofNullable(scope.commonTables.get(name)));
    }

    Optional<Value> findRow(String alias) {
        return search(scope -> Value.ofRow(scope.rowsByAlias).findField(alias));
    }

    Optional<Value> findColumn(String name) {
        return search(scope -> scope.rowsByAlias.stream()
                .flatMap(row -> row.value().findField(name).stream())
                .findFirst());
    }

    private Optional<Value> search(Function<Scope, Optional<Value>> find) {
        Optional<Value> found = find.apply(this);
        return found.isPresent() || parent == null ? found : parent.search(find);
    }
}
