package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** The parameters, result and body of a routine, parsed from its CREATE statement. */
final class Signature {
    private static final Set<String> MODES = Set.of("in", "out", "inout", "variadic");

    record Parameter(String name, SqlType type, Value value, boolean output, boolean optional, boolean variadic) {}

    final Definition definition;
    final List<Parameter> arguments = new ArrayList<>();

    /** The OUT parameters of a function, or the columns of RETURNS TABLE. */
    final List<Parameter> resultColumns = new ArrayList<>();

    final SqlType resultType;
    final Value result;

    /** The tokens after the result type. */
    final Tokens remainder;

    Signature(FlowGraph graph, Definition definition) {
        this.definition = definition;
        remainder = graph.tokenize(SqlText.ofDefinition(definition.sql()));
        boolean procedure = remainder.readUntil("(").getRemaining().stream().anyMatch(token -> token.is("procedure"));
        for (Tokens declaration : remainder.next().open().split(",")) {
            boolean passed = procedure || !declaration.peek().is("out");
            Parameter parameter = readParameter(graph, declaration, "parameter");
            if (passed) {
                arguments.add(parameter);
            }
            if (parameter.output() && !procedure) {
                resultColumns.add(parameter);
            }
        }
        SqlType type = SqlType.UNKNOWN;
        if (remainder.accept("returns", "table")) {
            for (Tokens declaration : remainder.next().open().split(",")) {
                resultColumns.add(readParameter(graph, declaration, "result column"));
            }
        } else if (remainder.accept("returns")) {
            remainder.accept("setof");
            type = graph.readType(remainder);
        }
        resultType = type;
        if (resultColumns.isEmpty()) {
            result = graph.declareValue(definition, type, "returns it as");
        } else {
            result = Value.ofRow(resultColumns.stream()
                    .map(column -> new Value.Field(column.name(), column.value()))
                    .toList());
            // The result type repeats the type of a single OUT parameter.
            type.buildWideningEdit()
                    .ifPresent(edit -> result.toScalar().sources().forEach(slot -> slot.edits.add(edit)));
        }
    }

    private Parameter readParameter(FlowGraph graph, Tokens tokens, String role) {
        boolean output = tokens.peek().is("out") || tokens.peek().is("inout");
        boolean variadic = tokens.peek().is("variadic");
        tokens.skipAll(MODES);
        Token second = tokens.peek(1);
        boolean named = second.isName()
                && !second.isAny(SqlType.FURTHER_WORDS)
                && !second.isAny(Set.of("with", "without", "default"));
        String name = named ? tokens.next().text() : "$" + (arguments.size() + 1);
        SqlType type = graph.readType(tokens);
        Value value = graph.declareVariable(definition, name, type, role);
        return new Parameter(name, type, value, output, tokens.accept("default") || variadic, variadic);
    }

    boolean acceptsArgumentCount(int count) {
        return count
                        >= arguments.stream()
                                .filter(parameter -> !parameter.optional())
                                .count()
                && (count <= arguments.size() || arguments.stream().anyMatch(Parameter::variadic));
    }

    /** Finds the parameter for an argument by {@code name}, or by {@code index} if the name is empty. */
    Optional<Parameter> findParameter(int index, String name) {
        return name.isEmpty()
                ? arguments.stream()
                        .skip(Math.clamp(arguments.size() - 1, 0, index))
                        .findFirst()
                : arguments.stream()
                        .filter(parameter -> parameter.name().equals(name))
                        .findFirst();
    }

    /** Whether {@code other} is an overload that differs only in taking bigint where this routine takes less. */
    boolean isSupersededBy(Signature other) {
        return !other.definition.equals(definition)
                && other.definition.name().equals(definition.name())
                && other.arguments.size() == arguments.size()
                && IntStream.range(0, arguments.size()).anyMatch(i -> isWiderIn(other, i))
                && IntStream.range(0, arguments.size())
                        .allMatch(i -> isWiderIn(other, i)
                                || arguments
                                        .get(i)
                                        .type()
                                        .name()
                                        .equals(other.arguments.get(i).type().name()));
    }

    private boolean isWiderIn(Signature other, int index) {
        return arguments.get(index).type().isSmallInteger()
                && other.arguments.get(index).type().acceptsBigint();
    }
}
