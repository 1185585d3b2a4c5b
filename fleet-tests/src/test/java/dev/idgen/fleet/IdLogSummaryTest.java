package dev.idgen.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class IdLogSummaryTest {
    @TempDir
    Path directory;

    private void writeIdLog(String name, long... ids) throws IOException {
        // The three extra bytes simulate an id that was partly written when the process was killed.
        ByteBuffer bytes = ByteBuffer.allocate(ids.length * Long.BYTES + 3);
        bytes.asLongBuffer().put(ids);
        Files.write(directory.resolve(name + ".ids"), bytes.array());
    }

    @Test
    void findsOneDuplicateAmongAMillionIds() throws IOException {
        writeIdLog("even", LongStream.range(0, 500_000).map(i -> 2 * i).toArray());
        writeIdLog("odd", LongStream.range(0, 500_000).map(i -> 2 * i + 1).toArray());
        writeIdLog("empty");
        assertThat(IdLogSummary.read(directory)).isEqualTo(new IdLogSummary(1_000_000, 0, 0, List.of()));

        writeIdLog("late", 777_777, 2_000_000);
        assertThat(IdLogSummary.read(directory)).isEqualTo(new IdLogSummary(1_000_002, 1, 0, List.of()));
    }

    @Test
    void findsOutOfOrderIdsAndFailedCalls() throws IOException {
        writeIdLog("thread", 1, 3, 2);
        Files.write(directory.resolve("thread.failures"), List.of("No worker", IdLogSummary.OUT_OF_ORDER));

        assertThat(IdLogSummary.read(directory)).isEqualTo(new IdLogSummary(3, 0, 2, List.of("No worker")));
    }
}
