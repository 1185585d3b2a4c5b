package dev.idgen.migrate.internal.flow;

import dev.idgen.migrate.internal.schema.StoredCode.Language;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Splits SQL into nested tokens. It accepts any input, because dynamic SQL may be known only in part. */
final class SqlLexer {
    private static final Pattern TOKEN = Pattern.compile("(?<dollar>\\$(?:[\\p{L}_]\\w*+)?\\$)"
            + "|(?<word>(?:@(?=\\w)|[\\p{L}_$])[\\p{L}\\p{N}_$]*+)"
            + "|(?<number>\\d++(?:\\.\\d++)?)"
            + "|<=>|->>|::|:=|=>|<=|>=|<>|!=|\\|\\||&&|@>|<@|<<|>>|->|\\.\\.|.");

    private final SqlText source;
    private final String text;
    private final Language language;
    private final Matcher matcher;
    private int index;

    private SqlLexer(SqlText source, Language language) {
        this.source = source;
        this.text = source.text;
        this.language = language;
        this.matcher = TOKEN.matcher(text);
    }

    static Tokens tokenize(SqlText source, Language language) {
        return new Tokens(new SqlLexer(source, language).readGroup(false));
    }

    private List<Token> readGroup(boolean nested) {
        List<Token> tokens = new ArrayList<>();
        while (index < text.length()) {
            int start = index;
            char character = text.charAt(index);
            if (Character.isWhitespace(character)) {
                index++;
            } else if (text.startsWith("--", index) || (character == '#' && language == Language.MYSQL)) {
                skipPast("\n");
            } else if (text.startsWith("/*", index)) {
                skipBlockComment();
            } else if (character == '(' || character == '[') {
                index++;
                List<Token> children = readGroup(true);
                tokens.add(createToken(Token.Kind.SYMBOL, String.valueOf(character), start, children, null));
            } else if (character == ')' || character == ']') {
                index++;
                if (nested) {
                    break;
                }
            } else if (character == '\'' || character == '"' || character == '`') {
                tokens.add(readQuoted(language == Language.MYSQL && character != '`'));
            } else if (text.regionMatches(true, index, "e'", 0, 2)) {
                index++;
                tokens.add(readQuoted(true));
            } else {
                tokens.add(readUnquoted());
            }
        }
        return tokens;
    }

    /** Returns the index at which {@code terminator} begins, or the length of the text. */
    private int skipPast(String terminator) {
        int found = text.indexOf(terminator, index);
        index = found < 0 ? text.length() : found + terminator.length();
        return found < 0 ? index : found;
    }

    private void skipBlockComment() {
        index += 2;
        while (index < text.length() && !text.startsWith("*/", index)) {
            if (language != Language.MYSQL && text.startsWith("/*", index)) {
                skipBlockComment();
            } else {
                index++;
            }
        }
        skipPast("*/");
    }

    private Token readQuoted(boolean backslashEscapes) {
        int start = index;
        char quote = text.charAt(index++);
        StringBuilder content = new StringBuilder();
        IntStream.Builder offsets = IntStream.builder();
        while (index < text.length()) {
            char character = text.charAt(index++);
            boolean hasNext = index < text.length();
            if (character == quote && hasNext && text.charAt(index) == quote) {
                index++;
            } else if (character == quote) {
                break;
            } else if (character == '\\' && backslashEscapes && hasNext) {
                character = text.charAt(index++);
                character = "nrt".indexOf(character) >= 0 ? '\n' : character;
            }
            content.append(character);
            offsets.add(source.getOffset(index - 1));
        }
        return createToken(
                quote == '\'' ? Token.Kind.STRING : Token.Kind.QUOTED_NAME,
                content.toString(),
                start,
                List.of(),
                new SqlText(content.toString(), offsets.build().toArray()));
    }

    private Token readUnquoted() {
        int start = index;
        if (!matcher.region(index, text.length()).lookingAt()) {
            index++;
            return createToken(Token.Kind.SYMBOL, " ", start, List.of(), null);
        }
        index = matcher.end();
        if (matcher.group("dollar") != null && language != Language.MYSQL) {
            SqlText content = source.slice(matcher.end(), skipPast(matcher.group()));
            return createToken(Token.Kind.STRING, content.text, start, List.of(), content);
        }
        Token.Kind kind = matcher.group("word") != null
                ? Token.Kind.WORD
                : matcher.group("number") != null ? Token.Kind.NUMBER : Token.Kind.SYMBOL;
        return createToken(kind, matcher.group(), start, List.of(), null);
    }

    private Token createToken(
            Token.Kind kind, String value, int start, List<Token> children, @Nullable SqlText content) {
        return new Token(
                kind,
                value.toLowerCase(Locale.ROOT),
                source.getOffset(start),
                source.getOffset(index - 1) + 1,
                children,
                content);
    }
}
