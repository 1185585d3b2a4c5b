package dev.idgen.migrate.testing;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.testing.TestDatabase;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;

/** Dumps a database with the server's own tools, independently of the code under test. */
public final class DatabaseDumps {
    private DatabaseDumps() {}

    /** Dumps the schema, omitting the values of counters and the name of the database. */
    public static String dumpSchema(TestDatabase db) {
        String text = switch (db.server()) {
            case POSTGRESQL ->
                Arrays.stream(DatabaseClients.run(db, "pg_dump", "", "--schema-only")
                                .replaceAll("(?m)^(--|\\\\).*\\n|^\\n", "")
                                .split("(?<=;\\n)"))
                        .sorted()
                        .collect(joining());
            case H2 ->
                db.queryStrings("SCRIPT NODATA NOPASSWORDS NOSETTINGS").stream()
                        .filter(line -> !line.startsWith("--"))
                        .map(line -> line.replaceAll(" RESTART WITH \\d+| SELECTIVITY \\d+", ""))
                        .sorted()
                        .collect(joining("\n"));
            case MYSQL, MARIADB -> dumpMySqlSchema(db).replaceAll(" AUTO_INCREMENT=\\d+", "");
        };
        return text.replace(db.name(), "db");
    }

    private static String dumpMySqlSchema(TestDatabase db) {
        try (Session session = new Session(db.dataSource()::getConnection)) {
            List<String> parts = new ArrayList<>();
            for (String table : session.queryStrings("SHOW TABLES")) {
                session.forEachRow(
                        "SHOW CREATE TABLE `" + table.replace("`", "``") + "`", row -> parts.add(row.getString(2)));
            }
            parts.addAll(session.queryStrings("""
                    SELECT CONCAT_WS(' ', trigger_name, event_object_table, action_timing, event_manipulation, action_order, definer,
                        sql_mode, collation_connection, action_statement)
                    FROM information_schema.triggers WHERE trigger_schema = DATABASE() ORDER BY trigger_name"""));
            parts.addAll(
                    session.queryStrings(
                            "SELECT routine_name FROM information_schema.routines WHERE routine_schema = DATABASE() ORDER BY 1"));
            return String.join("\n", parts);
        }
    }

    /** Replaces every integer type with {@code int}. The caller must check which columns were widened. */
    public static String normalizeIntegerTypes(String schema) {
        return schema.replaceAll("(?m)^    AS (integer|smallint)\\n", "")
                .replaceAll("\\((\\d+)\\)::bigint", "$1")
                .replaceAll("(?i)\\b(tiny|small|medium|big)?int(eger)?\\b(\\(\\d+\\))?( unsigned)?", "int");
    }

    /** Returns, for each table, a digest of its rows that does not depend on the order of rows or columns. */
    public static Map<String, String> digestTables(TestDatabase db) {
        Map<String, String> digests = new TreeMap<>();
        try (Connection connection = db.dataSource().getConnection();
                ResultSet tables = connection
                        .getMetaData()
                        .getTables(connection.getCatalog(), connection.getSchema(), "%", new String[] {"TABLE"});
                Statement statement = connection.createStatement()) {
            String quote = connection.getMetaData().getIdentifierQuoteString();
            while (tables.next()) {
                String table = tables.getString("TABLE_NAME");
                if (!table.toLowerCase(Locale.ROOT).contains("idgen_")) {
                    digests.put(
                            table,
                            digestRows(statement.executeQuery(
                                    "SELECT * FROM " + quote + table.replace(quote, quote + quote) + quote)));
                }
            }
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
        assertThat(digests).isNotEmpty();
        return digests;
    }

    private static String digestRows(ResultSet rows) throws SQLException {
        List<String> lines = new ArrayList<>();
        while (rows.next()) {
            Map<String, String> row = new TreeMap<>();
            for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                boolean binary =
                        rows.getMetaData().getColumnTypeName(i).matches("(?i).*(blob|binary|geometry|bytea).*");
                row.put(
                        rows.getMetaData().getColumnName(i),
                        binary ? Arrays.toString(rows.getBytes(i)) : rows.getString(i));
            }
            lines.add(row.toString());
        }
        return lines.size() + " rows "
                + Identifiers.computeDigest(lines.stream().sorted().collect(joining("\n")));
    }
}
