package dev.idgen.migrate.cli;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Plan;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Prints the plan, or writes its next release as migration files. */
@Command(
        name = "plan",
        description = "Prints every step with its SQL and locks, or writes migration files. Changes nothing.")
final class PlanCommand extends Subcommand {

    @Option(
            names = "--mode",
            paramLabel = "ticket|ceiling",
            description = "The guard on MySQL and MariaDB: see guard --help.")
    private @Nullable GuardMode mode;

    @Mixin
    private final PlanOutputOptions outputOptions = new PlanOutputOptions();

    @Option(
            names = "--through-finish",
            description = "Put finish in the same file. Use it only if every old instance stops before it runs.")
    private boolean throughFinish;

    @Option(
            names = "--blocking",
            description = "Write files even for large tables, which they lock for the whole rewrite.")
    private boolean blocking;

    @Override
    public Integer call() {
        Migration.Builder builder = createBuilder();
        Plan plan = (blocking ? builder.blocking() : builder).build().plan(mode);
        outputOptions.writePlan(plan, throughFinish, getOut());
        return 0;
    }
}
