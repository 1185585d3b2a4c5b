package dev.idgen.migrate.internal.database;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Identifiers;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The table {@code idgen_migration}, which records what the schema cannot: what to undo, and what was interrupted.
 * Entries hold names and numbers, never SQL, because other users may be able to write the table.
 *
 * <p>The {@code build} methods return SQL without running it, so that a script can include its own state changes.
 */
public final class MigrationStateStore {
    public static final String TABLE_NAME = "idgen_migration";

    private static final String CREATE_TABLE = "CREATE TABLE IF NOT EXISTS " + TABLE_NAME
            + " (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL,"
            + " version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))";

    private final Session session;
    private final String defaultSchema;
    private final StateSql stateSql;
    private final StateCodec codec;

    public MigrationStateStore(Session session, String defaultSchema, StateSql stateSql) {
        this.session = session;
        this.defaultSchema = defaultSchema;
        this.stateSql = stateSql;
        this.codec = new StateCodec(defaultSchema);
    }

    public boolean tableExists() {
        return stateSql.tableExists();
    }

    public String buildCreateTable() {
        requireSafeToCreate();
        return CREATE_TABLE;
    }

    /** Throws if creating the table would stop logical replication. An existing table is assumed to be replicated. */
    public void requireSafeToCreate() {
        List<String> publications = stateSql.findPublicationsOfNewTables();
        if (!publications.isEmpty() && !stateSql.tableExists()) {
            throw new IdGenException(
                    "The publication " + String.join(", ", publications) + " would replicate the new table "
                            + TABLE_NAME
                            + " to subscribers, which stop replicating if they do not have it. Nothing was changed.",
                    "Run this in the schema " + Identifiers.formatName(defaultSchema)
                            + " of every subscriber and then of this database, and try again: " + CREATE_TABLE + ";");
        }
    }

    public String buildUpsert(StateEntry entry) {
        return buildUpsert(entry, String.valueOf(StateCodec.encodeCounter(entry)));
    }

    /**
     * Stores the value of {@code counterExpression} instead of the entry's counter, so that a migration file records the
     * counter of the database that it runs on.
     */
    public String buildUpsert(StateEntry entry, String counterExpression) {
        return stateSql.buildUpsert("'%s', '%s', %s, '%s', %s"
                .formatted(
                        StateCodec.encodeKind(entry.getClass()),
                        codec.encodeSubject(entry.subject()),
                        StateCodec.FORMAT_VERSION,
                        codec.encodeDetail(entry),
                        counterExpression));
    }

    public String buildDelete(Class<? extends StateEntry> type, ColumnName subject) {
        return "DELETE FROM %s WHERE kind = '%s' AND subject = '%s'"
                .formatted(TABLE_NAME, StateCodec.encodeKind(type), codec.encodeSubject(subject));
    }

    public String buildDeleteAll(List<Class<? extends StateEntry>> types) {
        return types.stream()
                .map(StateCodec::encodeKind)
                .collect(joining("', '", "DELETE FROM " + TABLE_NAME + " WHERE kind IN ('", "')"));
    }

    /** Reads all entries of one type, by subject. Returns none if the table does not exist. */
    public <T extends StateEntry> Map<ColumnName, T> readEntries(Class<T> type) {
        return stateSql.tableExists() ? readExistingEntries(session, type) : new LinkedHashMap<>();
    }

    /** Like {@link #readEntries}, through any connection. The table must exist. */
    public <T extends StateEntry> Map<ColumnName, T> readExistingEntries(Session readingSession, Class<T> type) {
        Map<ColumnName, T> entries = new LinkedHashMap<>();
        String kind = StateCodec.encodeKind(type);
        String query =
                "SELECT version, detail, counter FROM %s WHERE kind = '%s' ORDER BY detail".formatted(TABLE_NAME, kind);
        readingSession
                .query(query, row -> type.cast(readEntry(kind, row)))
                .forEach(entry -> entries.put(entry.subject(), entry));
        return entries;
    }

    private StateEntry readEntry(String kind, ResultSet row) throws SQLException {
        int version = row.getInt(1);
        if (version > StateCodec.FORMAT_VERSION) {
            throw new IdGenException(
                    TABLE_NAME + " holds state in format " + version + ", and this release reads up to "
                            + StateCodec.FORMAT_VERSION + ".",
                    "Use the release of idgen-migrate that wrote it, or a later one.");
        }
        String detail = row.getString(2);
        try {
            return codec.decodeEntry(kind, detail, row.getLong(3));
        } catch (IllegalArgumentException | IndexOutOfBoundsException e) {
            throw new IdGenException(
                    TABLE_NAME + " holds the malformed " + kind + " entry '" + detail + "': " + e.getMessage() + ".",
                    "Restore the table from a backup.",
                    e);
        }
    }

    /** Keeps a published table, because {@link #requireSafeToCreate} would refuse to create it again. */
    public void dropIfEmpty() {
        if (stateSql.tableExists()
                && session.queryLong("SELECT COUNT(*) FROM " + TABLE_NAME) == 0
                && stateSql.findPublicationsOfNewTables().isEmpty()) {
            session.execute("DROP TABLE " + TABLE_NAME);
        }
    }
}
