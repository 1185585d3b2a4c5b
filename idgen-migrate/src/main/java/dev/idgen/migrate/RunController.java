package dev.idgen.migrate;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.control.RemoteControl;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Inspects and controls the database's online run, whichever process executes it and whichever tables are selected.
 * A pause and the limits are saved in the database, so they also apply when an interrupted run is resumed. Every
 * method but {@link #status} throws {@link IdGenException} if there is no online run.
 */
public final class RunController {
    private final Migration migration;

    RunController(Migration migration) {
        this.migration = migration;
    }

    /** Returns the status of the online run that is in progress or interrupted, if there is one. */
    public Optional<RunStatus> status() {
        return migration.runWithConnection(
                commands -> commands.createRemoteControl().readStatus());
    }

    /** Pauses the run after its current batch or index build. A swap that has begun is completed. */
    public void pause() {
        send(RemoteControl::pause);
    }

    /** Ends a pause. */
    public void resume() {
        send(RemoteControl::resume);
    }

    /** Replaces the run's {@link Migration.Builder#batchTime}. */
    public void setBatchTime(Duration batchTime) {
        Migration.Builder.requireValidBatchTime(batchTime);
        send(control -> control.setBatchTime(batchTime));
    }

    /** Replaces the run's {@link Migration.Builder#maxLag}. */
    public void setMaxLag(Duration maxLag) {
        Migration.Builder.requireValidMaxLag(maxLag);
        send(control -> control.setMaxLag(maxLag));
    }

    /** Replaces the run's {@link Migration.Builder#maxLoad}. */
    public void setMaxLoad(int activeSessions) {
        Migration.Builder.requireValidMaxLoad(activeSessions);
        send(control -> control.setMaxLoad(activeSessions));
    }

    /**
     * Releases a {@linkplain Migration.Builder#postponeSwap postponed swap}, and returns when the run has ended. If no
     * process is executing the run, this call completes it.
     */
    public void swap() {
        migration.runWithConnection(commands -> {
            commands.swap();
            return true;
        });
    }

    private void send(Consumer<RemoteControl> request) {
        migration.runWithConnection(commands -> {
            request.accept(commands.createRemoteControl());
            return true;
        });
    }
}
