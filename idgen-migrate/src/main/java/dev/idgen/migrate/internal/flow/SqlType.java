package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.schema.Column;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A data type as written in a declaration or a cast.
 *
 * @param name the name with its qualifiers, and without any further words such as {@code varying}
 * @param start the offset of the type in its definition; the range excludes the brackets of an array
 */
record SqlType(List<String> name, List<Integer> modifiers, int start, int end) {
    static final SqlType UNKNOWN = new SqlType(List.of(""), List.of(), SqlText.NO_OFFSET, SqlText.NO_OFFSET);

    private static final Set<String> SMALL_INTEGERS =
            Set.of("tinyint", "smallint", "mediumint", "int", "integer", "int2", "int4", "serial", "smallserial");
    private static final Set<String> BIG_INTEGERS = Set.of("bigint", "int8", "bigserial", "signed", "unsigned");
    private static final Set<String> DECIMALS = Set.of("numeric", "decimal", "dec");
    private static final Set<String> FLOATS = Set.of("real", "float", "double", "float4", "float8");
    private static final Set<String> TEXTS = Set.of("char", "character", "varchar", "bpchar", "nchar", "nvarchar");
    static final Set<String> FURTHER_WORDS = Set.of("precision", "varying", "unsigned", "signed", "zerofill");

    static SqlType read(Tokens tokens) {
        int start = tokens.peek().start();
        List<String> name = tokens.readName();
        tokens.skipAll(FURTHER_WORDS);
        List<Integer> modifiers = !tokens.peek().is("(")
                ? List.of()
                : tokens.next().children().stream()
                        .filter(token -> token.text().matches("\\d{1,9}"))
                        .map(token -> Integer.valueOf(token.text()))
                        .toList();
        tokens.skipAll(FURTHER_WORDS);
        int end = tokens.peek(-1).end();
        if (!tokens.accept("with", "time", "zone")) {
            tokens.accept("without", "time", "zone");
        }
        tokens.skipAll(Set.of("[", "array"));
        return new SqlType(name, modifiers, start, end);
    }

    /** Returns {@code base} at the position of this type, which is a domain. */
    SqlType resolveTo(SqlType base) {
        return new SqlType(base.name, base.modifiers, start, end);
    }

    String getSimpleName() {
        return name.getLast();
    }

    boolean isSmallInteger() {
        return SMALL_INTEGERS.contains(getSimpleName());
    }

    /** Whether a value of this type cannot hold every id exactly. */
    boolean isNarrow() {
        return isSmallInteger() || FLOATS.contains(getSimpleName()) || hasTooFewDigits();
    }

    private boolean hasTooFewDigits() {
        return (DECIMALS.contains(getSimpleName()) || TEXTS.contains(getSimpleName()))
                && !modifiers.isEmpty()
                && modifiers.getFirst() - getScale() < Column.ID_DIGITS;
    }

    private int getScale() {
        return modifiers.size() > 1 ? modifiers.get(1) : 0;
    }

    /** Whether PostgreSQL passes a bigint to a parameter of this type without an explicit cast. */
    boolean acceptsBigint() {
        return getTyping() == Value.Typing.BIG_NUMBER || getSimpleName().matches("any.*|oid|reg.*");
    }

    Value.Typing getTyping() {
        String simpleName = getSimpleName();
        if (isSmallInteger()) {
            return Value.Typing.SMALL_INTEGER;
        }
        if (BIG_INTEGERS.contains(simpleName) || DECIMALS.contains(simpleName) || FLOATS.contains(simpleName)) {
            return Value.Typing.BIG_NUMBER;
        }
        return simpleName.equals("date") ? Value.Typing.DATE : Value.Typing.OTHER;
    }

    /** Returns the change to a type that holds every id, if there is an obvious one. */
    Optional<Edit> buildWideningEdit() {
        if (isSmallInteger()) {
            return Optional.of(new Edit(start, end, "bigint"));
        }
        if (!hasTooFewDigits()) {
            return Optional.empty();
        }
        String typeName = getSimpleName().equals("character") ? "varchar" : getSimpleName();
        String scale = modifiers.size() > 1 ? ", " + getScale() : "";
        return Optional.of(
                new Edit(start, end, typeName + "(" + (modifiers.getFirst() + Column.ID_DIGITS) + scale + ")"));
    }

    @Override
    public String toString() {
        return getSimpleName()
                + (modifiers.isEmpty()
                        ? ""
                        : modifiers.toString().replace('[', '(').replace(']', ')'));
    }
}
