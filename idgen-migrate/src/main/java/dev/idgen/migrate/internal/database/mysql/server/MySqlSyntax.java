package dev.idgen.migrate.internal.database.mysql.server;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/** The quoting rules of MySQL and MariaDB, and the SQL fragments that several classes use. */
public final class MySqlSyntax extends SqlSyntax {
    private final boolean mariaDb;

    public MySqlSyntax(String defaultSchema, boolean mariaDb) {
        super(defaultSchema);
        this.mariaDb = mariaDb;
    }

    public boolean isMariaDb() {
        return mariaDb;
    }

    @Override
    public String quote(String identifier) {
        return '`' + identifier.replace("`", "``") + '`';
    }

    @Override
    public String quoteLiteral(String text) {
        return super.quoteLiteral(text.replace("\\", "\\\\"));
    }

    /** Builds a condition that selects the rows of {@code table} from a view of the information schema. */
    public String buildTableCondition(TableName table) {
        return "table_schema = " + (isInDefaultSchema(table) ? "DATABASE()" : quoteLiteral(table.schema()))
                + " AND table_name = " + quoteLiteral(table.name());
    }

    /** Omits the default referential action, because MariaDB turns an explicit RESTRICT into NO ACTION. */
    public String buildAddForeignKey(ForeignKey key) {
        String defaultRule = mariaDb ? "RESTRICT" : "NO ACTION";
        // The server would resolve an unqualified parent in the child's database.
        String parent = isInDefaultSchema(key.child())
                ? quoteTable(key.parent())
                : quote(key.parent().schema()) + "." + quote(key.parent().name());
        return "ADD CONSTRAINT %s FOREIGN KEY (%s) REFERENCES %s (%s)%s%s"
                .formatted(
                        quote(key.name()),
                        quote(key.columns()),
                        parent,
                        quote(key.parentColumns()),
                        key.onDelete().equals(defaultRule) ? "" : " ON DELETE " + key.onDelete(),
                        key.onUpdate().equals(defaultRule) ? "" : " ON UPDATE " + key.onUpdate());
    }

    public String buildDropForeignKey(ForeignKey key) {
        return "DROP FOREIGN KEY " + quote(key.name());
    }

    /** Builds one ALTER TABLE for each child table, with one {@code clause} for each of its foreign keys. */
    public List<String> buildChildAlters(Collection<ForeignKey> keys, Function<ForeignKey, String> clause) {
        Map<TableName, List<String>> clauses = new TreeMap<>();
        keys.forEach(key -> Catalog.appendValue(clauses, key.child(), clause.apply(key)));
        return clauses.entrySet().stream()
                .map(entry -> "ALTER TABLE " + quoteTable(entry.getKey()) + " " + String.join(", ", entry.getValue()))
                .toList();
    }

    public String buildLockTables(Collection<TableName> tables) {
        return tables.stream()
                .distinct()
                .map(table -> quoteTable(table) + " WRITE")
                .collect(joining(", ", "LOCK TABLES ", ""));
    }

    /** Builds a query that returns a row if {@code table} exists. */
    public String buildTableExistsQuery(TableName table) {
        return "SELECT 1 FROM information_schema.tables WHERE " + buildTableCondition(table);
    }

    /** Wraps {@code statements} in a write lock on {@code tables}. */
    public List<SqlStatement> wrapInWriteLock(Collection<TableName> tables, List<SqlStatement> statements) {
        List<SqlStatement> wrapped = new ArrayList<>(statements);
        wrapped.addFirst(new SqlStatement.LockTables(buildLockTables(tables)));
        wrapped.addLast(new SqlStatement.Plain("UNLOCK TABLES"));
        return wrapped;
    }
}
