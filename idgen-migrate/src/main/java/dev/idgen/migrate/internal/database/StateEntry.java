package dev.idgen.migrate.internal.database;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.SequenceOptions;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/** One row of the state table. {@link StateCodec} defines how each kind is stored. */
public sealed interface StateEntry {
    /** What the entry is about, which is unique within a kind: a column, or a table's constraint or trigger. */
    ColumnName subject();

    /**
     * {@code guard} has changed a key.
     *
     * @param variant the {@link GuardMode} on MySQL; the former generation on H2; empty on PostgreSQL
     * @param counter the counter's value before the change
     */
    record Guarded(ColumnName subject, String variant, long counter) implements StateEntry {}

    /** {@code finish} has removed, or is removing, a key's generator, whose last value was {@code counter}. */
    record Finished(ColumnName subject, RemovedGenerator generator, long counter) implements StateEntry {}

    /** A blocking widen of the column is in progress. */
    record Widening(ColumnName subject) implements StateEntry {}

    /** A blocking widen has dropped the foreign key, and must add it again. */
    record DroppedForeignKey(ForeignKey foreignKey) implements StateEntry {
        @Override
        public ColumnName subject() {
            return foreignKey.child().column(foreignKey.name());
        }
    }

    /** An online run is changing the column. */
    record OnlineColumn(ColumnName subject, Rewrite.Change change, long nextId) implements StateEntry {}

    /** The phase of an online run, and the digest of its tables' definitions at its start. */
    record OnlinePhase(TableName firstTable, Phase phase, String fingerprint) implements StateEntry {
        /** The names are stored. */
        public enum Phase {
            SETUP,
            COPY,
            SWAP
        }

        @Override
        public ColumnName subject() {
            return firstTable.column("");
        }
    }

    /**
     * The progress of an online run in one table.
     *
     * @param position the last copied key's values in hex on MySQL; unused on PostgreSQL
     */
    record OnlineTable(TableName table, List<String> position, long rowCount) implements StateEntry {
        @Override
        public ColumnName subject() {
            return table.column("");
        }
    }

    /** A constraint that an online run must rename (MySQL) or validate (PostgreSQL) after the swap. */
    record OnlineConstraint(ColumnName subject) implements StateEntry {}

    /**
     * A range of pages that a PostgreSQL online run copies. The subject's name is the range's number in its table.
     *
     * @param fileNode identifies the table's file, to which the page numbers refer
     */
    record OnlinePages(ColumnName subject, long nextPage, long endPage, long fileNode, long rowCount)
            implements StateEntry {}

    /**
     * A foreign key that a PostgreSQL online run must add to a partitioned table after the swap.
     *
     * @param partitionKey a constraint with the same definition
     * @param order the position among these entries, in which partitions precede their parents
     */
    record OnlineForeignKey(ColumnName subject, ColumnName partitionKey, String comment, long order)
            implements StateEntry {}

    /** A trigger that a MySQL online run must recreate under its original name after the swap. */
    record OnlineTrigger(ColumnName subject) implements StateEntry {}

    /** A flag or limit that an operator has set for the online runs of the current command. */
    record OnlineControl(String name, long value) implements StateEntry {
        @Override
        public ColumnName subject() {
            return new TableName("", "").column(name);
        }
    }

    /**
     * The latest status of an online run, with the limits that its command line gave.
     *
     * @param remainingSeconds the estimate for the whole run, or -1
     * @param waitingFor the description of the current wait, or empty
     */
    record OnlineStatus(
            RunStatus.Phase phase,
            long rows,
            long totalRows,
            long rowsPerSecond,
            long remainingSeconds,
            long batchTimeMillis,
            long maxLagMillis,
            long maxLoad,
            String waitingFor)
            implements StateEntry {
        @Override
        public ColumnName subject() {
            return new TableName("", "").column("");
        }
    }

    /** What {@code rollback} needs in order to restore a key's generator. */
    sealed interface RemovedGenerator {}

    /** MySQL's AUTO_INCREMENT, with the guard that it had. */
    record AutoIncrement(GuardMode guardMode) implements RemovedGenerator {}

    /** A default such as MariaDB's {@code nextval(ids)}, or a call of the user's function. */
    record DefaultExpression(String sql) implements RemovedGenerator {}

    /** H2's identity. */
    record Identity(SequenceOptions options) implements RemovedGenerator {}

    /** PostgreSQL's sequence: that of a serial column if {@code serial} is set, else that of an identity. */
    record Sequence(TableName name, boolean serial, SequenceOptions options) implements RemovedGenerator {}
}
