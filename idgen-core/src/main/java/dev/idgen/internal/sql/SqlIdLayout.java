package dev.idgen.internal.sql;

import dev.idgen.IdLayout;
import dev.idgen.internal.util.LayoutMath;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.SequencedMap;
import java.util.function.ToIntFunction;

/** An id layout in the form that the SQL functions store in {@code idgen_sql_ids}. The column names are a stored format. */
public record SqlIdLayout(String text, LayoutMath math, int maxWorker) {
    public static SqlIdLayout of(IdLayout layout) {
        int timeShift = Long.bitCount(layout.lastIdAt(layout.epoch()));
        return new SqlIdLayout(
                layout.toString(),
                new LayoutMath(
                        layout.epoch().toEpochMilli(),
                        layout.tick().toMillis(),
                        layout.timeBits(),
                        layout.sequenceBits(),
                        timeShift,
                        findShift(layout, timeShift, IdLayout.Parts::worker),
                        findShift(layout, timeShift, IdLayout.Parts::sequence)),
                layout.workers() - 1);
    }

    private static int findShift(IdLayout layout, int timeShift, ToIntFunction<IdLayout.Parts> field) {
        for (int shift = 0; shift < timeShift; shift++) {
            if (field.applyAsInt(layout.decode(1L << shift)) == 1) {
                return shift;
            }
        }
        return 0;
    }

    public static SqlIdLayout readRow(ResultSet row) throws SQLException {
        return new SqlIdLayout(
                row.getString("layout"),
                new LayoutMath(
                        row.getLong("epoch_millis"),
                        row.getLong("tick_millis"),
                        Long.bitCount(row.getLong("max_tick")),
                        row.getInt("sequence_bits"),
                        row.getInt("time_shift"),
                        row.getInt("worker_shift"),
                        row.getInt("sequence_shift")),
                row.getInt("max_worker"));
    }

    /** The numeric columns that {@link #readRow} reads, in table order. */
    SequencedMap<String, Long> toNumericColumns() {
        SequencedMap<String, Long> columns = new LinkedHashMap<>();
        columns.put("epoch_millis", math.epochMillis());
        columns.put("tick_millis", math.tickMillis());
        columns.put("max_tick", math.getMaxTick());
        columns.put("time_shift", (long) math.timeShift());
        columns.put("worker_shift", (long) math.workerShift());
        columns.put("max_worker", (long) maxWorker);
        columns.put("sequence_shift", (long) math.sequenceShift());
        columns.put("sequence_bits", (long) math.sequenceBits());
        return columns;
    }

    public long getSlotCount() {
        return 1L << math.sequenceBits();
    }

    long getSequenceMask() {
        return (getSlotCount() - 1) << math.sequenceShift();
    }

    /** The bits that are the same in all ids of one worker and tenant: all but the time and the sequence. */
    long getFixedMask() {
        return ~(math.getMaxTick() << math.timeShift() | getSequenceMask());
    }
}
