package dev.idgen.migrate.internal.database.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The parsed output of SHOW CREATE TABLE. MODIFY drops every attribute that it does not repeat, so a column's new
 * definition is its old one with only the type or AUTO_INCREMENT changed.
 *
 * @param parts the definitions of the columns, indexes and constraints
 * @param options the table options that follow them
 */
public record MySqlTable(TableName name, List<String> parts, String options) {
    private static final String NAME = "`(?:[^`]++|``)++`";
    private static final Pattern TOKEN =
            Pattern.compile(NAME + "|'(?:[^'\\\\]++|\\\\.|'')*+'|[(),]| AUTO_INCREMENT\\b", Pattern.DOTALL);
    private static final Pattern NAME_AND_TYPE = Pattern.compile(
            "^(" + NAME + ") \\w+(?:\\(\\d+\\))?(?: unsigned)?(?: CHARACTER SET \\w+)?(?: COLLATE \\w+)?");
    private static final Pattern COUNTER = Pattern.compile("^[^']*? AUTO_INCREMENT=(\\d+)");
    private static final Pattern PLAIN_INDEX = Pattern.compile("(?:SPATIAL )?KEY (" + NAME + ") .*", Pattern.DOTALL);

    public static MySqlTable read(Session session, MySqlSyntax sql, TableName table) {
        String text = session.query("SHOW CREATE TABLE " + sql.quoteTable(table), row -> row.getString(2))
                .getFirst();
        List<String> parts = new ArrayList<>();
        Matcher token = TOKEN.matcher(text);
        int depth = 0;
        int start = 0;
        while (token.find()) {
            String match = token.group();
            if (match.equals("(") && depth++ == 0) {
                start = token.end();
            } else if ((match.equals(",") && depth == 1) || (match.equals(")") && --depth == 0)) {
                parts.add(text.substring(start, token.start()).strip());
                start = token.end();
                if (depth == 0) {
                    break;
                }
            }
        }
        return new MySqlTable(table, parts, text.substring(start).strip());
    }

    /** Returns the identifiers in backticks that {@code sql} contains, unquoted and in order. */
    public static List<String> parseQuotedNames(String sql) {
        return TOKEN.matcher(sql)
                .results()
                .map(MatchResult::group)
                .filter(token -> token.startsWith("`"))
                .map(token -> token.substring(1, token.length() - 1).replace("``", "`"))
                .toList();
    }

    static boolean definesColumn(String part, String column) {
        return part.startsWith("`") && parseQuotedNames(part).getFirst().equals(column);
    }

    public static boolean isForeignKey(String part) {
        return part.matches("(?s)CONSTRAINT " + NAME + " FOREIGN KEY .*");
    }

    public static boolean isCheck(String part) {
        return part.matches("(?s)CONSTRAINT " + NAME + " CHECK .*");
    }

    public Optional<String> findCounter() {
        return COUNTER.matcher(options).results().map(match -> match.group(1)).findFirst();
    }

    String getColumnDefinition(String column) {
        return parts.stream()
                .filter(part -> definesColumn(part, column))
                .findFirst()
                .orElseThrow();
    }

    /**
     * Applies {@code change} to a column definition. The new type is always signed, because drivers read BIGINT
     * UNSIGNED as a BigInteger. Every change widens a narrow column, since a plan builds all its scripts before any has
     * run.
     */
    static String applyChange(String definition, Column column, Rewrite.Change change) {
        String widened = column.isNarrow()
                ? NAME_AND_TYPE.matcher(definition).replaceFirst("$1 " + column.wideType())
                : definition;
        return switch (change) {
            case WIDEN -> widened;
            case DROP_AUTO_INCREMENT ->
                TOKEN.matcher(widened)
                        .replaceAll(
                                token -> token.group().startsWith(" ") ? "" : Matcher.quoteReplacement(token.group()));
            case ADD_AUTO_INCREMENT ->
                widened.replaceFirst("^(" + NAME + " .*?NOT NULL)(?: DEFAULT '?0'?)?", "$1 AUTO_INCREMENT");
        };
    }

    /**
     * Builds clauses that drop and add each non-unique index unchanged. When a foreign key is added again, the server
     * replaces and renames the index that it created implicitly, but keeps an explicitly declared one.
     */
    public List<String> buildRedeclareIndexes() {
        return parts.stream()
                .map(PLAIN_INDEX::matcher)
                .filter(Matcher::matches)
                .map(index -> "DROP KEY " + index.group(1) + ", ADD " + index.group())
                .toList();
    }

    /** Builds the ALTER TABLE that applies this table's part of {@code rewrite} to {@code target}. */
    public String buildAlterTable(MySqlSyntax sql, TableName target, Rewrite rewrite, List<String> extraClauses) {
        Stream<String> changes = rewrite.columnsOf(name).stream()
                .map(column -> "MODIFY " + applyChange(getColumnDefinition(column.name()), column, rewrite.change()));
        return Stream.concat(changes, extraClauses.stream())
                .collect(joining(", ", "ALTER TABLE " + sql.quoteTable(target) + " ", ""));
    }

    /** Gives the key the placeholder default 0 in the same statement, so that no insert finds it without either. */
    public String buildReplaceAutoIncrementWithDefault(MySqlSyntax sql, Column key) {
        String definition = applyChange(getColumnDefinition(key.name()), key, Rewrite.Change.DROP_AUTO_INCREMENT);
        return "ALTER TABLE " + sql.quoteTable(name) + " MODIFY "
                + definition.replaceFirst("^" + NAME + " .*?NOT NULL", "$0 DEFAULT 0");
    }
}
