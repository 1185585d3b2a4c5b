package dev.idgen.migrate.internal.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A cursor over the tokens of one nesting level. Beyond either end it returns {@link Token#END}. */
final class Tokens {
    private final List<Token> tokens;
    private int index;

    Tokens(List<Token> tokens) {
        this.tokens = tokens;
    }

    boolean hasNext() {
        return index < tokens.size();
    }

    Token peek() {
        return peek(0);
    }

    Token peek(int distance) {
        int position = index + distance;
        return position >= 0 && position < tokens.size() ? tokens.get(position) : Token.END;
    }

    Token next() {
        Token token = peek();
        index = Math.min(index + 1, tokens.size());
        return token;
    }

    /** Consumes {@code sequence} if it comes next. */
    boolean accept(String... sequence) {
        for (int i = 0; i < sequence.length; i++) {
            if (!peek(i).is(sequence[i])) {
                return false;
            }
        }
        index += sequence.length;
        return true;
    }

    void skipAll(Set<String> keywords) {
        while (peek().isAny(keywords)) {
            next();
        }
    }

    /** Reads a name with its qualifiers. The last part may be {@code *}. */
    List<String> readName() {
        List<String> parts = new ArrayList<>(List.of(next().text()));
        while (peek().is(".") && (peek(1).isName() || peek(1).is("*"))) {
            next();
            parts.add(next().text());
        }
        return parts;
    }

    /** Consumes and returns the tokens before the first of {@code keywords}, or all remaining ones. */
    Tokens readUntil(Set<String> keywords) {
        int start = index;
        while (hasNext() && !(peek().isAny(keywords) && !isKeywordInExpression())) {
            index++;
        }
        return new Tokens(tokens.subList(start, index));
    }

    Tokens readUntil(String... keywords) {
        return readUntil(Set.of(keywords));
    }

    private boolean isKeywordInExpression() {
        return peek(-1).is(".")
                || (peek().is("from") && peek(-1).is("distinct"))
                || (peek().is("group") && peek(-1).is("within"));
    }

    /** Consumes the remaining tokens, and returns the non-empty parts between each {@code separator}. */
    List<Tokens> split(String separator) {
        List<Tokens> parts = new ArrayList<>();
        while (hasNext()) {
            parts.add(readUntil(separator));
            next();
        }
        parts.removeIf(part -> !part.hasNext());
        return parts;
    }

    List<Token> getRemaining() {
        return tokens.subList(index, tokens.size());
    }

    /** Returns an independent cursor at the same position. */
    Tokens copy() {
        return new Tokens(getRemaining());
    }
}
