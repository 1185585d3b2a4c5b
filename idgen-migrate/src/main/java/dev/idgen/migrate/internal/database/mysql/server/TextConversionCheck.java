package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import java.util.List;

/** Refuses to change a text column to BIGINT if that would alter a value, such as {@code 007}, or fail on one. */
public final class TextConversionCheck {
    private TextConversionCheck() {}

    public static void requireLossless(Session session, MySqlSyntax sql, Catalog catalog, List<Column> columns) {
        for (Column column : columns) {
            String query = ("SELECT %1$s FROM %2$s WHERE CAST(CAST(%1$s AS SIGNED) AS BINARY)"
                            + " <> CAST(CONVERT(%1$s USING utf8mb4) AS BINARY)")
                    .formatted(sql.quote(column.name()), sql.quoteTable(column.table()));
            if (column.kind() == Column.Kind.TEXT && session.hasRows(query + " LIMIT 1")) {
                throw new IdGenException(
                        catalog.formatName(column.id()) + " has values that BIGINT cannot represent. Nothing was"
                                + " changed. This query lists them: " + query + ";",
                        "Correct the values. Or keep the column as text: give it at least " + Column.ID_DIGITS
                                + " characters, cast the key to CHAR in every comparison with it, and dismiss the reference.");
            }
        }
    }
}
