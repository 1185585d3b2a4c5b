package dev.idgen.migrate;

import dev.idgen.IdGenException;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.sql.SqlIdInstaller;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.internal.command.Commands;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.OnlineSettings;
import dev.idgen.migrate.internal.execution.ReferenceSettings;
import dev.idgen.migrate.internal.execution.SqlIdSettings;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Properties;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * Migrates tables from auto-increment to Snowflake ids while the application runs. Existing rows keep their ids.
 *
 * <pre>{@code
 * Migration migration = Migration.builder(dataSource).table("orders").build();
 * migration.widen();
 * migration.guard(GuardMode.TICKET);
 * // Roll out the application with Snowflake ids, and wait.
 * migration.finish();
 * }</pre>
 *
 * <p>Every method is idempotent, and resumes if an earlier call was interrupted. A method that changes the database
 * fails while another run is changing it. Failures are thrown as {@link IdGenException}, and invalid options as its
 * subclass {@link InvalidConfigurationException}. A method uses up to two connections at a time, and an online
 * run up to two more than {@link Builder#parallel}. Each must be a
 * dedicated session: not shared by a proxy, and not part of the caller's transaction.
 */
public final class Migration {
    private final Session.Connector connector;
    private final MigrationSettings settings;

    private Migration(Session.Connector connector, MigrationSettings settings) {
        this.connector = connector;
        this.settings = settings;
    }

    public static Builder builder(DataSource dataSource) {
        return new Builder(dataSource::getConnection);
    }

    /** Connects through {@link DriverManager}, with properties such as {@code user} and {@code password}. */
    public static Builder builder(String url, Properties properties) {
        return new Builder(createConnector(url, properties));
    }

    /** Copies {@code properties} for each connection, because a driver may add the URL's options to them. */
    private static Session.Connector createConnector(String url, Properties properties) {
        return () -> DriverManager.getConnection(url, (Properties) properties.clone());
    }

    /** Reports the status of each key. Does not change the database. */
    public Report check() {
        return runWithConnection(Commands::check);
    }

    /**
     * Lists the remaining stages with their SQL. Does not change the database.
     *
     * @param mode the guard mode, as for {@link #guard}
     */
    public Plan plan(@Nullable GuardMode mode) {
        return new Plan(runWithConnection(commands -> commands.plan(mode)));
    }

    /**
     * Changes every column that holds one of the keys to BIGINT. Tables above 100,000 rows or 100 MB are changed
     * online, and smaller ones under a lock.
     */
    public void widen() {
        runChangeCommand(Commands::widen);
    }

    /**
     * Lets IDENTITY and Snowflake instances write concurrently.
     *
     * @param mode required on MySQL and MariaDB, and ignored on PostgreSQL
     */
    public void guard(@Nullable GuardMode mode) {
        runChangeCommand(commands -> commands.guard(mode));
    }

    /**
     * Replaces auto-increment with {@code idgen_next_id()}, or with a rule that rejects inserts without an id. Where that
     * could break a client, it fails if such an insert arrives during the {@linkplain Builder#watch watch}.
     *
     * @see Builder#insertsWithoutId
     */
    public void finish() {
        runChangeCommand(Commands::finish);
    }

    /**
     * Installs {@code idgen_next_id()} and the decoding functions, and makes it the default of each key that {@link
     * Builder#table} selects.
     *
     * @param replace whether to replace functions that have another layout or namespace
     */
    public void installSqlIds(boolean replace) {
        runChangeCommand(commands -> commands.installSqlIds(replace));
    }

    /** Returns the SQL of {@link #installSqlIds}, which is valid in every environment. Does not change the database. */
    public Plan planSqlIds(boolean replace) {
        return new Plan(runWithConnection(commands -> commands.planSqlIds(replace)));
    }

    /** Undoes {@link #finish} if any of the keys is finished, and otherwise {@link #guard}. */
    public void rollback() {
        runChangeCommand(commands -> commands.rollback(null));
    }

    /** Restores auto-increment and its guard. */
    public void rollbackFinish() {
        runChangeCommand(commands -> commands.rollback(Step.FINISHED));
    }

    /** Removes the guard. Fails if a Snowflake id is inserted during the {@linkplain Builder#watch watch}. */
    public void rollbackGuard() {
        runChangeCommand(commands -> commands.rollback(Step.GUARDED));
    }

    /** Removes every object that an online run has created, whichever tables are selected. Fails after the swap. */
    public void abort() {
        runChangeCommand(Commands::abort);
    }

    /** Returns the commands that inspect and control an online run while it executes. */
    public RunController controller() {
        return new RunController(this);
    }

    private void runChangeCommand(Consumer<Commands> command) {
        runWithConnection(commands -> {
            commands.runWithRunLock(() -> command.accept(commands));
            return true;
        });
    }

    <T> T runWithConnection(Function<Commands, T> command) {
        try (Session session = new Session(connector)) {
            return command.apply(new Commands(session, settings));
        } catch (UncheckedSqlException e) {
            throw new IdGenException(
                    "A SQL statement failed: " + e.getMessage() + "\n",
                    "Remove the cause and run the command again.",
                    e.getCause());
        }
    }

    /** Configures a migration. Either {@link #table} or {@link #all} is required. */
    public static final class Builder {
        private static final System.Logger LOG = System.getLogger(Migration.class.getName());

        private final Session.Connector connector;
        private final List<String> tables = new ArrayList<>();
        private final List<String> extraColumns = new ArrayList<>();
        private final List<String> ignoredCode = new ArrayList<>();
        private final List<Session.Connector> replicas = new ArrayList<>();
        private final Set<ClientEffect> acknowledged = EnumSet.noneOf(ClientEffect.class);
        private final List<String> excluded = new ArrayList<>();
        private boolean all;
        private boolean acceptReferences;
        private @Nullable Path decisionFile;
        private boolean updateDecisionFile;
        private Duration batchTime = Duration.ofMillis(50);
        private Duration maxLag = Duration.ofSeconds(5);
        private int maxLoad;
        private int parallelism = 2;
        private boolean postponeSwap;
        private boolean keepOldTables;
        private @Nullable Long freeDiskBytes;
        private IdLayout layout = IdLayout.DEFAULT;
        private String namespace = "default";
        private @Nullable Integer databaseWorker;
        private @Nullable InsertsWithoutId insertsWithoutId;
        private InstantSource clock = InstantSource.system();
        private MigrationSettings.RewriteMethod rewriteMethod = MigrationSettings.RewriteMethod.BY_SIZE;
        private Duration watchDuration = Duration.ofSeconds(10);
        private Duration lockTimeout = Duration.ofMillis(100);
        private Duration retryTimeout = Duration.ofMinutes(10);
        private Progress progress = text -> LOG.log(System.Logger.Level.INFO, text);

        private Builder(Session.Connector connector) {
            this.connector = connector;
        }

        /** Selects the key of {@code table} or {@code schema.table}. A name that contains a dot needs double quotes. */
        public Builder table(String name) {
            tables.add(name);
            return this;
        }

        /** Selects every generated primary key of the database. */
        public Builder all() {
            all = true;
            return this;
        }

        /**
         * Adds {@code table.column} to a key's family. Use it for a column that holds the key without a foreign key.
         */
        public Builder also(String column) {
            extraColumns.add(column);
            return this;
        }

        /** Leaves the key of a table unselected, or dismisses {@code table.column} as a likely reference. */
        public Builder exclude(String tableOrColumn) {
            excluded.add(tableOrColumn);
            return this;
        }

        /** Adds every likely reference that is not dismissed to the family of its key. */
        public Builder acceptReferences() {
            acceptReferences = true;
            return this;
        }

        /** Reads from {@code file} which likely references are accepted and which are dismissed. */
        public Builder references(Path file) {
            if (decisionFile != null && !decisionFile.equals(file)) {
                throw new InvalidConfigurationException(
                        "Two files of references are given: " + decisionFile + " and " + file + ".", "Give only one.");
            }
            decisionFile = file;
            return this;
        }

        /** Like {@link #references}, and {@link Migration#check} creates the file or appends new references to it. */
        public Builder writeReferences(Path file) {
            updateDecisionFile = true;
            return references(file);
        }

        /** Dismisses the findings for a routine, trigger, view or other stored code, named as in the report. */
        public Builder ignoreCode(String name) {
            ignoredCode.add(name);
            return this;
        }

        /** Sets the application's id layout. The default is {@link IdLayout#DEFAULT}. */
        public Builder layout(IdLayout layout) {
            this.layout = layout;
            return this;
        }

        /** Sets the application's {@code idgen.lease.namespace}, in which the database claims its worker. */
        public Builder namespace(String namespace) {
            this.namespace = namespace;
            return this;
        }

        /** Sets the worker of {@code idgen_next_id()}. It is required if the application leases in another store. */
        public Builder worker(int databaseWorker) {
            this.databaseWorker = databaseWorker;
            return this;
        }

        /**
         * Sets what a finished table does with a row that has no id. By default it fills in the id, unless {@code
         * LAST_INSERT_ID()} or {@code currval()} would then begin to return another number.
         */
        public Builder insertsWithoutId(InsertsWithoutId action) {
            this.insertsWithoutId = action;
            return this;
        }

        /** Sets the clock from which the generator's current ids are computed. The default is the system clock. */
        public Builder clock(InstantSource clock) {
            this.clock = clock;
            return this;
        }

        /** Locks the tables while they are rewritten, whatever their size. */
        public Builder blocking() {
            return setRewriteMethod(MigrationSettings.RewriteMethod.BLOCKING);
        }

        /** Rewrites the tables online, whatever their size. */
        public Builder online() {
            return setRewriteMethod(MigrationSettings.RewriteMethod.ONLINE);
        }

        private Builder setRewriteMethod(MigrationSettings.RewriteMethod requested) {
            if (rewriteMethod != MigrationSettings.RewriteMethod.BY_SIZE && rewriteMethod != requested) {
                throw new InvalidConfigurationException(
                        "Both --blocking and --online are given.",
                        "Give only one, or neither to select the method by table size.");
            }
            rewriteMethod = requested;
            return this;
        }

        /** Confirms that the clients are prepared for these effects of an online run on PostgreSQL. */
        public Builder acknowledge(ClientEffect... effects) {
            acknowledged.addAll(List.of(effects));
            return this;
        }

        /** Sets the target duration of an online batch, and therefore of its row locks. The default is 50 ms. */
        public Builder batchTime(Duration batchTime) {
            this.batchTime = requireValidBatchTime(batchTime);
            return this;
        }

        /** Sets the replica lag above which an online run pauses. The default is 5 seconds. */
        public Builder maxLag(Duration maxLag) {
            this.maxLag = requireValidMaxLag(maxLag);
            return this;
        }

        /** Sets the number of other active sessions above which an online run waits. The default, 0, is no limit. */
        public Builder maxLoad(int activeSessions) {
            this.maxLoad = requireValidMaxLoad(activeSessions);
            return this;
        }

        /** Sets how many connections copy and compare rows in an online run, from 1 to 64. The default is 2. */
        public Builder parallel(int connections) {
            this.parallelism = requireInRange("--parallel", connections, 1, 64);
            return this;
        }

        /** Makes each online run keep its shadows up to date, and wait for {@link RunController#swap}. */
        public Builder postponeSwap() {
            postponeSwap = true;
            return this;
        }

        /** Makes each online run keep the replaced tables as {@code idgen_kept_<table>}, instead of dropping them. */
        public Builder keepOldTables() {
            keepOldTables = true;
            return this;
        }

        /**
         * Adds a MySQL or MariaDB replica whose lag is monitored. PostgreSQL reports the lag of its replicas itself.
         */
        public Builder replica(DataSource replica) {
            replicas.add(replica::getConnection);
            return this;
        }

        /** Like {@link #replica(DataSource)}, through {@link DriverManager}. */
        public Builder replica(String url, Properties properties) {
            replicas.add(createConnector(url, properties));
            return this;
        }

        /** Sets the free space on the server's disk. It is detected only if the server runs on this machine. */
        public Builder freeDisk(long bytes) {
            freeDiskBytes = bytes;
            return this;
        }

        /**
         * Sets how long finish and rollback monitor for inserts that they would break. The default is 10 seconds, and
         * zero skips the check.
         */
        public Builder watch(Duration watch) {
            this.watchDuration = requireInRange("--watch", watch, Duration.ZERO);
            return this;
        }

        /**
         * Sets the timeout of one lock attempt, which is how long it can delay the application. The default is 100 ms.
         */
        public Builder lockTimeout(Duration lockTimeout) {
            this.lockTimeout = requireInRange("--lock-timeout", lockTimeout, Duration.ofMillis(1));
            return this;
        }

        /** Sets how long lock attempts are retried before the command fails. The default is 10 minutes. */
        public Builder patience(Duration retryTimeout) {
            this.retryTimeout = requireInRange("--patience", retryTimeout, Duration.ZERO);
            return this;
        }

        /** Sets the receiver of progress messages. By default they are logged. */
        public Builder progress(Progress progress) {
            this.progress = progress;
            return this;
        }

        static Duration requireValidBatchTime(Duration batchTime) {
            return requireInRange("--batch-time", batchTime, Duration.ofMillis(1));
        }

        static Duration requireValidMaxLag(Duration maxLag) {
            return requireInRange("--max-lag", maxLag, Duration.ZERO);
        }

        static int requireValidMaxLoad(int activeSessions) {
            return requireInRange("--max-load", activeSessions, 0, 100_000);
        }

        private static int requireInRange(String name, int value, int minimum, int maximum) {
            if (value < minimum || value > maximum) {
                throw new InvalidConfigurationException(
                        name + " is " + value + ", which is out of range.",
                        "Use a value from " + minimum + " to " + maximum + ".");
            }
            return value;
        }

        private static Duration requireInRange(String name, Duration value, Duration minimum) {
            if (value.compareTo(minimum) < 0 || value.compareTo(Duration.ofDays(7)) > 0) {
                throw new InvalidConfigurationException(
                        name + " is " + value + ", which is out of range.",
                        "Use a value from " + minimum.toMillis() + " ms to 7 days.");
            }
            return value;
        }

        /**
         * Creates the migration without connecting to the database.
         *
         * @throws InvalidConfigurationException if the table selection or the layout is invalid
         */
        public Migration build() {
            if (all != tables.isEmpty()) {
                throw new InvalidConfigurationException(
                        all ? "Both --all and --table are given." : "No table is selected.",
                        "Give either --table NAME or --all.");
            }
            Instant now = clock.instant();
            if (now.isBefore(layout.epoch()) || now.plus(Duration.ofDays(1)).isAfter(layout.end())) {
                throw new InvalidConfigurationException(
                        "The layout runs from " + layout.epoch() + " to " + layout.end() + ", and the current time is "
                                + now + ".",
                        "Give --layout the settings that the application uses.");
            }
            if (layout.firstIdAt(now) < GuardConstants.LOW_IDS_END) {
                throw new InvalidConfigurationException(
                        "The layout issues ids below " + GuardConstants.LOW_IDS_END
                                + " now, which overlaps the range of auto-increment ids.",
                        "Configure the application with an earlier epoch.");
            }
            return new Migration(
                    connector,
                    new MigrationSettings(
                            List.copyOf(tables),
                            List.copyOf(extraColumns),
                            new ReferenceSettings(
                                    List.copyOf(excluded), acceptReferences, decisionFile, updateDecisionFile),
                            List.copyOf(ignoredCode),
                            layout,
                            new SqlIdSettings(new SqlIdInstaller(layout, namespace, databaseWorker), insertsWithoutId),
                            clock,
                            rewriteMethod,
                            watchDuration,
                            lockTimeout,
                            retryTimeout,
                            progress,
                            new OnlineSettings(
                                    batchTime,
                                    maxLag,
                                    List.copyOf(replicas),
                                    Set.copyOf(acknowledged),
                                    freeDiskBytes,
                                    maxLoad,
                                    parallelism,
                                    postponeSwap,
                                    keepOldTables)));
        }
    }
}
