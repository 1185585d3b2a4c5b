package dev.idgen.migrate.cli;

import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Migration;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** The subcommands that change the database, and their options. */
abstract class ChangeCommand extends Subcommand {
    static final String KEEP_OLD_TABLES_DESCRIPTION = "After an online swap, keep each old table as idgen_kept_TABLE.";

    @Option(
            names = "--lock-timeout",
            paramLabel = "TIME",
            description = "Timeout of one lock attempt, during which the application may wait. Default: 100ms.")
    private @Nullable Duration lockTimeout;

    @Option(names = "--patience", paramLabel = "TIME", description = "How long any one wait may last. Default: 10m.")
    private @Nullable Duration retryTimeout;

    abstract void run(Migration.Builder builder);

    @Override
    public final Integer call() {
        Migration.Builder builder = createBuilder().progress(ProgressDisplay.create(getOut()));
        Optional.ofNullable(lockTimeout).ifPresent(builder::lockTimeout);
        Optional.ofNullable(retryTimeout).ifPresent(builder::patience);
        run(builder);
        return 0;
    }

    /** A subcommand that may rewrite tables. */
    abstract static class RewriteCommand extends ChangeCommand {
        @Option(
                names = "--blocking",
                description = "Lock the tables while they are rewritten, even above 100,000 rows or 100 MB.")
        private boolean blocking;

        @Option(names = "--online", description = "Change the tables online, even below that size.")
        private boolean online;

        @Option(
                names = "--acknowledge",
                split = ",",
                paramLabel = "EFFECT",
                description =
                        "Accept an effect of an online run on clients: cached-plans, logical-slots, unchecked-replicas.")
        private List<ClientEffect> acknowledged = new ArrayList<>();

        @Mixin
        private final ControlCommand.LimitOptions limits = new ControlCommand.LimitOptions();

        @Option(
                names = "--parallel",
                paramLabel = "CONNECTIONS",
                description = "How many connections copy and compare rows in an online run. Default: 2.")
        private @Nullable Integer parallelism;

        @Option(
                names = "--postpone-swap",
                description = "Keep the shadows of an online run up to date until swap is run.")
        private boolean postponeSwap;

        @Option(names = "--keep-old-tables", description = KEEP_OLD_TABLES_DESCRIPTION)
        private boolean keepOldTables;

        @Option(
                names = "--free-disk",
                paramLabel = "GB",
                description = "Free disk space on a remote server, which is checked before an online run.")
        private @Nullable Double freeDiskGigabytes;

        Migration buildMigration(Migration.Builder builder) {
            if (blocking) {
                builder.blocking();
            }
            if (online) {
                builder.online();
            }
            acknowledged.forEach(builder::acknowledge);
            if (postponeSwap) {
                builder.postponeSwap();
            }
            if (keepOldTables) {
                builder.keepOldTables();
            }
            limits.applyTo(builder);
            Optional.ofNullable(parallelism).ifPresent(builder::parallel);
            Optional.ofNullable(freeDiskGigabytes).ifPresent(gigabytes -> builder.freeDisk((long) (gigabytes * 1e9)));
            return builder.build();
        }
    }

    /** A subcommand that first monitors for inserts that it would break. */
    abstract static class WatchCommand extends RewriteCommand {
        @Option(
                names = "--watch",
                paramLabel = "TIME",
                description = "How long to monitor for inserts that this command would break. Default: 10s.")
        private @Nullable Duration watchDuration;

        @Override
        Migration buildMigration(Migration.Builder builder) {
            return super.buildMigration(watchDuration == null ? builder : builder.watch(watchDuration));
        }
    }

    @Command(
            name = "widen",
            description = "Changes every column that holds a key to BIGINT, online if the tables are large.")
    static final class Widen extends RewriteCommand {
        @Override
        void run(Migration.Builder builder) {
            buildMigration(builder).widen();
        }
    }

    @Command(name = "guard", description = "Lets IDENTITY and @SnowflakeId instances write concurrently.")
    static final class Guard extends ChangeCommand {
        @Option(
                names = "--mode",
                paramLabel = "ticket|ceiling",
                description = {
                    "Required on MySQL and MariaDB.",
                    "ticket keeps ids in order, but LAST_INSERT_ID() and multi-row generated keys are wrong without any error.",
                    "ceiling reports generated keys correctly, but old instances' rows sort last permanently."
                })
        private @Nullable GuardMode mode;

        @Override
        void run(Migration.Builder builder) {
            builder.build().guard(mode);
        }
    }

    @Command(
            name = "finish",
            description = "Replaces auto-increment with idgen_next_id(), or rejects inserts without an id.")
    static final class Finish extends WatchCommand {
        @Override
        void run(Migration.Builder builder) {
            buildMigration(builder).finish();
        }
    }

    @Command(
            name = "abort",
            description = "Removes every object that an online run has created, if it has not swapped yet.")
    static final class Abort extends ChangeCommand {
        @Override
        Migration.Builder createBuilder() {
            getMain().targetOptions.selectAllByDefault();
            return super.createBuilder();
        }

        @Override
        void run(Migration.Builder builder) {
            builder.build().abort();
        }
    }

    @Command(name = "rollback", description = "Undoes finish, or else guard, so that IDENTITY works again.")
    static final class Rollback extends WatchCommand {
        enum Undo {
            FINISH,
            GUARD
        }

        @Option(
                names = "--undo",
                paramLabel = "finish|guard",
                description = "The step to undo, so that repeating the command undoes no other. Default: the latest.")
        private @Nullable Undo undo;

        @Override
        void run(Migration.Builder builder) {
            Migration migration = buildMigration(builder);
            if (undo == Undo.FINISH) {
                migration.rollbackFinish();
            } else if (undo == Undo.GUARD) {
                migration.rollbackGuard();
            } else {
                migration.rollback();
            }
        }
    }
}
