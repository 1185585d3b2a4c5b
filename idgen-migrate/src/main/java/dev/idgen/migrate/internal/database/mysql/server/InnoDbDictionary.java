package dev.idgen.migrate.internal.database.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;

/** Reads InnoDB's data dictionary, which shows every table of the server to a user with the PROCESS privilege. */
public final class InnoDbDictionary {
    /** A foreign key, with its tables named as {@code database/table}. */
    private record Reference(String parentPath, String childPath, String foreignKeyId) {}

    private final Session session;
    private final MySqlSyntax sql;
    private final String viewPrefix;

    public InnoDbDictionary(Session session, MySqlSyntax sql) {
        this.session = session;
        this.sql = sql;
        this.viewPrefix = "information_schema.innodb_" + (sql.isMariaDb() ? "sys_" : "");
    }

    /**
     * Describes each table that is missing from {@code catalog} and refers to a column that {@code columnFilter}
     * accepts. Returns an empty list if the user lacks the PROCESS privilege.
     */
    public List<String> describeInvisibleChildren(
            Catalog catalog, Collection<TableName> parents, Predicate<ColumnName> columnFilter) {
        List<Reference> references = new ArrayList<>();
        RetryPolicy.tryExecute(
                () -> session.forEachRow(
                        "SELECT %s, %s, id FROM %sforeign"
                                .formatted(
                                        buildDecodeExpression("ref_name"),
                                        buildDecodeExpression("for_name"),
                                        viewPrefix),
                        row -> references.add(new Reference(row.getString(1), row.getString(2), row.getString(3)))),
                failure -> failure.hasErrorCode(MySqlErrorCodes.PRIVILEGE_REQUIRED));
        boolean lowerCase = session.queryLong("SELECT @@lower_case_table_names") != 0;
        List<String> problems = new ArrayList<>();
        for (TableName parent : parents) {
            String name = toPath(parent, lowerCase);
            List<String> visibleChildren = catalog.getForeignKeysTo(parent).stream()
                    .map(key -> toPath(key.child(), lowerCase))
                    .toList();
            references.stream()
                    .filter(reference -> reference.parentPath().equals(name)
                            && !visibleChildren.contains(reference.childPath())
                            && readParentColumns(reference.foreignKeyId()).stream()
                                    .map(parent::column)
                                    .anyMatch(columnFilter))
                    .map(reference -> reference.childPath().replaceFirst("/", ".") + " refers to "
                            + catalog.formatName(parent) + ", and this user has no privileges to change it.")
                    .distinct()
                    .forEach(problems::add);
        }
        return problems;
    }

    /** Uses a separate query, because a join would take time quadratic in the number of foreign keys. */
    private List<String> readParentColumns(String keyId) {
        return session.queryStrings(
                "SELECT ref_col_name FROM " + viewPrefix + "foreign_cols WHERE id = " + sql.quoteLiteral(keyId));
    }

    /**
     * Reads the ids of a table or of its partitions. TRUNCATE changes them and RENAME does not. MySQL has no function
     * for InnoDB's name encoding, so an accented letter matches any other, and the result may include the ids of a
     * similarly named table.
     */
    public Set<Long> readTableIds(TableName table) {
        return Set.copyOf(session.query(
                "SELECT table_id FROM %stables WHERE name REGEXP %s"
                        .formatted(
                                viewPrefix,
                                sql.quoteLiteral("(?i)^" + buildFileNamePattern(table.schema()) + "/"
                                        + buildFileNamePattern(table.name()) + "(#p#.*)?$")),
                row -> row.getLong(1)));
    }

    private static String buildFileNamePattern(String name) {
        return name.chars()
                .mapToObj(c -> Character.toString(c).matches("\\w") ? Character.toString(c) : "@(%04x|..)".formatted(c))
                .collect(joining("", "", "(@@@)?"));
    }

    /** MariaDB stores these names in its file name encoding. */
    private String buildDecodeExpression(String column) {
        String part = "CONVERT(CONVERT(BINARY SUBSTRING_INDEX(" + column + ", '/', %s) USING filename) USING utf8mb4)";
        return sql.isMariaDb() ? "CONCAT(" + part.formatted(1) + ", '/', " + part.formatted(-1) + ")" : column;
    }

    private static String toPath(TableName table, boolean lowerCase) {
        String path = table.schema() + "/" + table.name();
        return lowerCase ? path.toLowerCase(Locale.ROOT) : path;
    }
}
