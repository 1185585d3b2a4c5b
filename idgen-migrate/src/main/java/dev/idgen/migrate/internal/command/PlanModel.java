package dev.idgen.migrate.internal.command;

import dev.idgen.migrate.internal.execution.SqlStatement;
import java.util.List;

/**
 * The remaining stages of a migration, before {@link PlanRenderer} turns them into text or files.
 *
 * @param tableNames the tables of the selected keys, which become part of file names
 * @param guardModeMissing whether the guard and finish stages have no SQL because no guard mode was given
 * @param correctionScript the SQL that corrects stored code, or empty. No command and no migration file runs it.
 */
public record PlanModel(
        List<Stage> stages, List<String> tableNames, boolean guardModeMissing, String correctionScript) {
    /**
     * A task for the application's owners if {@code statements} is empty, else a command with its SQL.
     *
     * @param stepLabel the position in the guide, such as {@code Step 3}
     * @param locks the locks that the statements take, as sentences
     * @param online what the command does instead of the statements, if the tables are too large to block
     */
    public record Stage(
            String stepLabel,
            String title,
            String text,
            List<String> locks,
            List<SqlStatement> statements,
            List<String> online) {}
}
