package dev.idgen.migrate.internal.schema;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * SQL that the database stores or has run.
 *
 * @param origin where it comes from, such as {@code view sales}, for messages
 */
public record SqlText(String origin, String sql) {
    public static final String STATISTICS_ORIGIN = "the server's statement statistics";

    private static final Pattern COMMENT_OR_LITERAL =
            Pattern.compile("--[^\\n]*+|/\\*.*?\\*/|^\\s*+#[^\\n]*+|'[^']*+'", Pattern.DOTALL | Pattern.MULTILINE);

    /** Returns {@code sql} in lower case on one line, without comments, quotes around names, and multi-word literals. */
    public static String normalize(String sql) {
        return COMMENT_OR_LITERAL
                .matcher(sql)
                .replaceAll(match -> match.group().matches("'\\w*'") ? Matcher.quoteReplacement(match.group()) : " ")
                .replaceAll("[`\"]", "")
                .replaceAll("\\s+", " ")
                .replace(" . ", ".")
                .toLowerCase(Locale.ROOT);
    }
}
