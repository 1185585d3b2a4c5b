package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.flow.Value.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Evaluates SELECT, INSERT, UPDATE, DELETE and MERGE, and returns the row that each produces. */
final class QueryEvaluator {
    private static final Set<String> QUERY_KEYWORDS =
            Set.of("select", "perform", "with", "values", "table", "insert", "replace", "update", "delete", "merge");
    private static final Set<String> SET_OPERATORS = Set.of("union", "intersect", "except");
    private static final Set<String> CLAUSES =
            Set.of("from", "where", "group", "having", "window", "order", "limit", "offset", "for", "returning");
    private static final Set<String> MODIFIERS = Set.of(
            "all",
            "distinct",
            "into",
            "only",
            "lateral",
            "ignore",
            "low_priority",
            "straight_join",
            "sql_no_cache",
            "sql_calc_found_rows",
            "recursive");
    private static final Set<String> NOT_AN_ALIAS = Set.of(
            "on",
            "using",
            "join",
            "inner",
            "left",
            "right",
            "full",
            "cross",
            "natural",
            "straight_join",
            "use",
            "force",
            "ignore",
            "tablesample",
            "set",
            "when");

    private final Frame frame;

    QueryEvaluator(Frame frame) {
        this.frame = frame;
    }

    static boolean isQuery(Tokens tokens) {
        Token first = tokens.peek();
        if (first.is("(")) {
            Token second = tokens.peek(1);
            return isQuery(first.open()) && (second.is("") || second.isAny(SET_OPERATORS) || second.isAny(CLAUSES));
        }
        // REPLACE and INSERT are also functions.
        return first.isAny(QUERY_KEYWORDS)
                && !(first.isAny(Set.of("replace", "insert")) && tokens.peek(1).is("("));
    }

    Value evaluate(Tokens tokens, Scope outerScope) {
        Scope scope = new Scope(outerScope);
        if (tokens.accept("with")) {
            evaluateCommonTables(tokens, scope);
        }
        if (tokens.accept("insert") || tokens.accept("replace")) {
            evaluateInsert(tokens.readUntil("returning"), scope);
        } else if (tokens.accept("update")) {
            evaluateUpdate(tokens.readUntil("returning"), scope);
        } else if (tokens.accept("delete")) {
            tokens.readUntil("from");
            evaluateClauses(tokens.readUntil("returning"), scope);
        } else if (tokens.accept("merge")) {
            evaluateMerge(tokens.readUntil("returning"), scope);
        } else {
            List<Value> branches = new ArrayList<>();
            while (tokens.hasNext()) {
                branches.add(evaluateSelect(tokens.readUntil(SET_OPERATORS), new Scope(scope)));
                tokens.next();
                tokens.skipAll(MODIFIERS);
            }
            return branches.size() == 1 ? branches.getFirst() : Value.merge(branches);
        }
        return tokens.accept("returning") ? evaluateSelectList(tokens, scope) : Value.UNKNOWN;
    }

    private void evaluateCommonTables(Tokens tokens, Scope scope) {
        boolean recursive = tokens.accept("recursive");
        do {
            String name = tokens.next().text();
            Token columns = tokens.peek().is("(") ? tokens.next() : Token.END;
            tokens.skipAll(Set.of("as", "not", "materialized"));
            Token query = tokens.next();
            Tokens branches = query.open();
            Tokens firstBranch = branches.readUntil(SET_OPERATORS);
            Value firstRow = null;
            if (branches.hasNext()) {
                // The later branches of a recursive query read the rows of the first.
                firstRow = evaluate(firstBranch.copy(), scope);
                scope.addCommonTable(name, renameColumns(firstRow, columns));
            }
            Value row = evaluate(query.open(), scope);
            if (recursive && firstRow != null && RecursiveQueries.containsName(branches, name)) {
                RecursiveQueries.requireTypesOfFirstBranch(frame, firstBranch.readUntil(CLAUSES), firstRow, row);
            }
            scope.addCommonTable(name, renameColumns(row, columns));
        } while (tokens.accept(","));
    }

    private static Value renameColumns(Value row, Token columnList) {
        List<Field> fields = new ArrayList<>(row.fields());
        List<Tokens> names = columnList.open().split(",");
        for (int i = 0; i < Math.min(names.size(), fields.size()); i++) {
            fields.set(i, new Field(names.get(i).peek().text(), fields.get(i).value()));
        }
        return Value.ofRow(fields);
    }

    private Value evaluateSelect(Tokens tokens, Scope scope) {
        ExpressionEvaluator expressions = new ExpressionEvaluator(frame, scope);
        if (tokens.peek().is("(")) {
            return evaluate(tokens.next().open(), scope);
        }
        if (tokens.accept("values") || tokens.accept("value")) {
            List<Value> rows = new ArrayList<>();
            for (Tokens row : tokens.split(",")) {
                row.accept("row");
                rows.add(evaluateSelectList(row.next().open(), scope));
            }
            return Value.merge(rows);
        }
        if (tokens.next().is("table")) {
            return evaluateTable(tokens, scope);
        }
        if (tokens.accept("distinct", "on")) {
            tokens.next();
        }
        tokens.skipAll(MODIFIERS);
        Tokens selectList = tokens.readUntil(CLAUSES);
        evaluateClauses(tokens, scope);
        expressions.evaluateAll(tokens);
        return evaluateSelectList(selectList, scope);
    }

    private void evaluateClauses(Tokens tokens, Scope scope) {
        if (tokens.accept("from")) {
            evaluateFrom(tokens.readUntil(CLAUSES), scope);
        }
        while (tokens.hasNext()) {
            tokens.next();
            tokens.accept("by");
            new ExpressionEvaluator(frame, scope).evaluateAll(tokens.readUntil(CLAUSES));
        }
    }

    private Value evaluateSelectList(Tokens tokens, Scope scope) {
        List<Field> fields = new ArrayList<>();
        for (Tokens item : tokens.split(",")) {
            if (item.accept("*")) {
                fields.addAll(scope.getAllColumns());
                continue;
            }
            Token last = item.getRemaining().getLast();
            Tokens uncast = item.copy().readUntil("::", "(");
            Value value = new ExpressionEvaluator(frame, scope).evaluate(item);
            if (last.is("*")) {
                fields.addAll(value.fields());
            } else {
                boolean hasAlias = item.hasNext() || !uncast.hasNext();
                fields.add(new Field((hasAlias ? last : uncast.getRemaining().getLast()).text(), value));
                new ExpressionEvaluator(frame, scope).evaluateAll(item);
            }
        }
        return Value.ofRow(fields);
    }

    /** Adds the tables to {@code scope}, and returns the first. */
    private Value evaluateFrom(Tokens tokens, Scope scope) {
        Value first = evaluateTable(tokens, scope);
        while (tokens.hasNext()) {
            Token token = tokens.next();
            if (token.isAny(Set.of(",", "join", "straight_join"))
                    || (token.is("using")
                            && (!tokens.peek().is("(") || isQuery(tokens.peek().open())))) {
                evaluateTable(tokens, scope);
            } else if (token.is("using")) {
                for (Tokens column : tokens.next().open().split(",")) {
                    List<Value> sides = scope.getAllColumns().stream()
                            .filter(field -> field.name().equals(column.peek().text()))
                            .map(Field::value)
                            .toList();
                    sides.forEach(side -> frame.compare(side, sides.getLast()));
                }
            } else if (token.is("on")) {
                new ExpressionEvaluator(frame, scope).evaluate(tokens);
            }
        }
        return first;
    }

    private Value evaluateTable(Tokens tokens, Scope scope) {
        tokens.skipAll(MODIFIERS);
        Token first = tokens.peek();
        if (first.is("(") && !isQuery(first.open())) {
            return evaluateFrom(tokens.next().open(), scope);
        }
        List<String> name = tokens.readName();
        Value row;
        if (first.is("(")) {
            row = evaluate(first.open(), scope);
        } else if (tokens.peek().is("(")) {
            row = new CallEvaluator(frame, new ExpressionEvaluator(frame, scope)).evaluate(name, tokens.next());
        } else {
            row = findTable(name, scope);
        }
        tokens.accept("with", "ordinality");
        tokens.accept("as");
        boolean hasAlias = tokens.peek().isName() && !tokens.peek().isAny(NOT_AN_ALIAS);
        String alias = hasAlias ? tokens.next().text() : name.getLast();
        if (row.fields().isEmpty() && !row.sources().isEmpty()) {
            row = Value.ofRow(List.of(new Field(alias, row)));
        }
        if (hasAlias && tokens.peek().is("(")) {
            row = row.fields().isEmpty()
                    ? frame.declareColumns(tokens.next(), "column")
                    : renameColumns(row, tokens.next());
        }
        scope.addRow(alias, row);
        return row;
    }

    private Value findTable(List<String> name, Scope scope) {
        return scope.findCommonTable(name.getLast())
                .filter(_ -> name.size() == 1 || name.getFirst().equals("pg_temp"))
                .or(() -> frame.graph.findRelation(name, frame.definition))
                .orElse(Value.UNKNOWN);
    }

    private void evaluateInsert(Tokens tokens, Scope scope) {
        tokens.skipAll(MODIFIERS);
        List<String> name = tokens.readName();
        Value table = findTable(name, scope);
        String alias = tokens.accept("as") ? tokens.next().text() : name.getLast();
        List<Token> source =
                new ArrayList<>(tokens.readUntil("conflict", "duplicate").getRemaining());
        if (tokens.hasNext() && !source.isEmpty()) {
            source.removeLast();
        }
        insertRows(table, new Tokens(source), scope);
        scope.addRow(alias, table);
        scope.addRow("excluded", table);
        tokens.readUntil("update");
        tokens.skipAll(Set.of("update", "set"));
        evaluateAssignments(table, tokens.readUntil("where"), scope);
        evaluateClauses(tokens, scope);
    }

    private void insertRows(Value table, Tokens tokens, Scope scope) {
        if (tokens.accept("set")) {
            evaluateAssignments(table, tokens, scope);
            return;
        }
        boolean hasColumnList = tokens.peek().is("(") && !isQuery(tokens.peek().open());
        Value target = hasColumnList ? selectColumns(table, tokens.next()) : table;
        tokens.accept("overriding", "system", "value");
        frame.assign(target, evaluate(tokens, scope));
    }

    private static Value selectColumns(Value table, Token columnList) {
        return Value.ofRow(columnList.open().split(",").stream()
                .map(column ->
                        new Field("", table.findField(column.peek().text()).orElse(Value.UNKNOWN)))
                .toList());
    }

    private void evaluateUpdate(Tokens tokens, Scope scope) {
        Value table = evaluateFrom(tokens.readUntil("set"), scope);
        tokens.next();
        Tokens assignments = tokens.readUntil(CLAUSES);
        evaluateClauses(tokens, scope);
        evaluateAssignments(table, assignments, scope);
    }

    private void evaluateAssignments(Value table, Tokens tokens, Scope scope) {
        ExpressionEvaluator expressions = new ExpressionEvaluator(frame, scope);
        for (Tokens assignment : tokens.split(",")) {
            Optional<Value> target;
            if (assignment.peek().is("(")) {
                target = Optional.of(selectColumns(table, assignment.next()));
            } else {
                List<String> name = assignment.readName();
                target = name.size() == 1 ? table.findField(name.getFirst()) : expressions.findValue(name);
            }
            assignment.readUntil("=");
            assignment.next();
            frame.assign(target.orElse(Value.UNKNOWN), expressions.evaluateAll(assignment));
        }
    }

    private void evaluateMerge(Tokens tokens, Scope scope) {
        Value table = evaluateFrom(tokens.readUntil("when"), scope);
        for (Tokens branch : tokens.split("when")) {
            new ExpressionEvaluator(frame, scope).evaluateAll(branch.readUntil("then"));
            if (branch.accept("then", "insert")) {
                insertRows(table, branch, scope);
            } else if (branch.accept("then", "update", "set")) {
                evaluateAssignments(table, branch, scope);
            } else {
                new ExpressionEvaluator(frame, scope).evaluateAll(branch);
            }
        }
    }
}
