package dev.idgen.migrate.internal.execution;

import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The statements of one change. The commands execute them and {@code plan} prints them, so the two cannot differ.
 *
 * @param lockDescription a sentence that tells the operator which locks are taken, or empty
 * @param tables the user's tables that the statements alter, which a dialect may need to lock or check first
 * @param rewrite the change that an online run could make instead, or null if no table is rewritten
 */
public record Script(
        String lockDescription,
        List<SqlStatement> statements,
        List<TableName> tables,
        @Nullable Rewrite rewrite) {
    public Script(String locks, List<SqlStatement> statements, Rewrite rewrite) {
        this(locks, statements, rewrite.tables(), rewrite);
    }

    public static Script withoutRewrite(String locks, List<SqlStatement> statements) {
        return new Script(locks, statements, List.of(), null);
    }
}
