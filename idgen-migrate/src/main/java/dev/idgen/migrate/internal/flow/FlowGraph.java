package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.analysis.NameMatcher;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Kind;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Evaluates every definition once, and holds the resulting slots and type requirements. */
final class FlowGraph {
    final StoredCode.Language language;
    final Map<ColumnName, Slot> columnSlots = new HashMap<>();
    final List<TypeRequirement> requirements = new ArrayList<>();
    final NameMatcher<Slot> smallIntegerVariables = new NameMatcher<>();

    /** Routines that a large id never reaches, because it selects a wider overload. */
    final Set<Definition> supersededRoutines = new HashSet<>();

    private final StoredCode code;
    private final String defaultSchema;
    private final Map<String, List<TableName>> relationsByName = new HashMap<>();
    private final Map<TableName, Definition> views = new HashMap<>();
    private final Map<TableName, Value> rows = new HashMap<>();
    private final Map<String, List<Definition>> routinesByName = new HashMap<>();
    private final Map<Definition, Signature> signatures = new HashMap<>();

    FlowGraph(StoredCode code, String defaultSchema) {
        this.code = code;
        this.language = code.language();
        this.defaultSchema = defaultSchema;
        code.relations().keySet().forEach(this::addRelation);
        for (Definition definition : code.definitions()) {
            if (definition.kind() == Kind.VIEW) {
                views.put(definition.name(), definition);
                addRelation(definition.name());
            } else if (definition.kind() == Kind.ROUTINE || definition.kind() == Kind.BUILT_IN) {
                Catalog.appendValue(
                        routinesByName, normalizeName(definition.name().name()), definition);
            }
        }
    }

    void evaluateDefinitions() {
        for (Definition definition : code.definitions()) {
            switch (definition.kind()) {
                case BUILT_IN, UNREADABLE -> {}
                case VIEW -> getRow(definition.name());
                case TRIGGER -> new Frame(this, definition).evaluateTrigger();
                case CHECK, EXPRESSION -> new Frame(this, definition).evaluateRowExpressions();
                case STATEMENTS -> new Frame(this, definition).evaluateStatements();
                case ROUTINE -> {
                    Signature signature = getSignature(definition);
                    if (findRoutines(List.of(normalizeName(definition.name().name())), definition).stream()
                            .anyMatch(signature::isSupersededBy)) {
                        supersededRoutines.add(definition);
                    }
                    new Frame(this, definition).evaluateRoutine(signature);
                }
            }
        }
    }

    static String normalizeName(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private void addRelation(TableName name) {
        Catalog.appendValue(relationsByName, normalizeName(name.name()), name);
    }

    Tokens tokenize(SqlText text) {
        return SqlLexer.tokenize(text, language);
    }

    /** Reads a type, and replaces a domain with its base type. */
    SqlType readType(Tokens tokens) {
        SqlType type = SqlType.read(tokens);
        String base = code.domains().get(type.getSimpleName());
        return base == null ? type : type.resolveTo(SqlType.read(tokenize(SqlText.ofGenerated(base))));
    }

    /** Returns the row if {@code type} is a relation's, and otherwise the value of a new slot. */
    Value declareValue(Definition owner, SqlType type, String problem) {
        Optional<Value> row = type.getTyping() == Value.Typing.OTHER && language == StoredCode.Language.POSTGRESQL
                ? findRelation(type.name(), owner)
                        .filter(_ -> !type.getSimpleName().matches("text|name|record"))
                : Optional.empty();
        return row.orElseGet(() -> Value.ofSlot(Slot.declare(owner, type, problem)));
    }

    Value declareVariable(Definition owner, String name, SqlType type, String role) {
        Value value = declareValue(owner, type, "holds it in the " + role + " " + name + " of type");
        if (type.isSmallInteger() && owner.kind() != Kind.BUILT_IN) {
            value.sources().forEach(slot -> smallIntegerVariables.add(name, slot));
        }
        return value;
    }

    /** Finds a table, view or composite type. Which schema a routine searches is known only when it runs. */
    Optional<Value> findRelation(List<String> name, Definition user) {
        return relationsByName.getOrDefault(name.getLast(), List.of()).stream()
                .filter(candidate -> matchesQualifier(candidate, name))
                .min(Comparator.comparingInt((TableName candidate) -> rankSchema(candidate, user))
                        .thenComparing(Comparator.naturalOrder()))
                .map(this::getRow);
    }

    /** Returns the built-in overloads of {@code name}, and the user's from the nearest schema that has any. */
    List<Signature> findRoutines(List<String> name, Definition user) {
        List<Definition> candidates = routinesByName.getOrDefault(name.getLast(), List.of()).stream()
                .filter(candidate -> matchesQualifier(candidate.name(), name))
                .toList();
        int bestRank = candidates.stream()
                .mapToInt(candidate -> rankSchema(candidate.name(), user))
                .min()
                .orElse(0);
        return candidates.stream()
                .filter(candidate ->
                        candidate.kind() == Kind.BUILT_IN || rankSchema(candidate.name(), user) == bestRank)
                .map(this::getSignature)
                .toList();
    }

    private static boolean matchesQualifier(TableName candidate, List<String> name) {
        return name.size() == 1 || candidate.schema().equalsIgnoreCase(name.get(name.size() - 2));
    }

    private int rankSchema(TableName candidate, Definition user) {
        // The server prints a view with the qualifiers that this session needs.
        if (user.kind() != Kind.VIEW && candidate.schema().equals(user.name().schema())) {
            return 0;
        }
        return candidate.schema().equals(defaultSchema) ? 1 : 2;
    }

    private Signature getSignature(Definition routine) {
        return signatures.computeIfAbsent(routine, _ -> new Signature(this, routine));
    }

    Value getRow(TableName relation) {
        Value row = rows.get(relation);
        if (row == null) {
            // Ends the recursion if a view refers to itself.
            rows.put(relation, Value.UNKNOWN);
            Definition view = views.get(relation);
            row = view == null ? createTableRow(relation) : new Frame(this, view).evaluateView();
            rows.put(relation, row);
        }
        return row;
    }

    private Value createTableRow(TableName table) {
        List<Value.Field> fields = new ArrayList<>();
        for (StoredCode.Attribute attribute : code.relations().getOrDefault(table, List.of())) {
            ColumnName column = table.column(attribute.name());
            Slot slot = new Slot(column, readType(tokenize(SqlText.ofGenerated(attribute.type()))));
            columnSlots.put(column, slot);
            fields.add(new Value.Field(normalizeName(attribute.name()), Value.ofSlot(slot)));
        }
        return Value.ofRow(fields);
    }
}
