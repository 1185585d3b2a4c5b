package dev.idgen.migrate.internal.flow;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What is known about the result of an expression. An array is treated like its elements.
 *
 * @param sources the slots whose large value makes this value large
 * @param exact whether the value is that of a source, and is not computed from several
 * @param typeSources the slots whose change to bigint makes this expression a bigint
 * @param fields the fields of a row
 * @param constant the value of a literal, or the text of a concatenation that may be run as SQL
 * @param rejectedSlots for a condition, the slots whose large value makes it false
 */
record Value(
        Set<Slot> sources,
        boolean exact,
        Set<Slot> typeSources,
        Typing typing,
        List<Field> fields,
        @Nullable Constant constant,
        Set<Slot> rejectedSlots) {
    static final Value UNKNOWN = ofTyping(Typing.UNKNOWN);

    /** Begins each name that stands for an unknown part of dynamic SQL. */
    static final String DYNAMIC_NAME = "idgen_part_";

    /** When operands are combined, the latest constant prevails. */
    enum Typing {
        UNKNOWN,
        SMALL_INTEGER,
        BIG_NUMBER,
        OTHER,
        DATE
    }

    record Field(String name, Value value) {}

    record Constant(SqlText text, @Nullable BigDecimal number) {}

    static Value ofTyping(Typing typing) {
        return new Value(Set.of(), true, Set.of(), typing, List.of(), null, Set.of());
    }

    static Value ofSlot(Slot slot) {
        return new Value(Set.of(slot), true, Set.of(slot), slot.type.getTyping(), List.of(), null, Set.of());
    }

    static Value ofRow(List<Field> fields) {
        return new Value(Set.of(), true, Set.of(), Typing.UNKNOWN, fields, null, Set.of());
    }

    static Value ofCondition(Set<Slot> rejectedSlots) {
        return new Value(Set.of(), true, Set.of(), Typing.OTHER, List.of(), null, rejectedSlots);
    }

    static Value ofNumber(String digits) {
        Typing typing = digits.matches("\\d{1,9}") ? Typing.SMALL_INTEGER : Typing.BIG_NUMBER;
        return ofTyping(typing).withConstant(new Constant(SqlText.ofGenerated(digits), new BigDecimal(digits)));
    }

    /** Returns a value that may be any of {@code alternatives}, as in CASE, COALESCE or UNION. */
    static Value merge(List<Value> alternatives) {
        Typing typing = alternatives.stream()
                .map(Value::typing)
                .max(Comparator.naturalOrder())
                .orElse(Typing.UNKNOWN);
        List<Field> fields = new ArrayList<>();
        for (Value alternative : alternatives) {
            for (int i = 0; i < alternative.fields.size(); i++) {
                Field field = alternative.fields.get(i);
                if (i < fields.size()) {
                    fields.set(i, new Field(fields.get(i).name, merge(List.of(fields.get(i).value, field.value))));
                } else {
                    fields.add(field);
                }
            }
        }
        return new Value(
                collectSlots(alternatives, Value::sources),
                alternatives.stream().allMatch(Value::exact),
                typing == Typing.SMALL_INTEGER ? collectSlots(alternatives, Value::typeSources) : Set.of(),
                typing,
                fields,
                alternatives.stream()
                        .map(Value::constant)
                        .filter(Objects::nonNull)
                        .filter(constant -> constant.number == null)
                        .max(Comparator.comparingInt(constant -> constant.text.text.length()))
                        .orElse(null),
                Set.of());
    }

    static Set<Slot> collectSlots(List<Value> values, Function<Value, Set<Slot>> getSlots) {
        Set<Slot> slots = new LinkedHashSet<>();
        values.forEach(value -> slots.addAll(getSlots.apply(value)));
        return slots;
    }

    Value withConstant(@Nullable Constant newConstant) {
        return new Value(sources, exact, typeSources, typing, fields, newConstant, rejectedSlots);
    }

    Value withText(SqlText text) {
        return withConstant(new Constant(text, null));
    }

    Value withSources(Set<Slot> newSources, boolean newExact) {
        return new Value(newSources, newExact, typeSources, typing, List.of(), null, Set.of());
    }

    /** Returns the same value with a type that no widening changes. */
    Value withFixedTyping(Typing newTyping) {
        return new Value(sources, exact, Set.of(), newTyping, fields, constant, Set.of());
    }

    Optional<BigDecimal> findNumber() {
        return Optional.ofNullable(constant).map(Constant::number);
    }

    Optional<Value> findField(String name) {
        return fields.stream()
                .filter(field -> field.name.equals(name))
                .map(Field::value)
                .findFirst();
    }

    /** A field whose name is computed may be any of the row's. */
    Value selectField(String name) {
        return name.contains(DYNAMIC_NAME)
                ? UNKNOWN.withSources(collectSlots(toColumns(), Value::sources), false)
                : findField(name).orElse(UNKNOWN);
    }

    /** Returns the only column of a row, and any other value unchanged. */
    Value toScalar() {
        return fields.size() == 1 ? fields.getFirst().value : this;
    }

    /** Returns the fields of a row, or this value as the only one. */
    List<Value> toColumns() {
        return fields.isEmpty()
                ? List.of(this)
                : fields.stream().map(Field::value).toList();
    }
}
