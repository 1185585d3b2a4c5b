package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A node of the flow graph: a column, or a parameter, variable, result, cast or operand in a definition. */
final class Slot {
    final SqlType type;
    final @Nullable ColumnName column;
    final @Nullable Definition owner;

    /** Why a large id fails here, as a predicate whose subject is the owner. Empty if it does not fail. */
    final String problem;

    /** The changes to the owner that remove the problem. */
    final List<Edit> edits = new ArrayList<>();

    /** The slots that receive this one's value or one computed from it, each with the code that assigns it. */
    final Map<Slot, Definition> targets = new LinkedHashMap<>();

    /** The slots whose value is assigned to this one unchanged. */
    final Set<Slot> origins = new LinkedHashSet<>();

    final Set<Slot> comparedSlots = new LinkedHashSet<>();

    Slot(ColumnName column, SqlType type) {
        this.type = type;
        this.column = column;
        this.owner = null;
        this.problem = "";
    }

    Slot(Definition owner, SqlType type, String problem) {
        this.type = type;
        this.column = null;
        this.owner = owner;
        this.problem = problem;
    }

    /** Creates a slot that fails if {@code type} is narrow. {@code problem} is followed by the type's name. */
    static Slot declare(Definition owner, SqlType type, String problem) {
        Slot slot = new Slot(owner, type, type.isNarrow() ? problem + " " + type : "");
        type.buildWideningEdit().ifPresent(slot.edits::add);
        return slot;
    }
}
