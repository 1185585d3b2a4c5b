package dev.idgen.migrate.internal.execution;

import dev.idgen.migrate.internal.schema.ForeignKey;
import java.util.List;

/** One statement of a {@link Script}. Its type tells executors and renderers what they must treat specially. */
public sealed interface SqlStatement {
    String sql();

    /** Needs no special treatment. */
    record Plain(String sql) implements SqlStatement {}

    /** MySQL's LOCK TABLES, which is retried with a short timeout so that queries do not queue behind it. */
    record LockTables(String sql) implements SqlStatement {}

    /** A MySQL trigger. Its body contains semicolons, so a script file needs another delimiter around it. */
    record CreateTrigger(String sql) implements SqlStatement {}

    /** Drops foreign keys of one table, which a later statement of the script adds again. */
    record DropForeignKeys(String sql, List<ForeignKey> foreignKeys) implements SqlStatement {}

    static List<SqlStatement> toPlain(List<String> sql) {
        return sql.stream().<SqlStatement>map(Plain::new).toList();
    }

    static List<SqlStatement> toPlain(String... sql) {
        return toPlain(List.of(sql));
    }

    static List<String> toSql(List<SqlStatement> statements) {
        return statements.stream().map(SqlStatement::sql).toList();
    }
}
