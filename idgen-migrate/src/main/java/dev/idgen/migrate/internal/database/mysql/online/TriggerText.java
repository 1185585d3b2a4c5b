package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.IdGenException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The parts of a CREATE TRIGGER statement that the information schema does not return faithfully.
 *
 * @param updateColumns the {@code OF a, b} clause of MariaDB 11.8 with a leading space, or empty
 */
record TriggerText(String updateColumns, String body) {
    private static final String NAME = "(?:`(?:[^`]|``)++`|\"(?:[^\"]|\"\")++\"|[^\\s,`\"]++)";
    private static final Pattern COMMENT_OR_QUOTED_NAME =
            Pattern.compile("(?s)(`[^`]*+`|\"[^\"]*+\")|/\\*.*?\\*/|(?:--\\s|#)[^\\n]*+");
    private static final Pattern UPDATE_COLUMNS =
            Pattern.compile("(?i)\\bUPDATE\\s++OF\\b\\s*+(" + NAME + "(?:\\s*+,\\s*+" + NAME + ")*+)");
    private static final Pattern BODY = Pattern.compile(
            "(?is)\\bFOR\\s+EACH\\s+ROW\\b\\s*(?:(?:FOLLOWS|PRECEDES)\\s+(?:`(?:[^`]|``)+`|\\S+)\\s+)?(.*?)[\\s;]*$");

    static TriggerText parse(String name, String createStatement) {
        Matcher body = BODY.matcher(createStatement);
        if (!body.find()) {
            throw new IdGenException("Cannot find the body of trigger " + name + ".", "Pass --blocking.");
        }
        String header = COMMENT_OR_QUOTED_NAME
                .matcher(createStatement.substring(0, body.start()))
                .replaceAll(" $1");
        Matcher columns = UPDATE_COLUMNS.matcher(header);
        return new TriggerText(columns.find() ? " OF " + columns.group(1) : "", body.group(1));
    }
}
