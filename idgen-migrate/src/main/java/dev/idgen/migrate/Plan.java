package dev.idgen.migrate;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.command.PlanModel;
import dev.idgen.migrate.internal.command.PlanRenderer;
import dev.idgen.migrate.internal.execution.SqlStatement;
import java.util.List;
import java.util.Map;

/** The remaining stages of the migration of the selected keys, in order. */
public final class Plan {
    /**
     * A manual task for the application's developers, or a command with its equivalent SQL.
     *
     * @param title the name of the command, if the stage has SQL
     * @param locks a description of the locks that the SQL takes
     * @param online what the command does instead of the SQL if the tables are too large to block, else empty
     */
    public record Stage(String title, String text, List<String> locks, List<String> sql, List<String> online) {}

    private final List<Stage> stages;
    private final PlanRenderer renderer;

    Plan(PlanModel model) {
        this.stages = model.stages().stream()
                .map(stage -> new Stage(
                        stage.title(),
                        stage.text(),
                        stage.locks(),
                        SqlStatement.toSql(stage.statements()),
                        stage.online()))
                .toList();
        this.renderer = new PlanRenderer(model);
    }

    public List<Stage> stages() {
        return stages;
    }

    /**
     * Returns the Flyway migration for the application's next release, as contents by file name. It contains widen and
     * guard if either remains, and otherwise finish, because the application must be rolled out in between.
     *
     * @param throughFinish whether to put all stages in one release, which requires stopping the old instances first
     * @throws IdGenException if the tables are too large to block and {@link Migration.Builder#blocking} is not set
     */
    public Map<String, String> flywayFiles(String version, boolean throughFinish) {
        return renderer.renderFlywayFiles(version, throughFinish);
    }

    /** Like {@link #flywayFiles}, but returns a Liquibase XML change log with one change set for each stage. */
    public Map<String, String> liquibaseFiles(boolean throughFinish) {
        return renderer.renderLiquibaseFiles(throughFinish);
    }

    /** Returns every stage as a commented SQL script. */
    @Override
    public String toString() {
        return renderer.renderText();
    }
}
