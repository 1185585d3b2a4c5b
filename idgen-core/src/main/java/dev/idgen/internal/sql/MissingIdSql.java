package dev.idgen.internal.sql;

/** Builds the statements that decide what happens to a row that is inserted without an id. */
public final class MissingIdSql {
    /** The start of the name of a MySQL trigger that fills in or rejects a missing id. This is a stored format. */
    public static final String TRIGGER_PREFIX = "idgen_default_";

    public static final String NEXT_ID = "idgen_next_id()";

    private MissingIdSql() {}

    /** For PostgreSQL and H2. Arguments are SQL text. */
    public static String buildSetDefault(String table, String column) {
        return "ALTER TABLE " + table + " ALTER COLUMN " + column + " SET DEFAULT " + NEXT_ID;
    }

    /** For MySQL and MariaDB, whose defaults cannot call a stored function. Arguments are SQL text. */
    public static String buildFillingTrigger(String trigger, String table, String column, String nextIdCall) {
        return buildTrigger(trigger, table, column, "SET NEW." + column + " = " + nextIdCall);
    }

    /** MariaDB rejects an INSERT ... SELECT that omits a column without a default, before any trigger can fill it. */
    public static String buildSetPlaceholderDefault(String table, String column) {
        return "ALTER TABLE " + table + " ALTER COLUMN " + column + " SET DEFAULT 0";
    }

    /** Without this trigger, INSERT IGNORE and LOAD DATA would store the first row with id 0 and drop the others. */
    public static String buildRejectingTrigger(String trigger, String table, String column) {
        return buildTrigger(
                trigger,
                table,
                column,
                "SIGNAL SQLSTATE '23000' SET MESSAGE_TEXT ="
                        + " 'The row has no id. Supply one, or run idgen-migrate finish --inserts-without-id fill.'");
    }

    private static String buildTrigger(String trigger, String table, String column, String action) {
        return """
                CREATE TRIGGER IF NOT EXISTS %1$s BEFORE INSERT ON %2$s FOR EACH ROW BEGIN
                  IF NEW.%3$s IS NULL OR NEW.%3$s = 0 THEN
                    %4$s;
                  END IF;
                END""".formatted(trigger, table, column, action);
    }
}
