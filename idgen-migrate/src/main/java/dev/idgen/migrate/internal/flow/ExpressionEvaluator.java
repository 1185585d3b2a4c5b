package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.flow.Value.Typing;
import dev.idgen.migrate.internal.schema.StoredCode.Language;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Evaluates expressions by operator precedence. It stops at any token that cannot continue the expression. */
final class ExpressionEvaluator {
    private static final Set<String> COMPARISONS = Set.of("=", "<=>", "<>", "!=", "<", "<=", ">", ">=");

    /** From the lowest precedence to the highest. */
    private static final List<Set<String>> OPERATORS = List.of(
            Set.of("||", "@>", "<@", "&&", "&", "|", "#", "<<", ">>", "->", "->>", "~", "like", "ilike"),
            Set.of("+", "-"),
            Set.of("*", "/", "%", "div", "mod"));

    /** Keywords that end an expression. */
    private static final Set<String> TERMINATORS = Set.of(
            "as", "and", "or", "then", "when", "else", "end", "from", "where", "select", "loop", "do", "into", "on");

    private static final BigDecimal MAX_ID = BigDecimal.valueOf(Long.MAX_VALUE);

    private final Frame frame;
    private final Scope scope;

    ExpressionEvaluator(Frame frame, Scope scope) {
        this.frame = frame;
        this.scope = scope;
    }

    /** Evaluates every expression among {@code tokens}, and returns the first. */
    Value evaluateAll(Tokens tokens) {
        Value first = evaluate(tokens);
        while (tokens.hasNext()) {
            evaluateOrSkip(tokens);
        }
        return first;
    }

    /** Consumes at least one token. */
    void evaluateOrSkip(Tokens tokens) {
        int remainingCount = tokens.getRemaining().size();
        evaluate(tokens);
        if (tokens.getRemaining().size() == remainingCount) {
            tokens.next();
        }
    }

    Value evaluate(Tokens tokens) {
        Value value = evaluateConjunction(tokens);
        while (tokens.accept("or")) {
            Set<Slot> rejected = new HashSet<>(value.rejectedSlots());
            rejected.retainAll(evaluateConjunction(tokens).rejectedSlots());
            value = Value.ofCondition(rejected);
        }
        return value;
    }

    private Value evaluateConjunction(Tokens tokens) {
        Value value = evaluateComparison(tokens);
        while (tokens.accept("and")) {
            value = Value.ofCondition(
                    Value.collectSlots(List.of(value, evaluateComparison(tokens)), Value::rejectedSlots));
        }
        return value;
    }

    private Value evaluateComparison(Tokens tokens) {
        if (tokens.accept("not")) {
            evaluateComparison(tokens);
            return Value.ofCondition(Set.of());
        }
        Value left = evaluateOperators(tokens, 0);
        if (tokens.accept("is", "null")) {
            return Value.ofCondition(left.exact() ? left.sources() : Set.of());
        }
        boolean negated = tokens.peek().is("is") || tokens.peek().is("not");
        tokens.skipAll(Set.of("is", "not"));
        if (tokens.accept("between")) {
            frame.compare(left, evaluateOperators(tokens, 0));
            tokens.accept("and");
            return compare(left, negated ? "<>" : "<=", evaluateOperators(tokens, 0));
        }
        if (tokens.accept("distinct", "from")) {
            return compare(left, "<>", evaluateOperators(tokens, 0));
        }
        if (tokens.peek().is("in") && tokens.peek(1).is("(")) {
            tokens.next();
            Value list = evaluatePrimary(tokens);
            return compare(left, "<>", left.fields().isEmpty() ? Value.merge(list.toColumns()) : list);
        }
        if (tokens.peek().isAny(COMPARISONS)) {
            return compare(left, tokens.next().text(), evaluateOperators(tokens, 0));
        }
        if (negated) {
            tokens.next();
            return Value.ofCondition(Set.of());
        }
        return left;
    }

    private Value compare(Value left, String operator, Value right) {
        frame.compare(left, right);
        if (Set.of("<", "<=", "=").contains(operator) && isBelowMaxId(right)) {
            return Value.ofCondition(left.sources());
        }
        boolean rejectsRight = Set.of(">", ">=", "=").contains(operator) && isBelowMaxId(left);
        return Value.ofCondition(rejectsRight ? right.sources() : Set.of());
    }

    private static boolean isBelowMaxId(Value value) {
        return value.findNumber().filter(number -> number.compareTo(MAX_ID) < 0).isPresent();
    }

    private Value evaluateOperators(Tokens tokens, int level) {
        if (level == OPERATORS.size()) {
            return evaluatePostfix(tokens);
        }
        int start = tokens.peek().start();
        Value left = evaluateOperators(tokens, level + 1);
        while (tokens.peek().isAny(OPERATORS.get(level))) {
            int leftEnd = tokens.peek(-1).end();
            String operator = tokens.next().text();
            int rightStart = tokens.peek().start();
            Value right = evaluateOperators(tokens, level + 1);
            int end = tokens.peek(-1).end();
            if (Set.of("@>", "<@", "&&").contains(operator)) {
                List<Edit> edits = new ArrayList<>(Edit.enclose(start, leftEnd, "(", ")::bigint[]"));
                edits.addAll(Edit.enclose(rightStart, end, "(", ")::bigint[]"));
                frame.requireSameType(
                        left, right, "applies " + operator + " to it and an integer array", edits, List.of());
                frame.compare(left, right);
            } else if (left.typing() == Typing.DATE || operator.startsWith("->") || operator.equals("<<")) {
                frame.requireSmallInteger(
                        right,
                        "uses it with the operator " + operator + ", which takes no bigint there",
                        Edit.enclose(rightStart, end, "(", ")::integer"),
                        List.of());
            }
            left = applyOperator(left, operator, right);
        }
        return left;
    }

    Value applyOperator(Value left, String operator, Value right) {
        Value merged = Value.merge(List.of(left, right));
        boolean hasLiteral = left.findNumber().isPresent() || right.findNumber().isPresent();
        return switch (operator) {
            case "||" ->
                merged.typing() == Typing.SMALL_INTEGER && merged.constant() == null
                        ? merged
                        : frame.concatenate(List.of(left, right));
            case "+", "-" -> merged.withSources(merged.sources(), merged.exact() && hasLiteral);
            case "*", "<<" -> {
                BigDecimal factor = right.findNumber().or(left::findNumber).orElse(BigDecimal.ONE);
                if (factor.scale() == 0
                        && factor.compareTo(operator.equals("*") ? BigDecimal.TEN : BigDecimal.TWO) >= 0) {
                    frame.addFailure(
                            merged, "computes " + operator + " " + factor + " from it, which overflows bigint");
                }
                yield merged.withSources(merged.sources(), false);
            }
            case "/", "div", "|", "#" -> merged.withSources(left.sources(), false);
            case "%", "mod", "&", ">>" -> merged.withSources(Set.of(), false);
            case "->", "->>" -> {
                Value.Constant key = right.constant();
                yield left.selectField(key == null ? Value.DYNAMIC_NAME : FlowGraph.normalizeName(key.text().text))
                        .withFixedTyping(Typing.OTHER);
            }
            default -> Value.ofTyping(Typing.OTHER);
        };
    }

    private Value evaluatePostfix(Tokens tokens) {
        tokens.skipAll(Set.of("-", "+"));
        Value value = evaluatePrimary(tokens);
        while (true) {
            if (tokens.accept("::")) {
                value = cast(value, frame.graph.readType(tokens));
            } else if (tokens.peek().is("[")) {
                frame.addFailure(evaluateAll(tokens.next().open()), "uses it as an array subscript");
            } else if (tokens.accept(".", "*")) {
                return value;
            } else if (tokens.accept(".")) {
                value = value.selectField(tokens.next().text());
            } else if (tokens.accept("collate")) {
                tokens.readName();
            } else if (tokens.accept("filter") || tokens.accept("over") || tokens.accept("within", "group")) {
                evaluateAll(tokens.next().open());
            } else {
                return value;
            }
        }
    }

    Value cast(Value value, SqlType type) {
        // MySQL and MariaDB cast to 64 bits whichever integer type is named.
        if (frame.graph.language == Language.MYSQL && type.isSmallInteger()) {
            return value.withFixedTyping(Typing.BIG_NUMBER);
        }
        if (value.constant() != null && value.sources().isEmpty()) {
            String text = value.constant().text().text;
            boolean quotedNumber = text.matches("\\d+") && type.getTyping() != Typing.OTHER;
            return (quotedNumber ? Value.ofNumber(text) : value).withFixedTyping(type.getTyping());
        }
        Value result = frame.graph.declareValue(frame.definition, type, "casts it to");
        if (result.fields().isEmpty() && !type.isNarrow()) {
            // A wide type holds the same values, and so needs no slot.
            boolean holdsIds = type.getTyping() == Typing.BIG_NUMBER
                    || type.getSimpleName().matches("text|.*char.*");
            return (holdsIds ? value : Value.UNKNOWN).withFixedTyping(type.getTyping());
        }
        frame.assign(result, value);
        return result;
    }

    private Value evaluatePrimary(Tokens tokens) {
        Token token = tokens.peek();
        if (token.kind() == Token.Kind.NUMBER) {
            return Value.ofNumber(tokens.next().text());
        }
        if (token.kind() == Token.Kind.STRING) {
            return toText(tokens.next());
        }
        if (token.is("(")) {
            return evaluateGroup(tokens.next());
        }
        if (tokens.accept("array") || token.is("[")) {
            return Value.merge(evaluateGroup(tokens.next()).toColumns()).withConstant(null);
        }
        if (tokens.accept("case")) {
            return evaluateCase(tokens);
        }
        if (tokens.accept("null")) {
            return Value.UNKNOWN.withText(SqlText.ofGenerated(""));
        }
        if (tokens.accept("current_date")) {
            return Value.ofTyping(Typing.DATE);
        }
        if (!token.isName() || token.isAny(TERMINATORS)) {
            return Value.UNKNOWN;
        }
        List<String> name = tokens.readName();
        if (tokens.peek().is("(")) {
            return new CallEvaluator(frame, this).evaluate(name, tokens.next()).toScalar();
        }
        if (token.kind() == Token.Kind.WORD && tokens.peek().kind() == Token.Kind.STRING) {
            Value literal = toText(tokens.next());
            return token.is("date") ? Value.ofTyping(Typing.DATE) : literal;
        }
        // MySQL also encloses strings in double quotes.
        return findValue(name).orElseGet(() -> frame.graph.language == Language.MYSQL ? toText(token) : Value.UNKNOWN);
    }

    private static Value toText(Token token) {
        SqlText content = token.content();
        return content == null ? Value.UNKNOWN : Value.UNKNOWN.withText(content);
    }

    /** Evaluates a subquery, a row or one expression in brackets. */
    Value evaluateGroup(Token group) {
        if (QueryEvaluator.isQuery(group.open())) {
            return new QueryEvaluator(frame).evaluate(group.open(), scope).toScalar();
        }
        return Value.ofRow(group.open().split(",").stream()
                        .map(item -> new Value.Field("", evaluateAll(item)))
                        .toList())
                .toScalar();
    }

    private Value evaluateCase(Tokens tokens) {
        Value subject = evaluate(tokens);
        List<Value> results = new ArrayList<>();
        while (tokens.hasNext() && !tokens.accept("end")) {
            if (tokens.accept("when")) {
                frame.compare(subject, evaluate(tokens));
            } else if (tokens.accept("then") || tokens.accept("else")) {
                results.add(evaluate(tokens));
            } else {
                evaluateOrSkip(tokens);
            }
        }
        return Value.merge(results);
    }

    Optional<Value> findValue(List<String> name) {
        String last = name.getLast();
        Optional<Value> variable = Optional.ofNullable(frame.variables.get(last));
        if (name.size() == 1) {
            Optional<Value> column = scope.findColumn(last);
            return (frame.graph.language == Language.MYSQL ? variable.or(() -> column) : column.or(() -> variable))
                    .or(() -> scope.findRow(last));
        }
        String qualifier = name.get(name.size() - 2);
        Optional<Value> row = scope.findRow(qualifier).or(() -> Optional.ofNullable(frame.variables.get(qualifier)));
        if (row.isEmpty()) {
            return variable.filter(
                    _ -> qualifier.equalsIgnoreCase(frame.definition.name().name()));
        }
        return last.equals("*") ? row : row.map(fields -> fields.selectField(last));
    }
}
