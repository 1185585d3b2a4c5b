package dev.idgen.migrate.internal.database.mysql.online;

import dev.idgen.migrate.internal.execution.BatchRunner;
import dev.idgen.migrate.internal.execution.Blocker;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One worker's part in a scan of a table. After a lock conflict, it processes its range in smaller parts. */
final class RangeScan implements BatchRunner.Task {
    interface RangeAction {
        /** Returns false on a lock conflict. */
        boolean tryProcess(ShadowRows rows, KeyRanges.Range range);
    }

    private final ShadowRows rows;
    private final KeyRanges ranges;
    private final RangeAction action;
    private final long estimatedRowCount;
    private KeyRanges.@Nullable Range claimed;
    private KeyRanges.@Nullable Range remaining;
    private long rowCount;
    private boolean done;

    /** The row counts of a table's workers are added up, so all but one worker get 0. */
    RangeScan(ShadowRows rows, KeyRanges ranges, RangeAction action, long initialRowCount, long estimatedRowCount) {
        this.rows = rows;
        this.ranges = ranges;
        this.action = action;
        this.rowCount = initialRowCount;
        this.estimatedRowCount = estimatedRowCount;
    }

    @Override
    public boolean tryAdvance(long batchSize) {
        if (claimed == null) {
            claimed = ranges.claimRange(rows, batchSize).orElse(null);
            remaining = claimed;
        }
        if (claimed == null || remaining == null) {
            done = true;
            return true;
        }
        KeyRanges.Range part = batchSize < remaining.rowCount()
                ? rows.findRange(remaining.after(), remaining.upTo(), batchSize)
                : remaining;
        boolean isRest = part.last() || part.equals(remaining);
        if (!action.tryProcess(rows, isRest ? remaining : part)) {
            return false;
        }
        if (isRest) {
            rowCount += remaining.rowCount();
            ranges.completeRange(claimed);
            done = claimed.last();
            claimed = null;
        } else {
            rowCount += batchSize;
            remaining = new KeyRanges.Range(
                    part.upTo(), remaining.upTo(), remaining.rowCount() - batchSize, remaining.last());
        }
        return true;
    }

    @Override
    public boolean isDone() {
        return done;
    }

    @Override
    public long getRowCount() {
        return rowCount;
    }

    @Override
    public long estimateTotalRowCount() {
        return estimatedRowCount;
    }

    @Override
    public List<Blocker> findBlockers() {
        return rows.findRowLockHolders();
    }
}
