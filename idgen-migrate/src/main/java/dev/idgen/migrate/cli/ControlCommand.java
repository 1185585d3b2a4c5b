package dev.idgen.migrate.cli;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.RunController;
import dev.idgen.migrate.RunStatus;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The subcommands that inspect or control the online run of another process. They need no table selection. */
abstract class ControlCommand extends Subcommand {
    abstract void run(RunController controller);

    @Override
    public final Integer call() {
        getMain().targetOptions.selectAllByDefault();
        run(createBuilder().progress(ProgressDisplay.create(getOut())).build().controller());
        return 0;
    }

    /** The limits of an online run, which it takes at its start and from {@code set}. */
    static final class LimitOptions {
        @Option(
                names = "--batch-time",
                paramLabel = "TIME",
                description = "Target duration of an online batch. Default: 50ms.")
        private @Nullable Duration batchTime;

        @Option(
                names = "--max-lag",
                paramLabel = "TIME",
                description = "The replica lag above which an online run waits. Default: 5s.")
        private @Nullable Duration maxLag;

        @Option(
                names = "--max-load",
                paramLabel = "SESSIONS",
                description = "The number of active sessions above which an online run waits. Default: 0, no limit.")
        private @Nullable Integer maxLoad;

        void applyTo(Migration.Builder builder) {
            Optional.ofNullable(batchTime).ifPresent(builder::batchTime);
            Optional.ofNullable(maxLag).ifPresent(builder::maxLag);
            Optional.ofNullable(maxLoad).ifPresent(builder::maxLoad);
        }
    }

    @Command(name = "status", description = "Shows the phase, rows, rate and remaining time of the online run.")
    static final class Status extends ControlCommand {
        @Option(names = "--json", description = "Print JSON.")
        private boolean json;

        @Override
        void run(RunController controller) {
            Optional<RunStatus> status = controller.status();
            getOut().println(json ? StatusFormatter.formatJson(status) : StatusFormatter.formatText(status));
        }
    }

    @Command(name = "pause", description = "Pauses the online run after its current batch or index build.")
    static final class Pause extends ControlCommand {
        @Override
        void run(RunController controller) {
            controller.pause();
        }
    }

    @Command(name = "resume", description = "Ends a pause of the online run.")
    static final class Resume extends ControlCommand {
        @Override
        void run(RunController controller) {
            controller.resume();
        }
    }

    @Command(name = "set", description = "Changes limits of the online run while it runs.")
    static final class SetLimits extends ControlCommand {
        @Mixin
        private final LimitOptions limits = new LimitOptions();

        /** The builder validates all limits, so that none is changed if one is invalid. */
        @Override
        Migration.Builder createBuilder() {
            if (limits.batchTime == null && limits.maxLag == null && limits.maxLoad == null) {
                throw new InvalidConfigurationException(
                        "No limit is given.", "Give --batch-time, --max-lag or --max-load.");
            }
            Migration.Builder builder = super.createBuilder();
            limits.applyTo(builder);
            return builder;
        }

        @Override
        void run(RunController controller) {
            Optional.ofNullable(limits.batchTime).ifPresent(controller::setBatchTime);
            Optional.ofNullable(limits.maxLag).ifPresent(controller::setMaxLag);
            Optional.ofNullable(limits.maxLoad).ifPresent(controller::setMaxLoad);
        }
    }

    @Command(name = "swap", description = "Releases the swap that --postpone-swap holds back, and waits for it.")
    static final class Swap extends ChangeCommand {
        @Option(names = "--keep-old-tables", description = ChangeCommand.KEEP_OLD_TABLES_DESCRIPTION)
        private boolean keepOldTables;

        @Override
        Migration.Builder createBuilder() {
            getMain().targetOptions.selectAllByDefault();
            return super.createBuilder();
        }

        @Override
        void run(Migration.Builder builder) {
            (keepOldTables ? builder.keepOldTables() : builder)
                    .build()
                    .controller()
                    .swap();
        }
    }
}
