package dev.idgen.migrate.internal.flow;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A token, or a bracketed group of tokens.
 *
 * @param text in lower case and without quotes; {@code (} or {@code [} for a group
 * @param start the offset in the definition
 * @param content the unescaped content of a quoted token
 */
record Token(
        Kind kind,
        String text,
        int start,
        int end,
        List<Token> children,
        @Nullable SqlText content) {
    static final Token END = new Token(Kind.SYMBOL, "", SqlText.NO_OFFSET, SqlText.NO_OFFSET, List.of(), null);

    enum Kind {
        WORD,
        QUOTED_NAME,
        STRING,
        NUMBER,
        SYMBOL
    }

    /** Whether this is the keyword, symbol or group {@code expected}. */
    boolean is(String expected) {
        return isUnquoted() && text.equals(expected);
    }

    boolean isAny(Set<String> expected) {
        return isUnquoted() && expected.contains(text);
    }

    boolean isName() {
        return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
    }

    private boolean isUnquoted() {
        return kind == Kind.WORD || kind == Kind.SYMBOL;
    }

    Tokens open() {
        return new Tokens(children);
    }
}
