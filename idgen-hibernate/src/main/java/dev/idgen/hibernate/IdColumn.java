package dev.idgen.hibernate;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

/** A column that will hold Snowflake ids. Both names are SQL identifiers, quoted if necessary. */
record IdColumn(String table, String name) {
    @Override
    public String toString() {
        return table + "." + name;
    }

    /** Returns the table's name without its schema and quotes. */
    String getUnqualifiedTableName() {
        return table.replaceFirst("^.*\\.", "").replaceAll("[`\"]", "");
    }

    /** Binds the table names to parameter 1 and the column names to parameter 2, as PostgreSQL text arrays. */
    static void bindAsArrays(List<IdColumn> columns, PreparedStatement query) throws SQLException {
        Connection connection = query.getConnection();
        query.setArray(
                1,
                connection.createArrayOf(
                        "text", columns.stream().map(IdColumn::table).toArray()));
        query.setArray(
                2,
                connection.createArrayOf(
                        "text", columns.stream().map(IdColumn::name).toArray()));
    }
}
