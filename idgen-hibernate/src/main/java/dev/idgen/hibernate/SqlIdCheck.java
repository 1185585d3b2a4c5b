package dev.idgen.hibernate;

import dev.idgen.GeneratorStatus;
import dev.idgen.IdGenerator;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.SnowflakeGenerator;
import dev.idgen.internal.sql.InstalledSqlIds;
import dev.idgen.internal.sql.MissingIdSql;
import dev.idgen.segment.SegmentGenerator;
import java.lang.System.Logger.Level;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * Keeps the application's generator away from the worker of the database's {@code idgen_next_id()}.
 *
 * @param feedsMappedKeys whether that function is the default of a column that the application also generates
 */
record SqlIdCheck(InstalledSqlIds installed, boolean feedsMappedKeys) {
    private static final System.Logger LOG = System.getLogger(SqlIdCheck.class.getName());

    /** Returns each schema that has the functions, and whether one of the given columns uses them. */
    private static final String POSTGRESQL_QUERY = """
            SELECT proc.pronamespace::regnamespace::text, EXISTS (
              SELECT FROM unnest(?::text[], ?::text[]) AS input(table_name, column_name)
              JOIN pg_attribute ON attrelid = to_regclass(input.table_name) AND attname = (parse_ident(input.column_name))[1]
              JOIN pg_attrdef AS column_default ON adrelid = attrelid AND adnum = attnum
              JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = column_default.oid
              WHERE refclassid = 'pg_proc'::regclass AND refobjid = proc.oid)
            FROM pg_proc AS proc WHERE proname = 'idgen_next_id' AND has_schema_privilege(pronamespace, 'USAGE')""";

    /** Finds the functions that the connection can see. It needs one query if there are none. */
    static List<SqlIdCheck> findChecks(Connection connection, DatabaseProduct product, List<IdColumn> keys)
            throws SQLException {
        List<SqlIdCheck> checks = new ArrayList<>();
        switch (product) {
            case POSTGRESQL -> {
                try (PreparedStatement query = connection.prepareStatement(POSTGRESQL_QUERY)) {
                    IdColumn.bindAsArrays(keys, query);
                    try (ResultSet row = query.executeQuery()) {
                        while (row.next()) {
                            readChecks(connection, row.getString(1) + ".", row.getBoolean(2), checks);
                        }
                    }
                }
            }
            case MYSQL -> {
                if (hasSettingsTable(connection, "table_schema = DATABASE() AND table_name = 'idgen_sql_ids'")) {
                    // A user without the TRIGGER privilege sees no triggers, and must assume that there are some.
                    Set<String> tables = queryNames(
                            connection,
                            "SELECT event_object_table FROM information_schema.triggers WHERE trigger_schema = DATABASE()"
                                    + " AND trigger_name LIKE '" + MissingIdSql.TRIGGER_PREFIX + "%'");
                    readChecks(connection, "", tables.isEmpty() || containsKeyTable(tables, keys), checks);
                }
            }
            case H2 -> {
                if (hasSettingsTable(
                        connection, "TABLE_SCHEMA = CURRENT_SCHEMA AND UPPER(TABLE_NAME) = 'IDGEN_SQL_IDS'")) {
                    Set<String> tables = queryNames(
                            connection,
                            "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.COLUMNS WHERE UPPER(COLUMN_DEFAULT) LIKE '%IDGEN_NEXT_ID%'");
                    readChecks(connection, "", containsKeyTable(tables, keys), checks);
                }
            }
            default -> {}
        }
        return checks;
    }

    private static boolean hasSettingsTable(Connection connection, String condition) throws SQLException {
        return !queryNames(connection, "SELECT TABLE_NAME FROM INFORMATION_SCHEMA.TABLES WHERE " + condition)
                .isEmpty();
    }

    private static boolean containsKeyTable(Set<String> tableNames, List<IdColumn> keys) {
        return keys.stream()
                .anyMatch(
                        key -> tableNames.contains(key.getUnqualifiedTableName().toLowerCase(Locale.ROOT)));
    }

    private static Set<String> queryNames(Connection connection, String sql) throws SQLException {
        Set<String> names = new HashSet<>();
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(sql)) {
            while (row.next()) {
                names.add(row.getString(1).toLowerCase(Locale.ROOT));
            }
        }
        return names;
    }

    private static void readChecks(
            Connection connection, String schemaPrefix, boolean feedsKeys, List<SqlIdCheck> checks)
            throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery("SELECT * FROM " + schemaPrefix + "idgen_sql_ids")) {
            if (row.next()) {
                checks.add(new SqlIdCheck(InstalledSqlIds.readRow(row), feedsKeys));
            }
        }
    }

    /** Claims the database's worker in the generator's store, or throws if the two could issue the same id. */
    void applyTo(IdGenerator generator) {
        switch (generator) {
            case SnowflakeGenerator snowflake -> applyToSnowflakeGenerator(snowflake);
            case SegmentGenerator _
            when feedsMappedKeys ->
                throw new InvalidConfigurationException(
                        "The application takes its ids from segments, but a key has the default idgen_next_id(), which"
                                + " issues Snowflake ids.",
                        "Run idgen-migrate finish --inserts-without-id reject for those tables.");
            default -> {}
        }
    }

    private void applyToSnowflakeGenerator(SnowflakeGenerator generator) {
        boolean sameLayout = installed.layout().text().equals(generator.layout().toString());
        GeneratorStatus.Lease lease = generator.status().lease();
        // Scripts can call the functions of the application's own namespace even where no key has the default.
        if (!feedsMappedKeys
                && !(sameLayout && (lease == null || lease.namespace().equals(installed.namespace())))) {
            return;
        }
        generator.excludeDatabaseWorkers(installed.findConflictingWorkers(generator.layout()));
        if (!sameLayout) {
            LOG.log(
                    Level.WARNING,
                    "The database's idgen_next_id() uses the layout ["
                            + installed.layout().text()
                            + "], which is not this application's. Run idgen-migrate sql-ids --replace once the rollout"
                            + " of the new layout is complete.");
        }
    }
}
