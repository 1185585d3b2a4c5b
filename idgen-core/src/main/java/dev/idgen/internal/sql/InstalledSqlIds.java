package dev.idgen.internal.sql;

import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/** The row of {@code idgen_sql_ids}, which describes the ids that a schema's {@code idgen_next_id()} issues. */
public record InstalledSqlIds(String namespace, SqlIdLayout layout, int worker) {
    /** Widening the worker field by more bits than this needs new functions first. */
    private static final int MAX_VARIABLE_WORKER_BITS = 5;

    public static InstalledSqlIds readRow(ResultSet row) throws SQLException {
        return new InstalledSqlIds(row.getString("namespace"), SqlIdLayout.readRow(row), row.getInt("worker"));
    }

    /**
     * Returns every worker of {@code applicationLayout} that could issue the same id as the database. That is one worker
     * if the layouts are equal, and a few while the worker field is being widened.
     *
     * @throws InvalidConfigurationException if the layouts differ so much that many workers could
     */
    public List<Integer> findConflictingWorkers(IdLayout applicationLayout) {
        SqlIdLayout application = SqlIdLayout.of(applicationLayout);
        int shift = application.math().workerShift();
        long fixedBits = ((long) worker << layout.math().workerShift() >>> shift) & application.maxWorker();
        long variableMask = (~layout.getFixedMask() >>> shift) & application.maxWorker();
        if (Long.bitCount(variableMask) > MAX_VARIABLE_WORKER_BITS
                || (variableMask != 0 && variableMask == application.maxWorker())) {
            throw new InvalidConfigurationException(
                    "The database's idgen_next_id() uses the layout [" + layout.text() + "], but this application has ["
                            + applicationLayout + "]. Their ids could collide.",
                    "Set idgen.layout.* to match, or run idgen-migrate sql-ids --replace with the application's layout.");
        }
        List<Integer> workers = new ArrayList<>();
        long subset = 0;
        do {
            workers.add((int) (fixedBits | subset));
            subset = (subset - variableMask) & variableMask; // The next subset of the mask's bits.
        } while (subset != 0);
        return workers;
    }
}
