package dev.idgen.migrate.internal.database;

import dev.idgen.migrate.ClientEffect;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.RunControl;
import dev.idgen.migrate.internal.execution.ServerMonitor;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/**
 * Makes a {@link Rewrite} while the application keeps writing: it fills shadow tables in batches, and then
 * swaps them in under a brief lock. Its state is in the database, so any process can resume it.
 */
public interface OnlineRun {
    /** Lists the reasons why the rewrite cannot be made online. Returns none if it can. */
    List<String> findUnmetPreconditions();

    /** Throws if a test on temporary objects fails, for example because a privilege is missing. */
    default void performDryRun() {}

    /** Describes the stages of the run, for {@code plan}. */
    List<String> describeStages();

    List<ClientEffect> getClientEffects();

    /** Returns the option that acknowledges {@code effect}, with an explanation of the effect. */
    default String explainEffect(ClientEffect effect) {
        return Messages.explainEffect(effect);
    }

    /** Returns the tables whose rows are written again, and so need extra disk space. */
    List<TableName> getCopiedTables();

    /** Starts the run, or resumes it where an earlier process stopped. */
    void run(RunControl control);

    /** Opens the monitor that throttles the run. It may query the server only through {@code controlSession}. */
    ServerMonitor openMonitor(Session controlSession);

    /** Removes every object that the run has created. Throws after the swap. */
    void abort();
}
