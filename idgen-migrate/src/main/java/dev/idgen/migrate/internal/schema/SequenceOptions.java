package dev.idgen.migrate.internal.schema;

import java.sql.ResultSet;
import java.sql.SQLException;

/** The options of a sequence or an identity, with the maximum that applies once it is BIGINT. */
public record SequenceOptions(long start, long increment, long min, long max, long cache, boolean cycle) {

    /** Reads the first six columns of {@code row}, in the order of the components. */
    public static SequenceOptions readRow(ResultSet row) throws SQLException {
        return new SequenceOptions(
                row.getLong(1), row.getLong(2), row.getLong(3), row.getLong(4), row.getLong(5), row.getBoolean(6));
    }

    public String toSql() {
        return "START WITH %s INCREMENT BY %s MINVALUE %s MAXVALUE %s CACHE %s %s"
                .formatted(start, increment, min, max, cache, cycle ? "CYCLE" : "NO CYCLE");
    }
}
