package dev.idgen.fleet;

import java.io.IOException;
import java.nio.LongBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.stream.Stream;

/**
 * The totals over the log files of one scenario. Each thread writes a file {@code *.ids} of 8-byte ids in the order in
 * which it received them, and a file {@code *.failures} with a line for each failed call.
 *
 * @param duplicateCount exact only if {@code outOfOrderCount} is 0
 */
record IdLogSummary(long idCount, long duplicateCount, long outOfOrderCount, List<String> failures) {
    /** The failure line for an id that is not greater than one that another thread received before the call began. */
    static final String OUT_OF_ORDER = "out of order";

    private static final class Cursor {
        final LongBuffer remaining;
        long id;

        Cursor(LongBuffer log) {
            remaining = log;
            id = log.get();
        }
    }

    /**
     * Merges the memory-mapped files in id order, so that duplicates are adjacent. Heap use does not depend on their
     * size.
     */
    static IdLogSummary read(Path directory) throws IOException {
        PriorityQueue<Cursor> cursors = new PriorityQueue<>(Comparator.comparingLong(cursor -> cursor.id));
        List<String> failures = new ArrayList<>();
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                if (file.toString().endsWith(".failures")) {
                    failures.addAll(Files.readAllLines(file));
                } else if (Files.size(file) >= Long.BYTES) {
                    try (FileChannel channel = FileChannel.open(file)) {
                        cursors.add(new Cursor(channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size())
                                .asLongBuffer()));
                    }
                }
            }
        }
        long idCount = 0;
        long duplicateCount = 0;
        long outOfOrderCount = failures.stream().filter(OUT_OF_ORDER::equals).count();
        failures.removeIf(OUT_OF_ORDER::equals);
        long previousId = -1;
        for (Cursor lowest = cursors.poll(); lowest != null; lowest = cursors.poll()) {
            idCount++;
            duplicateCount += lowest.id == previousId ? 1 : 0;
            previousId = lowest.id;
            if (lowest.remaining.hasRemaining()) {
                lowest.id = lowest.remaining.get();
                outOfOrderCount += lowest.id <= previousId ? 1 : 0;
                cursors.add(lowest);
            }
        }
        return new IdLogSummary(idCount, duplicateCount, outOfOrderCount, failures);
    }
}
