package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.IdLayout;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.Messages;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Monitors tables for the duration of {@code --watch}, and throws if it sees an insert that a step would break. */
final class InsertMonitor {

    /** How far below a PostgreSQL sequence's last value to count ids, since sessions may have cached earlier values. */
    private static final long SEQUENCE_CACHE_WINDOW = 100_000;

    private final Session session;
    private final Dialect dialect;
    private final MigrationSettings settings;
    private final SchemaSnapshot snapshot;

    InsertMonitor(Session session, Dialect dialect, MigrationSettings settings, SchemaSnapshot snapshot) {
        this.session = session;
        this.dialect = dialect;
        this.settings = settings;
        this.snapshot = snapshot;
    }

    void requireNoInsertsWithoutId(List<Column> keys) {
        List<String> countQueries = keys.stream()
                .map(key -> {
                    // A counter in the Snowflake range is capped, or Snowflake ids would be counted as generated ones.
                    long counter = Math.min(snapshot.counters.getOrDefault(key.id(), 0L), GuardConstants.LOW_IDS_END);
                    return selectCountBetween(key, counter - SEQUENCE_CACHE_WINDOW, counter);
                })
                .toList();
        requireNoIncrease(keys, "Inserts without an id", Messages.AUTO_INCREMENT_STILL_IN_USE, () -> {
            Map<ColumnName, Long> counters = dialect.readCounters(
                    snapshot.catalog, keys.stream().filter(Column::isGenerated).toList());
            List<Long> values = new ArrayList<>(session.queryLongs(countQueries));
            // A key with a default expression has no counter that could be read.
            keys.forEach(key -> values.add(
                    key.isGenerated()
                            ? counters.getOrDefault(key.id(), 0L)
                            : session.queryLong(dialect.getSyntax().selectMaxLowId(key))));
            return values;
        });
    }

    void requireNoSnowflakeInserts(List<Column> keys) {
        IdLayout layout = settings.layout();
        Instant now = settings.clock().instant();
        long upperBound = Math.min(layout.firstIdAt(now.plus(Duration.ofDays(1))), GuardConstants.CEILING_START);
        List<String> maxIdQueries = keys.stream()
                .map(key -> dialect.getSyntax().selectMaxIdBelow(key, upperBound) + " AND "
                        + dialect.getSyntax().quote(key.name()) + " >= " + GuardConstants.LOW_IDS_END)
                .toList();
        requireNoIncrease(
                keys,
                "Snowflake ids",
                "They require the guard. Roll every instance back to IDENTITY first.",
                () -> session.queryLongs(maxIdQueries));
    }

    private String selectCountBetween(Column key, long from, long to) {
        return "SELECT COUNT(*) FROM %s WHERE %s BETWEEN %s AND %s"
                .formatted(
                        dialect.getSyntax().quoteTable(key.table()),
                        dialect.getSyntax().quote(key.name()),
                        from,
                        to);
    }

    /** Throws if a value of {@code readGauges} increases. Value {@code i} belongs to key {@code i % keys.size()}. */
    private void requireNoIncrease(
            List<Column> keys, String insertKind, String remedy, Supplier<List<Long>> readGauges) {
        Duration watchDuration = settings.watchDuration();
        if (keys.isEmpty() || watchDuration.isZero()) {
            return;
        }
        List<Long> before = readGauges.get();
        settings.progress()
                .message("Watching for " + watchDuration.toMillis() / 1000.0 + " s. " + insertKind
                        + " must have stopped.");
        long deadlineNanos = System.nanoTime() + watchDuration.toNanos();
        while (deadlineNanos - System.nanoTime() > 0) {
            RetryPolicy.sleep(
                    Duration.ofNanos(Math.min(deadlineNanos - System.nanoTime(), TimeUnit.SECONDS.toNanos(1))));
            List<Long> after = readGauges.get();
            String affectedTables = IntStream.range(0, after.size())
                    .filter(i -> after.get(i) > before.get(i))
                    .mapToObj(i -> snapshot.catalog.formatName(
                            keys.get(i % keys.size()).table()))
                    .distinct()
                    .collect(joining(", "));
            if (!affectedTables.isEmpty()) {
                throw new IdGenException(
                        insertKind + " are still arriving in " + affectedTables + ". Nothing was changed.", remedy);
            }
        }
    }
}
