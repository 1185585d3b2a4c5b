package dev.idgen.fleet;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import dev.idgen.GeneratorStatus;
import dev.idgen.SnowflakeGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;

/**
 * Calls a generator from two threads, one with {@code nextId} and one with {@code nextIds}, and logs every id for
 * {@link IdLogSummary}.
 */
final class LoadDriver {
    static final int BATCH_SIZE = 1000;

    private static final int PAUSE_MILLIS = 10;

    private final SnowflakeGenerator generator;
    private final int idsBetweenPauses;
    private final AtomicLong highestId = new AtomicLong(-1);
    private final List<Future<?>> tasks;
    private volatile boolean unthrottled;
    private volatile boolean stopped;

    LoadDriver(SnowflakeGenerator generator, String filePrefix, int idsPerSecond) {
        this.generator = generator;
        this.idsBetweenPauses = idsPerSecond * PAUSE_MILLIS / 1000 / 2;
        this.tasks = List.of(startThread(filePrefix + "-single", false), startThread(filePrefix + "-batch", true));
    }

    private Future<?> startThread(String filePrefix, boolean useBatches) {
        FutureTask<?> task = new FutureTask<>(() -> {
            issueUntilStopped(filePrefix, useBatches);
            return null;
        });
        Thread.ofPlatform().start(task);
        return task;
    }

    private void issueUntilStopped(String filePrefix, boolean useBatches) throws IOException, InterruptedException {
        ByteBuffer bytes = ByteBuffer.allocate(Math.max(BATCH_SIZE, idsBetweenPauses) * Long.BYTES);
        // Unbuffered, so that SIGKILL loses at most the current batch.
        try (OutputStream out = Files.newOutputStream(Path.of(filePrefix + ".ids"))) {
            while (!stopped) {
                String failure = requestIds(unthrottled ? BATCH_SIZE : idsBetweenPauses, useBatches, bytes.clear());
                out.write(bytes.array(), 0, bytes.position());
                if (failure != null) {
                    Files.write(Path.of(filePrefix + ".failures"), List.of(failure.replace('\n', ' ')), CREATE, APPEND);
                }
                if (failure != null || !unthrottled) {
                    Thread.sleep(PAUSE_MILLIS);
                }
            }
        }
    }

    /** Puts {@code count} ids into {@code output}. Returns a description of the failure, or null on success. */
    private String requestIds(int count, boolean useBatch, ByteBuffer output) {
        long highestIdBeforeCall = highestId.get();
        try {
            LongStream ids = useBatch
                    ? LongStream.of(generator.nextIds(count))
                    : LongStream.generate(generator::nextId).limit(count);
            ids.forEach(output::putLong);
        } catch (RuntimeException e) {
            return e.toString();
        }
        highestId.accumulateAndGet(output.getLong(output.position() - Long.BYTES), Math::max);
        return output.getLong(0) > highestIdBeforeCall ? null : IdLogSummary.OUT_OF_ORDER;
    }

    void setUnthrottled(boolean unthrottled) {
        this.unthrottled = unthrottled;
    }

    /** Returns the line that {@link RemoteGenerator#getStatus} parses. */
    String formatStatus() {
        GeneratorStatus status = generator.status();
        return status.state() + " " + Objects.requireNonNullElse(status.worker(), -1) + " " + status.issued() + " "
                + status.reserveLeft();
    }

    void stop() throws Exception {
        stopped = true;
        for (Future<?> task : tasks) {
            task.get();
        }
        generator.close();
    }
}
