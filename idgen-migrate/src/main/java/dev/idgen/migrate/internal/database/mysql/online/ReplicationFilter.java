package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.schema.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The table filters of one replication channel. */
record ReplicationFilter(
        List<String> doTables, List<String> ignoreTables, List<String> doPatterns, List<String> ignorePatterns) {
    /** Reads a row of SHOW REPLICA STATUS. */
    static ReplicationFilter read(ResultSet row) throws SQLException {
        return new ReplicationFilter(
                splitList(row.getString("Replicate_Do_Table")),
                splitList(row.getString("Replicate_Ignore_Table")),
                splitList(row.getString("Replicate_Wild_Do_Table")),
                splitList(row.getString("Replicate_Wild_Ignore_Table")));
    }

    private static List<String> splitList(@Nullable String text) {
        return text == null || text.isEmpty() ? List.of() : List.of(text.split(",", -1));
    }

    /** Applies the rules in the server's order. */
    boolean isReplicated(TableName table) {
        String name = table.schema() + "." + table.name();
        if (doTables.contains(name) || ignoreTables.contains(name)) {
            return doTables.contains(name);
        }
        if (matchesAny(doPatterns, name) || matchesAny(ignorePatterns, name)) {
            return matchesAny(doPatterns, name);
        }
        return doTables.isEmpty() && doPatterns.isEmpty();
    }

    private static boolean matchesAny(List<String> likePatterns, String name) {
        return likePatterns.stream()
                .map(pattern -> Pattern.compile("\\\\?.", Pattern.DOTALL)
                        .matcher(pattern)
                        .results()
                        .map(token -> switch (token.group()) {
                            case "%" -> ".*";
                            case "_" -> ".";
                            case String literal ->
                                Pattern.quote(
                                        literal.substring(literal.length() > 1 && literal.startsWith("\\") ? 1 : 0));
                        })
                        .collect(joining()))
                .anyMatch(name::matches);
    }
}
