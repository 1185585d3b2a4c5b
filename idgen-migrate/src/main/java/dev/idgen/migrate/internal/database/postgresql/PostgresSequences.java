package dev.idgen.migrate.internal.database.postgresql;

import static java.util.Objects.requireNonNull;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.SequenceOptions;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/** Reads and widens the sequences behind serial and identity columns. */
public final class PostgresSequences {
    private final Session session;
    private final PostgresSyntax sql;

    public PostgresSequences(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    static TableName getSequence(Column column) {
        return requireNonNull(column.sequence());
    }

    SequenceOptions readOptions(Column column) {
        return readWideOptions(getSequence(column));
    }

    public SequenceOptions readWideOptions(TableName sequence) {
        return session.query("""
                SELECT seqstart, seqincrement, seqmin,
                    CASE WHEN (seqtypid::regtype::text, seqmax) IN (('smallint', 32767), ('integer', 2147483647))
                        THEN 9223372036854775807 ELSE seqmax END, seqcache, seqcycle
                FROM pg_sequence WHERE seqrelid =
                """ + sql.formatOid(sequence), SequenceOptions::readRow)
                .getFirst();
    }

    /** PostgreSQL widens the sequence of an identity with its column, but not that of a serial column. */
    public List<String> buildWidenStatements(List<Column> columns) {
        return columns.stream()
                .filter(column -> column.generation() == Column.Generation.SEQUENCE)
                .map(PostgresSequences::getSequence)
                .distinct()
                .filter(sequence ->
                        session.hasRows("SELECT 1 FROM pg_sequence WHERE seqtypid <> 'int8'::regtype AND seqrelid = "
                                + sql.formatOid(sequence)))
                .map(sequence -> "ALTER SEQUENCE " + sql.quoteTable(sequence) + " AS bigint")
                .toList();
    }
}
