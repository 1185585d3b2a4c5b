package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Kind;
import dev.idgen.migrate.internal.schema.StoredCode.Language;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;

/** The evaluation of one definition: its variables, and the operations that add edges to the {@link FlowGraph}. */
final class Frame {
    private static final Set<String> CONSTRAINT_KEYWORDS =
            Set.of("primary", "unique", "key", "index", "constraint", "foreign", "check", "like");

    final FlowGraph graph;
    final Definition definition;
    final Map<String, Value> variables = new HashMap<>();

    /** The outermost scope, which holds temporary tables and a trigger's transition tables. */
    final Scope rootScope = new Scope(null);

    Frame(FlowGraph graph, Definition definition) {
        this.graph = graph;
        this.definition = definition;
    }

    private Tokens tokenizeDefinition() {
        return graph.tokenize(SqlText.ofDefinition(definition.sql()));
    }

    private Value getTableRow() {
        TableName table = definition.table();
        return table == null ? Value.UNKNOWN : graph.getRow(table);
    }

    Value evaluateView() {
        return new QueryEvaluator(this).evaluate(tokenizeDefinition().readUntil(";"), rootScope);
    }

    void evaluateRowExpressions() {
        TableName table = definition.table();
        rootScope.addRow(table == null ? "" : FlowGraph.normalizeName(table.name()), getTableRow());
        Value column = Optional.ofNullable(definition.column())
                .flatMap(name -> getTableRow().findField(FlowGraph.normalizeName(name)))
                .orElse(Value.UNKNOWN);
        if (definition.kind() == Kind.CHECK && definition.column() != null) {
            // The check of a domain calls the column VALUE.
            rootScope.addRow("", Value.ofRow(List.of(new Value.Field("value", column))));
        }
        Value value = new ExpressionEvaluator(this, rootScope).evaluateAll(tokenizeDefinition());
        assign(column, value);
        if (definition.kind() == Kind.CHECK) {
            addFailure(value.withSources(value.rejectedSlots(), false), "limits it to small values");
        }
    }

    void evaluateStatements() {
        declareRowVariables();
        new StatementEvaluator(this, null).evaluateBlock(tokenizeDefinition());
    }

    void evaluateTrigger() {
        declareRowVariables();
        if (graph.language == Language.POSTGRESQL) {
            Optional.ofNullable(definition.column()).stream()
                    .flatMap(String::lines)
                    .forEach(name -> rootScope.addCommonTable(FlowGraph.normalizeName(name), getTableRow()));
            evaluateRoutine(new Signature(graph, definition));
        } else {
            Tokens tokens = tokenizeDefinition();
            tokens.readUntil("each");
            new StatementEvaluator(this, null).evaluateBlock(tokens);
        }
    }

    private void declareRowVariables() {
        variables.put("new", getTableRow());
        variables.put("old", getTableRow());
    }

    void evaluateRoutine(Signature signature) {
        for (int i = 0; i < signature.arguments.size(); i++) {
            Signature.Parameter parameter = signature.arguments.get(i);
            variables.put("$" + (i + 1), parameter.value());
            variables.put(parameter.name(), parameter.value());
        }
        signature.resultColumns.forEach(column -> variables.put(column.name(), column.value()));
        Tokens body = signature.remainder.copy();
        boolean returnsLastQuery = false;
        if (graph.language == Language.POSTGRESQL) {
            returnsLastQuery = body.accept("language", "sql");
            if (!returnsLastQuery && !body.accept("language", "plpgsql")) {
                return;
            }
            body.readUntil("as", "begin", "return");
            SqlText quotedBody = body.accept("as") ? body.next().content() : null;
            body = quotedBody == null ? body : graph.tokenize(quotedBody);
        }
        Value lastRow = new StatementEvaluator(this, signature).evaluateBlock(body);
        if (returnsLastQuery) {
            assign(signature.result, lastRow);
        }
    }

    /** Returns the row that a list of column definitions declares. */
    Value declareColumns(Token definitions, String role) {
        return Value.ofRow(definitions.open().split(",").stream()
                .filter(column -> !column.peek().isAny(CONSTRAINT_KEYWORDS))
                .map(column -> {
                    String name = column.next().text();
                    return new Value.Field(name, graph.declareVariable(definition, name, graph.readType(column), role));
                })
                .toList());
    }

    /** Records that {@code target} receives {@code value}. Rows are assigned column by column. */
    void assign(Value target, Value value) {
        forEachColumnPair(target, value, (to, from) -> {
            for (Slot source : from.sources()) {
                for (Slot destination : to.sources()) {
                    source.targets.putIfAbsent(destination, definition);
                    if (from.exact()) {
                        destination.origins.add(source);
                    }
                }
            }
        });
    }

    void compare(Value left, Value right) {
        forEachColumnPair(left, right, (first, second) -> {
            if (first.exact() && second.exact()) {
                first.sources().forEach(slot -> slot.comparedSlots.addAll(second.sources()));
                second.sources().forEach(slot -> slot.comparedSlots.addAll(first.sources()));
            }
        });
    }

    static void forEachColumnPair(Value left, Value right, BiConsumer<Value, Value> action) {
        List<Value> leftColumns = left.toColumns();
        List<Value> rightColumns = (leftColumns.size() > 1 ? right.toScalar() : right).toColumns();
        for (int i = 0; i < Math.min(leftColumns.size(), rightColumns.size()); i++) {
            action.accept(leftColumns.get(i), rightColumns.get(i));
        }
    }

    /** Records that this code fails, or computes a wrong result, if {@code value} is a large id. */
    Slot addFailure(Value value, String problem) {
        Slot slot = new Slot(definition, SqlType.UNKNOWN, problem);
        value.sources().forEach(source -> source.targets.put(slot, definition));
        return slot;
    }

    /** Records that this code fails if the type of only one of {@code actual} and {@code expected} changes. */
    void requireSameType(Value actual, Value expected, String problem, List<Edit> edits, List<Slot> slotsToWiden) {
        if (graph.language == Language.POSTGRESQL
                && actual.typing() == Value.Typing.SMALL_INTEGER
                && expected.typing() == Value.Typing.SMALL_INTEGER) {
            graph.requirements.add(new TypeRequirement(
                    definition, actual.typeSources(), expected.typeSources(), problem, edits, slotsToWiden));
        }
    }

    void requireSmallInteger(Value actual, String problem, List<Edit> edits, List<Slot> slotsToWiden) {
        requireSameType(actual, Value.ofTyping(Value.Typing.SMALL_INTEGER), problem, edits, slotsToWiden);
    }

    /** Returns the concatenation of {@code parts}. If it is run as SQL, a variable stands for each unknown part. */
    Value concatenate(List<Value> parts) {
        SqlText text = SqlText.ofGenerated("");
        for (Value part : parts) {
            Value.Constant constant = part.constant();
            if (constant == null) {
                String name = Value.DYNAMIC_NAME + variables.size();
                variables.put(name, part.withFixedTyping(Value.Typing.UNKNOWN));
                text = text.append(SqlText.ofGenerated(name));
            } else {
                text = text.append(constant.text());
            }
        }
        Set<Slot> sources = Value.collectSlots(parts, Value::sources);
        return Value.ofTyping(Value.Typing.OTHER).withSources(sources, false).withText(text);
    }
}
