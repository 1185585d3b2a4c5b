package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

/** Signals that a stored generated column would change, which no repair or resumed run can prevent. */
final class GeneratedValueException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** {@code rowDescription} names the row, such as "the row with id = 7". */
    GeneratedValueException(ShadowTable shadowTable, String rowDescription) {
        super(
                "In " + rowDescription + " of " + shadowTable.table.name() + ", a stored generated column ("
                        + shadowTable.readGeneratedColumns().stream()
                                .map(ShadowTable.StoredColumn::name)
                                .collect(joining(", "))
                        + ") would get another value, because it was computed with a time zone or sql_mode other than the server's.");
    }
}
