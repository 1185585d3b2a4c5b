package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.flow.Value.Typing;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.StoredCode.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Evaluates calls of the user's routines and of built-in functions. */
final class CallEvaluator {
    private static final Pattern FORMAT_SPECIFIER = Pattern.compile("%(?:(\\d{1,3})\\$)?[sIL]");

    private record Argument(String name, Value value, int start, int end) {}

    private final Frame frame;
    private final ExpressionEvaluator expressions;

    CallEvaluator(Frame frame, ExpressionEvaluator expressions) {
        this.frame = frame;
        this.expressions = expressions;
    }

    Value evaluate(List<String> name, Token argumentList) {
        String function = name.getLast();
        Tokens tokens = argumentList.open();
        if (function.equals("cast") || function.equals("convert")) {
            Value operand = expressions.evaluate(tokens);
            if (tokens.accept("as") || (tokens.accept(",") && tokens.peek().isName())) {
                return expressions.cast(operand, frame.graph.readType(tokens));
            }
            return operand;
        }
        boolean subquery = QueryEvaluator.isQuery(tokens) && !tokens.peek().is("(");
        if (subquery || function.equals("row")) {
            Value value = expressions.evaluateGroup(argumentList);
            return function.equals("exists") ? Value.ofCondition(Set.of()) : value;
        }
        List<Argument> arguments = tokens.readUntil("order").split(",").stream()
                .map(this::evaluateArgument)
                .toList();
        expressions.evaluateAll(tokens);
        List<Signature> overloads = frame.graph.findRoutines(name, frame.definition).stream()
                .filter(signature -> signature.acceptsArgumentCount(arguments.size()))
                .toList();
        for (int i = 0; i < arguments.size(); i++) {
            passArgument(function, overloads, i, arguments.get(i));
        }
        List<Value> results = overloads.stream()
                .filter(signature -> signature.definition.kind() == Kind.ROUTINE)
                .filter(signature -> overloads.stream().noneMatch(signature::isSupersededBy))
                .map(signature -> signature.result)
                .toList();
        if (!results.isEmpty()) {
            return Value.merge(results);
        }
        return arguments.isEmpty()
                ? Value.UNKNOWN
                : evaluateBuiltIn(
                        function, arguments.stream().map(Argument::value).toList());
    }

    private Argument evaluateArgument(Tokens tokens) {
        tokens.skipAll(Set.of("distinct", "variadic"));
        String name = "";
        if (tokens.peek(1).is("=>") || tokens.peek(1).is(":=")) {
            name = tokens.next().text();
            tokens.next();
        }
        int start = tokens.peek().start();
        Value value = expressions.evaluateAll(tokens);
        return new Argument(name, value, start, tokens.peek(-1).end());
    }

    private void passArgument(String function, List<Signature> overloads, int index, Argument argument) {
        Value value = argument.value();
        boolean hasWideOverload = overloads.stream()
                .flatMap(signature -> signature.findParameter(index, argument.name()).stream())
                .anyMatch(parameter -> value.typing() == Typing.OTHER
                        ? !parameter.type().isSmallInteger()
                        : parameter.type().acceptsBigint());
        for (Signature signature : overloads) {
            Signature.Parameter parameter =
                    signature.findParameter(index, argument.name()).orElse(null);
            if (parameter == null || (hasWideOverload && parameter.type().isSmallInteger())) {
                continue;
            }
            String problem = "passes it to " + function + ", which takes " + parameter.type();
            if (signature.definition.kind() == Kind.ROUTINE) {
                frame.assign(parameter.value(), value);
                if (parameter.output()) {
                    frame.assign(value, parameter.value());
                }
                if (parameter.type().isSmallInteger()) {
                    frame.requireSmallInteger(
                            value,
                            problem,
                            List.of(),
                            List.copyOf(parameter.value().sources()));
                }
            } else if (parameter.type().isSmallInteger()) {
                passToBuiltIn(function, argument, problem);
            }
        }
    }

    private void passToBuiltIn(String function, Argument argument, String problem) {
        // The remainder is the same lock key for every existing id. Any other function needs the user's decision.
        boolean lockKey = function.contains("advisory");
        List<Edit> edits = lockKey
                ? Edit.enclose(argument.start(), argument.end(), "mod((", ")::bigint, 2147483648)::integer")
                : Edit.enclose(argument.start(), argument.end(), "(", ")::integer");
        Value value = argument.value();
        if (!value.typeSources().isEmpty()
                && value.typeSources().stream().allMatch(slot -> slot.problem.startsWith("casts"))) {
            // Widening this cast would break the call.
            value.typeSources().forEach(slot -> slot.edits.clear());
        }
        frame.addFailure(value, problem).edits.addAll(lockKey ? edits : List.of());
        frame.requireSmallInteger(value, problem, edits, List.of());
    }

    private Value evaluateBuiltIn(String function, List<Value> arguments) {
        Value first = arguments.getFirst();
        return switch (function) {
            case "coalesce",
                    "ifnull",
                    "nvl",
                    "greatest",
                    "least",
                    "generate_series",
                    "array_append",
                    "array_prepend",
                    "array_cat" -> Value.merge(arguments);
            case "max",
                    "min",
                    "abs",
                    "nullif",
                    "any",
                    "all",
                    "some",
                    "any_value",
                    "array_agg",
                    "unnest",
                    "array_remove",
                    "first_value",
                    "last_value",
                    "nth_value",
                    "lag",
                    "lead",
                    "values",
                    "value" -> first;
            case "to_json", "to_jsonb", "row_to_json", "hstore" -> first.withFixedTyping(Typing.OTHER);
            case "if" -> Value.merge(arguments.subList(1, arguments.size()));
            case "mod" -> expressions.applyOperator(first, "%", arguments.getLast());
            case "quote_literal", "quote_nullable", "quote_ident", "quote", "trim", "floor", "ceil", "round", "trunc" ->
                first.withFixedTyping(Typing.OTHER);
            case "concat", "concat_ws" -> frame.concatenate(arguments);
            case "format" -> frame.concatenate(splitFormat(arguments));
            case "int2", "int4" ->
                expressions.cast(first, SqlType.read(frame.graph.tokenize(SqlText.ofGenerated(function))));
            case "lpad", "rpad", "to_char" -> {
                findWidth(function, arguments)
                        .filter(width -> width > 0 && width < Column.ID_DIGITS)
                        .ifPresent(width ->
                                frame.addFailure(first, "formats it to " + width + " digits with " + function));
                yield first.withSources(first.sources(), false).withFixedTyping(Typing.OTHER);
            }
            case "count", "sum", "avg", "nextval" -> Value.ofTyping(Typing.BIG_NUMBER);
            default -> Value.UNKNOWN;
        };
    }

    private static Optional<Long> findWidth(String function, List<Value> arguments) {
        Value width = arguments.size() > 1 ? arguments.get(1) : Value.UNKNOWN;
        return function.equals("to_char")
                ? Optional.ofNullable(width.constant())
                        .map(pattern -> pattern.text()
                                .text
                                .chars()
                                .filter(digit -> digit == '0' || digit == '9')
                                .count())
                : width.findNumber().map(Number::longValue);
    }

    /** Returns the parts of PostgreSQL's format string, with the arguments in place of the specifiers. */
    private static List<Value> splitFormat(List<Value> arguments) {
        Value.Constant format = arguments.getFirst().constant();
        if (format == null) {
            return arguments;
        }
        List<Value> parts = new ArrayList<>();
        SqlText text = format.text();
        int position = 0;
        int argumentIndex = 0;
        for (Matcher specifier = FORMAT_SPECIFIER.matcher(text.text); specifier.find(); position = specifier.end()) {
            argumentIndex = specifier.group(1) == null ? argumentIndex + 1 : Integer.parseInt(specifier.group(1));
            parts.add(Value.UNKNOWN.withText(text.slice(position, specifier.start())));
            parts.add(argumentIndex < arguments.size() ? arguments.get(argumentIndex) : Value.UNKNOWN);
        }
        parts.add(Value.UNKNOWN.withText(text.slice(position, text.text.length())));
        return parts;
    }
}
