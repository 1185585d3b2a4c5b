package dev.idgen.migrate.internal.flow;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.schema.StoredCode.Language;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Evaluates the statements of PL/pgSQL and of MySQL's stored programs in textual order, ignoring control flow. */
final class StatementEvaluator {
    private static final Set<String> BEFORE_INSERT_TARGET =
            Set.of("insert", "replace", "merge", "ignore", "low_priority");
    private static final Set<String> CONDITION_KEYWORDS =
            Set.of("if", "elsif", "elseif", "when", "while", "until", "case", "call", "assert", "where");
    private static final int MAX_DYNAMIC_DEPTH = 3;

    private final Frame frame;
    private final @Nullable Signature signature;
    private final ExpressionEvaluator expressions;
    private final boolean postgres;
    private final Map<String, Value> cursors = new HashMap<>();
    private final Set<String> recordVariables = new HashSet<>();
    private boolean inDeclareSection;
    private int dynamicDepth;
    private Value lastRow = Value.UNKNOWN;

    StatementEvaluator(Frame frame, @Nullable Signature signature) {
        this.frame = frame;
        this.signature = signature;
        this.expressions = new ExpressionEvaluator(frame, frame.rootScope);
        this.postgres = frame.graph.language == Language.POSTGRESQL;
    }

    /** Returns the row of the last query. */
    Value evaluateBlock(Tokens block) {
        for (Tokens statement : block.split(";")) {
            while (statement.hasNext()) {
                evaluateNext(statement);
            }
        }
        return lastRow;
    }

    /** Consumes a statement, or the part of a compound statement that precedes its body. */
    private void evaluateNext(Tokens tokens) {
        Token first = tokens.peek();
        if (tokens.accept("begin")) {
            inDeclareSection = false;
        } else if (tokens.accept("<<")) {
            tokens.readUntil(">>");
            tokens.next();
        } else if (tokens.accept("declare")) {
            inDeclareSection = postgres;
            declare(tokens);
        } else if (inDeclareSection) {
            declare(tokens);
        } else if (postgres && isAssignment(tokens.copy())) {
            evaluateAssignment(tokens.readUntil());
        } else if (QueryEvaluator.isQuery(tokens) || first.is("execute")) {
            evaluateQueryWithTargets(tokens.readUntil());
        } else if (first.is("(")) {
            evaluateBlock(tokens.next().open());
        } else {
            evaluateKeywordStatement(tokens.next(), tokens);
        }
    }

    private void evaluateKeywordStatement(Token keyword, Tokens tokens) {
        if (keyword.isAny(CONDITION_KEYWORDS)) {
            expressions.evaluateAll(tokens.peek().is("when") ? new Tokens(List.of()) : readCondition(tokens));
            return;
        }
        switch (keyword.kind() == Token.Kind.WORD ? keyword.text() : "") {
            case "end" -> tokens.readUntil();
            case "set" -> tokens.split(",").forEach(this::evaluateAssignment);
            case "for", "foreach" -> evaluateLoop(tokens);
            case "return" -> evaluateReturn(keyword, tokens.readUntil());
            case "create" -> evaluateCreateTable(tokens.readUntil());
            case "raise", "signal" -> expressions.evaluateAll(tokens);
            case "prepare" -> {
                tokens.readUntil("from");
                tokens.next();
                evaluateDynamicSql(tokens);
            }
            case "open" -> {
                String cursor = tokens.next().text();
                expressions.evaluateAll(tokens.readUntil("for"));
                if (tokens.accept("for")) {
                    cursors.put(cursor, evaluateQuery(tokens));
                }
            }
            case "fetch" -> {
                tokens.readUntil("into");
                Value row = cursors.getOrDefault(tokens.peek(-1).text(), Value.UNKNOWN);
                tokens.next();
                assignTargets(readTargets(tokens), row);
            }
            default -> {}
        }
    }

    /** Reads up to the keyword that ends a condition, skipping those of CASE expressions. */
    private static Tokens readCondition(Tokens tokens) {
        List<Token> condition = new ArrayList<>();
        int depth = 0;
        while (tokens.hasNext() && (depth > 0 || !tokens.peek().isAny(Set.of("then", "loop", "do", "when")))) {
            depth += tokens.peek().is("case") ? 1 : tokens.peek().is("end") ? -1 : 0;
            condition.add(tokens.next());
        }
        return new Tokens(condition);
    }

    private static boolean isAssignment(Tokens tokens) {
        tokens.readName();
        tokens.skipAll(Set.of("["));
        return tokens.accept(":=") || tokens.accept("=");
    }

    private void evaluateAssignment(Tokens tokens) {
        List<String> target = tokens.readName();
        expressions.evaluateAll(tokens.readUntil(":=", "="));
        tokens.next();
        assignVariable(target, evaluateAsSelect(tokens));
    }

    /** PL/pgSQL allows the clauses of a SELECT after an expression. */
    private Value evaluateAsSelect(Tokens tokens) {
        List<Token> select = new ArrayList<>(
                frame.graph.tokenize(SqlText.ofGenerated("select")).getRemaining());
        select.addAll(tokens.readUntil().getRemaining());
        return new QueryEvaluator(frame)
                .evaluate(new Tokens(select), frame.rootScope)
                .toScalar();
    }

    private void declare(Tokens tokens) {
        if (!tokens.hasNext() || tokens.peek().is("begin") || tokens.peek(1).is("handler")) {
            tokens.readUntil("begin", "set", "insert", "select", "update", "call", "return");
            return;
        }
        List<List<String>> names = readTargets(tokens);
        tokens.skipAll(Set.of("constant", "no", "scroll"));
        if (tokens.accept("cursor")) {
            if (tokens.peek().is("(")) {
                tokens.next().open().split(",").forEach(this::declare);
            }
            tokens.next();
            cursors.put(names.getFirst().getLast(), evaluateQuery(tokens));
            return;
        }
        boolean anchored =
                tokens.accept("alias", "for") || tokens.accept("type", "of") || tokens.accept("row", "type", "of");
        SqlType type = frame.graph.readType(tokens);
        anchored |= tokens.accept("%");
        tokens.readUntil(":=", "=", "default");
        tokens.next();
        Value initialValue = expressions.evaluateAll(tokens);
        for (List<String> name : names) {
            String variable = name.getLast();
            if (type.getSimpleName().equals("record")) {
                recordVariables.add(variable);
            }
            frame.variables.put(
                    variable,
                    anchored
                            ? findAnchor(type.name())
                            : frame.graph.declareVariable(frame.definition, variable, type, "variable"));
            assignVariable(name, initialValue);
        }
    }

    /** A variable of a column's or a row's type changes with it, and so is treated as that column or row. */
    private Value findAnchor(List<String> name) {
        Optional<Value> column = name.size() == 1
                ? Optional.empty()
                : frame.graph
                        .findRelation(name.subList(0, name.size() - 1), frame.definition)
                        .flatMap(row -> row.findField(name.getLast()));
        return column.or(() -> expressions.findValue(name))
                .or(() -> frame.graph.findRelation(name, frame.definition))
                .orElse(Value.UNKNOWN);
    }

    private static List<List<String>> readTargets(Tokens tokens) {
        List<List<String>> targets = new ArrayList<>();
        do {
            targets.add(tokens.readName());
        } while (tokens.accept(","));
        return targets;
    }

    private void assignTargets(List<List<String>> targets, Value row) {
        if (targets.size() == 1) {
            assignVariable(targets.getFirst(), row);
            return;
        }
        List<Value> columns = row.toColumns();
        for (int i = 0; i < Math.min(targets.size(), columns.size()); i++) {
            assignVariable(targets.get(i), columns.get(i));
        }
    }

    private void assignVariable(List<String> name, Value value) {
        String variable = name.getLast();
        Optional<Value> target = expressions.findValue(name);
        if (name.size() > 1) {
            target.ifPresent(field -> frame.assign(field, value));
        } else if (target.isEmpty() || variable.startsWith("@") || recordVariables.contains(variable)) {
            // A record, a loop variable and a MySQL user variable take the type of their value.
            recordVariables.add(variable);
            frame.variables.put(variable, variable.startsWith("@") ? value.toScalar() : value);
        } else {
            frame.assign(target.get(), value);
            if (target.get().typing() == Value.Typing.OTHER) {
                frame.variables.put(
                        variable, target.get().withConstant(value.toScalar().constant()));
            }
        }
    }

    private void evaluateQueryWithTargets(Tokens tokens) {
        List<Token> query = new ArrayList<>();
        List<List<String>> targets = List.of();
        while (tokens.hasNext()) {
            if (!tokens.peek(-1).isAny(BEFORE_INSERT_TARGET) && tokens.accept("into")) {
                tokens.accept("strict");
                targets = readTargets(tokens);
            } else {
                query.add(tokens.next());
            }
        }
        lastRow = evaluateQuery(new Tokens(query));
        assignTargets(targets, lastRow);
    }

    private Value evaluateQuery(Tokens tokens) {
        if (tokens.accept("execute")) {
            tokens.accept("immediate");
            return evaluateDynamicSql(tokens);
        }
        return new QueryEvaluator(frame).evaluate(tokens.readUntil(), frame.rootScope);
    }

    private Value evaluateDynamicSql(Tokens tokens) {
        Value.Constant sql = expressions.evaluateAll(tokens.readUntil("using")).constant();
        tokens.next();
        List<Value> arguments =
                tokens.split(",").stream().map(expressions::evaluateAll).toList();
        if (sql == null || dynamicDepth == MAX_DYNAMIC_DEPTH) {
            return Value.UNKNOWN;
        }
        Map<String, Value> outerVariables = new HashMap<>(frame.variables);
        for (int i = 0; i < arguments.size(); i++) {
            frame.variables.put("$" + (i + 1), arguments.get(i));
        }
        dynamicDepth++;
        lastRow = Value.UNKNOWN;
        Value row = evaluateBlock(frame.graph.tokenize(sql.text()));
        dynamicDepth--;
        frame.variables.putAll(outerVariables);
        return row;
    }

    private void evaluateLoop(Tokens tokens) {
        List<List<String>> targets = readTargets(tokens);
        tokens.readUntil("in");
        tokens.skipAll(Set.of("in", "reverse"));
        Tokens source = tokens.readUntil("loop", "do");
        if (source.accept("array")) {
            assignTargets(targets, expressions.evaluateAll(source));
        } else if (QueryEvaluator.isQuery(source) || source.peek().is("execute")) {
            assignTargets(targets, evaluateQuery(source));
        } else if (cursors.containsKey(source.peek().text())) {
            assignTargets(targets, cursors.getOrDefault(source.peek().text(), Value.UNKNOWN));
        } else {
            Value bounds = Value.merge(
                    source.split("..").stream().map(expressions::evaluateAll).toList());
            if (postgres) {
                frame.addFailure(bounds, "uses it as a bound of an integer FOR loop");
            }
        }
    }

    private void evaluateReturn(Token keyword, Tokens tokens) {
        if (signature == null) {
            return;
        }
        if (!tokens.accept("query")) {
            tokens.accept("next");
            frame.assign(signature.result, evaluateAsSelect(tokens));
            return;
        }
        int queryStart = tokens.peek().start();
        Value row = evaluateQuery(tokens);
        List<Edit> edits = buildReturnLoop(
                signature, keyword.start(), queryStart, tokens.peek(-1).end());
        frame.assign(signature.result, row);
        Frame.forEachColumnPair(
                signature.result,
                row,
                (expected, actual) -> frame.requireSameType(
                        actual, expected, "returns it with RETURN QUERY, which converts no types", edits, List.of()));
    }

    /** RETURN NEXT converts each value to the declared type, so the loop works before and after widen. */
    private List<Edit> buildReturnLoop(Signature routine, int start, int queryStart, int end) {
        if (!routine.resultColumns.isEmpty()) {
            String columns = routine.resultColumns.stream()
                    .map(Signature.Parameter::name)
                    .collect(joining(", "));
            return List.of(
                    new Edit(start, queryStart, "FOR " + columns + " IN "),
                    new Edit(end, end, " LOOP RETURN NEXT; END LOOP"));
        }
        SqlType type = routine.resultType;
        String rowType =
                type.isSmallInteger() ? "bigint" : frame.definition.sql().substring(type.start(), type.end());
        return List.of(
                new Edit(start, queryStart, "DECLARE result_row " + rowType + "; BEGIN FOR result_row IN "),
                new Edit(end, end, " LOOP RETURN NEXT result_row; END LOOP; END"));
    }

    private void evaluateCreateTable(Tokens tokens) {
        tokens.readUntil("table");
        tokens.next();
        tokens.accept("if", "not", "exists");
        String table = tokens.readName().getLast();
        boolean hasColumnList = tokens.peek().is("(") && !QueryEvaluator.isQuery(tokens);
        Value declaredRow = frame.declareColumns(hasColumnList ? tokens.next() : Token.END, "temporary column");
        tokens.readUntil("select", "with", "(");
        Value row = evaluateQuery(tokens);
        frame.assign(declaredRow, row);
        frame.rootScope.addCommonTable(table, hasColumnList ? declaredRow : row);
    }
}
