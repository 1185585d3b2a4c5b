package dev.idgen.h2;

import dev.idgen.internal.sql.InstalledSqlIds;
import dev.idgen.internal.util.LayoutMath;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The methods behind H2's {@code idgen_*} aliases. Applications do not call them. The names of this class and of its
 * methods are stored in users' databases, and never change.
 */
public final class H2Functions {
    private record Settings(InstalledSqlIds ids, long positionOffset) {
        LayoutMath getMath() {
            return ids.layout().math();
        }
    }

    private H2Functions() {}

    /** Implements {@code idgen_next_id()}. */
    public static long nextId(Connection connection) throws SQLException {
        Settings settings = readSettings(connection);
        LayoutMath math = settings.getMath();
        long slotCount = settings.ids().layout().getSlotCount();
        long clockTick = math.toTick(System.currentTimeMillis());
        requireNotEnded(math, clockTick);
        long minimum = clockTick * slotCount + ThreadLocalRandom.current().nextLong(Math.max(1, slotCount / 4));
        long position = settings.positionOffset() + advanceCounter(connection, minimum - settings.positionOffset());
        requireNotEnded(math, position / slotCount);
        return (position / slotCount) << math.timeShift()
                | (long) settings.ids().worker() << math.workerShift()
                | (position % slotCount) << math.sequenceShift();
    }

    private static void requireNotEnded(LayoutMath math, long tick) throws SQLException {
        if (tick > math.getMaxTick()) {
            throw new SQLException("No id is available: the id layout ends at " + math.getEnd() + ". Check the clock.");
        }
    }

    /** Returns the counter's next value, which is at least {@code minimum}. All sessions of H2 run in this JVM. */
    public static synchronized long advanceCounter(Connection connection, long minimum) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            long value;
            try (ResultSet row = statement.executeQuery("SELECT NEXT VALUE FOR idgen_counter")) {
                row.next();
                value = row.getLong(1);
            }
            if (value >= minimum) {
                return value;
            }
            statement.execute("ALTER SEQUENCE idgen_counter RESTART WITH " + (minimum + 1));
            return minimum;
        }
    }

    /** Implements {@code idgen_timestamp(id)}. */
    public static OffsetDateTime decodeTimestamp(Connection connection, long id) throws SQLException {
        LayoutMath math = readSettings(connection).getMath();
        return math.toInstant(math.extractTick(id)).atOffset(ZoneOffset.UTC);
    }

    /** Implements {@code idgen_worker(id)}. */
    public static int decodeWorker(Connection connection, long id) throws SQLException {
        Settings settings = readSettings(connection);
        settings.getMath().extractTick(id); // Rejects a value that is not an id.
        return (int) (id >>> settings.getMath().workerShift())
                & settings.ids().layout().maxWorker();
    }

    /** Implements {@code idgen_first_id_at(timestamp)}. */
    public static @Nullable Long getFirstIdAt(Connection connection, @Nullable Instant time) throws SQLException {
        if (time == null) {
            return null;
        }
        LayoutMath math = readSettings(connection).getMath();
        long tick = math.toTick(time.toEpochMilli());
        if (tick < 0 || tick > math.getMaxTick()) {
            throw new SQLException(
                    time + " has no ids: the layout runs from " + math.toInstant(0) + " to " + math.getEnd() + ".");
        }
        return tick << math.timeShift();
    }

    /** Fails the calling statement if {@code message} is not null. */
    public static void failIfPresent(@Nullable String message) throws SQLException {
        if (message != null) {
            throw new SQLException(message, "45000");
        }
    }

    private static Settings readSettings(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT * FROM idgen_sql_ids")) {
            if (!row.next()) {
                throw new SQLException("The table idgen_sql_ids is empty. Run idgen-migrate sql-ids.");
            }
            return new Settings(InstalledSqlIds.readRow(row), row.getLong("position_offset"));
        }
    }
}
