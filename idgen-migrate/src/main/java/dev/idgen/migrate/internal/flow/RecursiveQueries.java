package dev.idgen.migrate.internal.flow;

import java.util.List;
import java.util.Set;

/** PostgreSQL rejects a recursive query whose first branch has a smaller type than a later branch. */
final class RecursiveQueries {
    private RecursiveQueries() {}

    static boolean containsName(Tokens tokens, String name) {
        return tokens.getRemaining().stream()
                .anyMatch(token -> (token.isName() && token.text().equals(name)) || containsName(token.open(), name));
    }

    /** {@code selectList} is the first branch up to its first clause, and {@code row} is the result of all branches. */
    static void requireTypesOfFirstBranch(Frame frame, Tokens selectList, Value firstRow, Value row) {
        if (selectList.accept("values")) {
            selectList = selectList.next().open();
        }
        selectList.skipAll(Set.of("select", "all", "distinct"));
        List<Tokens> items = selectList.split(",");
        int columnCount = firstRow.fields().size();
        for (int i = 0; i < columnCount; i++) {
            frame.requireSameType(
                    row.fields().get(i).value(),
                    firstRow.fields().get(i).value(),
                    "selects it in a recursive query whose first branch has the type integer",
                    items.size() == columnCount ? buildCast(items.get(i)) : List.of(),
                    List.of());
        }
    }

    /** Keeps the alias of {@code item} outside the cast. An array needs a manual correction. */
    private static List<Edit> buildCast(Tokens item) {
        List<Token> expression = item.readUntil("as").getRemaining();
        Token last = expression.getLast();
        if (expression.stream().anyMatch(token -> token.is("[") || token.is("array"))) {
            return List.of();
        }
        if (!item.hasNext() && expression.size() > 1 && last.isName() && !last.is("end")) {
            Token previous = expression.get(expression.size() - 2);
            last = previous.kind() != Token.Kind.SYMBOL || previous.is("(") ? previous : last;
        }
        return Edit.enclose(expression.getFirst().start(), last.end(), "(", ")::bigint");
    }
}
