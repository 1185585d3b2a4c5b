package dev.idgen.migrate.cli;

import dev.idgen.migrate.Migration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "sql-ids",
        description = "Installs idgen_next_id() and the decoding functions, and makes it the default of each --table."
                + " With --format, prints or writes the SQL instead.")
final class SqlIdsCommand extends Subcommand {
    @Mixin
    private final PlanOutputOptions outputOptions = new PlanOutputOptions();

    @Option(names = "--replace", description = "Replace functions that have another layout or namespace.")
    private boolean replace;

    @Override
    public Integer call() {
        getMain().targetOptions.selectAllByDefault();
        Migration migration = createBuilder().progress(getOut()::println).build();
        if (outputOptions.hasFormat()) {
            outputOptions.writePlan(migration.planSqlIds(replace), false, getOut());
        } else {
            migration.installSqlIds(replace);
        }
        getOut().flush();
        return 0;
    }
}
