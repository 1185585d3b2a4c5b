package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * Two small integer types that PostgreSQL requires to match, such as those of an argument and its parameter. If only
 * one side becomes bigint, the statement fails for every id.
 *
 * @param actual the slots that determine the type of the expression
 * @param expected the slots that determine the type that the expression must have
 * @param problem a predicate whose subject is the owner
 * @param edits the changes to the owner that make it work with either type
 * @param slotsToWiden the parameters whose change to bigint has that effect
 */
record TypeRequirement(
        Definition owner,
        Set<Slot> actual,
        Set<Slot> expected,
        String problem,
        List<Edit> edits,
        List<Slot> slotsToWiden) {

    boolean isViolatedBy(Set<Slot> widenedSlots) {
        return Collections.disjoint(widenedSlots, actual) != Collections.disjoint(widenedSlots, expected);
    }
}
