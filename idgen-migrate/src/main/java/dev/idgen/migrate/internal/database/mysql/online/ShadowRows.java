package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.MySqlBlockers;
import dev.idgen.migrate.internal.database.mysql.server.MySqlErrorCodes;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSessionVariables;
import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.execution.Blocker;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;

/**
 * Copies, compares and repairs a shadow's rows in ranges of the primary key. It never waits for a row lock, so it
 * cannot cause a deadlock that rolls back a transaction of the application.
 */
final class ShadowRows {
    private static final int REPAIR_BATCH_SIZE = 50;

    private final Session session;
    private final MySqlSyntax sql;
    private final ShadowTable shadowTable;
    private final List<ShadowTable.StoredColumn> keyColumns;
    private final KeyPositions positions;
    private final String source;
    private final String shadow;
    private final String columns;
    private final String equalInputsCondition;
    private final String equalRowsCondition;

    ShadowRows(Session session, MySqlSyntax sql, ShadowTable shadowTable) {
        this.session = session;
        this.sql = sql;
        this.shadowTable = shadowTable;
        this.keyColumns = shadowTable.readKeyColumns();
        this.positions = new KeyPositions(session, sql, keyColumns);
        this.source = sql.quoteTable(shadowTable.table) + " t FORCE INDEX (PRIMARY)";
        this.shadow = sql.quoteTable(shadowTable.shadow) + " s FORCE INDEX (PRIMARY)";
        List<ShadowTable.StoredColumn> storedColumns = shadowTable.readColumns();
        this.columns = sql.quote(
                storedColumns.stream().map(ShadowTable.StoredColumn::name).toList());
        List<ShadowTable.StoredColumn> remaining = storedColumns.stream()
                .filter(column -> column.compareAsBytes() || !keyColumns.contains(column))
                .toList();
        this.equalInputsCondition = shadowTable.buildSameKeyCondition("s", "t")
                + (remaining.isEmpty() ? "" : " AND " + shadowTable.buildSameValuesCondition(remaining, "s", "t"));
        List<ShadowTable.StoredColumn> generated = shadowTable.readGeneratedColumns();
        this.equalRowsCondition = equalInputsCondition
                + (generated.isEmpty() ? "" : " AND " + shadowTable.buildSameValuesCondition(generated, "s", "t"));
    }

    /**
     * Selects the time zone. Generated columns must be computed in the server's. Positions in a TIMESTAMP key need UTC,
     * in which no time is ambiguous; if a generated value then differs, the comparison finds that.
     */
    void selectTimeZone() {
        new MySqlSessionVariables(session, sql)
                .selectTimeZone(shadowTable.hasGeneratedColumns()
                        && keyColumns.stream().noneMatch(column -> column.type().equals("timestamp")));
    }

    /** Returns the position of the last row, or the empty position if there is no row. */
    List<String> findLastPosition() {
        return positions.findPositions("t", source, "true", " DESC", "1").stream()
                .findFirst()
                .orElse(List.of());
    }

    /** Finds the next {@code rowCount} rows. If there are fewer up to {@code upTo}, returns them as the last range. */
    KeyRanges.Range findRange(List<String> after, List<String> upTo, long rowCount) {
        String condition = buildRangeCondition("t", after, upTo);
        return positions.findPositions("t", source, condition, "", "1 OFFSET " + (rowCount - 1)).stream()
                .findFirst()
                .map(bound -> new KeyRanges.Range(after, bound, rowCount, false))
                .orElseGet(() -> new KeyRanges.Range(
                        after,
                        upTo,
                        session.queryLong("SELECT COUNT(*) FROM " + source + " WHERE " + condition),
                        true));
    }

    private String buildRangeCondition(String alias, List<String> after, List<String> upTo) {
        return positions.buildAfterCondition(alias, after) + " AND "
                + (upTo.isEmpty() ? "false" : positions.buildUpToCondition(alias, upTo));
    }

    List<Blocker> findRowLockHolders() {
        return new MySqlBlockers(session, sql).findRowLockHolders();
    }

    /** Copies the existing rows; the sync triggers copy later ones. It is idempotent, and false on a lock conflict. */
    boolean tryCopyRange(KeyRanges.Range range) {
        // A row that is almost always locked has already been copied by the sync trigger of its updates.
        return tryWithoutWaiting(() ->
                        session.execute(buildCopyStatement(buildRangeCondition("t", range.after(), range.upTo()))))
                || (range.rowCount() <= 1 && isRangeEqual(range));
    }

    void execute(String statement) {
        session.execute(statement);
    }

    boolean isRangeEqual(KeyRanges.Range range) {
        return isEqual(alias -> buildRangeCondition(alias, range.after(), range.upTo()));
    }

    /** What a comparison has found. Thread-safe. */
    static final class Differences {
        final AtomicLong count = new AtomicLong();
        volatile boolean anyUnrepaired;
    }

    /**
     * Compares every column of every row in one snapshot, and copies again the rows that differ. The last range has no
     * upper bound, because the shadow may have surplus rows there. Returns false on a lock conflict.
     */
    boolean tryRepairRange(KeyRanges.Range range, Differences differences) {
        UnaryOperator<String> rangeCondition = alias -> range.last()
                ? positions.buildAfterCondition(alias, range.after())
                : buildRangeCondition(alias, range.after(), range.upTo());
        return isEqual(rangeCondition)
                || (repairRows("s", shadow, source, rangeCondition, differences)
                        && repairRows("t", source, shadow, rangeCondition, differences));
    }

    /** Copies again each row of {@code table} that has no equal row in {@code otherTable}. */
    private boolean repairRows(
            String alias,
            String table,
            String otherTable,
            UnaryOperator<String> rangeCondition,
            Differences differences) {
        String unmatched = " AND " + (alias.equals("s") ? "t." : "s.")
                + sql.quote(keyColumns.getFirst().name()) + " IS NULL";
        List<String> from = List.of();
        while (true) {
            List<List<String>> keys = positions.findPositions(
                    alias,
                    table + " LEFT JOIN " + otherTable + " ON " + equalRowsCondition,
                    rangeCondition.apply(alias) + " AND " + positions.buildAfterCondition(alias, from) + unmatched,
                    "",
                    String.valueOf(REPAIR_BATCH_SIZE));
            if (keys.isEmpty()) {
                return true;
            }
            UnaryOperator<String> rows = name -> keys.stream()
                    .map(values -> positions.buildEqualsCondition(name, values))
                    .collect(joining(" OR ", "(", ")"));
            if (!tryRecopyRows(rows)) {
                return false;
            }
            if (!isEqual(rows)) {
                requireEqualGeneratedValues(rows);
                // A stale row with a higher key may still hold one of these rows' unique values.
                differences.anyUnrepaired = true;
            }
            differences.count.addAndGet(keys.size());
            if (keys.size() < REPAIR_BATCH_SIZE) {
                return true;
            }
            from = keys.getLast();
        }
    }

    /** Foreign key checks are off in this session, so the DELETE does not cascade. */
    private boolean tryRecopyRows(UnaryOperator<String> rows) {
        return tryWithoutWaiting(() -> session.runInTransaction(() -> {
            session.execute("SELECT COUNT(*) FROM " + shadow + " WHERE " + rows.apply("s") + " FOR UPDATE NOWAIT");
            session.execute("DELETE s FROM " + shadow + " WHERE " + rows.apply("s"));
            session.execute(buildCopyStatement(rows.apply("t")));
        }));
    }

    private void requireEqualGeneratedValues(UnaryOperator<String> rows) {
        List<List<String>> keys = positions.findPositions(
                "t",
                source + " JOIN " + shadow + " ON " + equalInputsCondition,
                rows.apply("t") + " AND NOT (" + equalRowsCondition + ")",
                "",
                "1");
        if (!keys.isEmpty()) {
            throw new GeneratedValueException(
                    shadowTable,
                    "the row "
                            + positions
                                    .buildEqualsCondition("t", keys.getFirst())
                                    .replace("t.`", "`"));
        }
    }

    private String buildCopyStatement(String condition) {
        return "INSERT INTO %1$s (%2$s) SELECT %2$s FROM %3$s WHERE %4$s %5$s NOWAIT ON DUPLICATE KEY UPDATE %6$s"
                .formatted(
                        sql.quoteTable(shadowTable.shadow),
                        columns,
                        source,
                        condition,
                        sql.isMariaDb() ? "LOCK IN SHARE MODE" : "FOR SHARE",
                        shadowTable.buildNoOpAssignment());
    }

    private static boolean tryWithoutWaiting(Runnable work) {
        return RetryPolicy.tryExecute(
                work,
                failure -> failure.hasErrorCode(
                        MySqlErrorCodes.LOCK_WAIT_TIMEOUT,
                        MySqlErrorCodes.DEADLOCK,
                        MySqlErrorCodes.LOCK_NOWAIT,
                        MySqlErrorCodes.AUTO_INCREMENT_READ_FAILED));
    }

    private boolean isEqual(UnaryOperator<String> rangeCondition) {
        return 1
                == session.queryLong("""
                SELECT COUNT(*) = COUNT(s.%s) AND COUNT(*) = (SELECT COUNT(*) FROM %s WHERE %s)
                FROM %s LEFT JOIN %s ON %s WHERE %s""".formatted(
                                sql.quote(keyColumns.getFirst().name()),
                                shadow,
                                rangeCondition.apply("s"),
                                source,
                                shadow,
                                equalRowsCondition,
                                rangeCondition.apply("t")));
    }
}
