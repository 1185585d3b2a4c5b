package dev.idgen.migrate.internal.database.mysql.online;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Hands out consecutive ranges of a table's primary key to parallel workers, and tracks which are complete. */
final class KeyRanges {
    /**
     * The keys above {@code after}, up to and including {@code upTo}.
     *
     * @param last whether this is the table's last range, which ends at the last row that existed at the start
     */
    record Range(List<String> after, List<String> upTo, long rowCount, boolean last) {}

    /** All rows up to {@code position} are complete, and there are {@code rowCount} of them. */
    record Checkpoint(List<String> position, long rowCount) {
        static final Checkpoint START = new Checkpoint(List.of(), 0);
    }

    private final List<String> lastPosition;
    private final Deque<Range> claimed = new ArrayDeque<>();
    private final Set<Range> completed = new HashSet<>();
    private Checkpoint checkpoint;
    private List<String> nextPosition;
    private boolean exhausted;

    KeyRanges(Checkpoint start, List<String> lastPosition) {
        this.checkpoint = start;
        this.nextPosition = start.position();
        this.lastPosition = lastPosition;
    }

    /** Claims the next {@code rowCount} rows, which it finds through the connection of {@code rows}. */
    synchronized Optional<Range> claimRange(ShadowRows rows, long rowCount) {
        if (exhausted) {
            return Optional.empty();
        }
        Range range = rows.findRange(nextPosition, lastPosition, rowCount);
        exhausted = range.last();
        nextPosition = range.upTo();
        claimed.add(range);
        return Optional.of(range);
    }

    synchronized void completeRange(Range range) {
        completed.add(range);
        while (!claimed.isEmpty() && completed.remove(claimed.getFirst())) {
            Range first = claimed.remove();
            checkpoint = new Checkpoint(
                    first.upTo().isEmpty() ? checkpoint.position() : first.upTo(),
                    checkpoint.rowCount() + first.rowCount());
        }
    }

    synchronized Checkpoint getCheckpoint() {
        return checkpoint;
    }
}
