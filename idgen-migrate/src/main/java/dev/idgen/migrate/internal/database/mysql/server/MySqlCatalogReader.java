package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.database.MigrationStateStore;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.InsertTrigger;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads the information schema of MySQL or MariaDB, with one query for each kind of object and no joins. */
public final class MySqlCatalogReader {
    private final Session session;
    private final MySqlSyntax sql;
    private final MigrationStateStore stateStore;
    private final MigrationSettings settings;

    public MySqlCatalogReader(
            Session session, MySqlSyntax sql, MigrationStateStore stateStore, MigrationSettings settings) {
        this.session = session;
        this.sql = sql;
        this.stateStore = stateStore;
        this.settings = settings;
    }

    /** Reads the catalog, with the foreign keys that an interrupted widen has dropped as if they still existed. */
    public Catalog read() {
        Catalog catalog = readLive();
        findMissingForeignKeys(catalog).forEach(catalog::addForeignKey);
        return catalog;
    }

    /** Lists the foreign keys that a widen has dropped and not yet added again. */
    public List<ForeignKey> findMissingForeignKeys(Catalog liveCatalog) {
        return stateStore.readEntries(StateEntry.DroppedForeignKey.class).values().stream()
                .map(StateEntry.DroppedForeignKey::foreignKey)
                .filter(key -> liveCatalog.getForeignKeysFrom(key.child()).stream()
                        .noneMatch(live -> live.name().equals(key.name())))
                .toList();
    }

    public Map<ColumnName, Long> readCounters(Catalog catalog, List<Column> columns) {
        Map<TableName, Long> countersByTable = new HashMap<>();
        columns.stream()
                .map(column -> column.table().schema())
                .distinct()
                .forEach(schema -> session.forEachRow(
                        "SELECT table_schema, table_name, auto_increment FROM information_schema.tables WHERE table_schema = "
                                + sql.quoteLiteral(schema),
                        row -> countersByTable.put(
                                Session.readTableName(row, 1), Math.max(Session.readLong(row, 3) - 1, 0))));
        return columns.stream()
                .collect(Collectors.toMap(
                        Column::id,
                        column -> countersByTable.getOrDefault(
                                TicketGuard.isInstalled(catalog, column)
                                        ? TicketGuard.getTableName(column)
                                        : column.table(),
                                0L)));
    }

    /** Reads the catalog as it is on the server. */
    public Catalog readLive() {
        Catalog catalog = new Catalog(sql.getDefaultSchema());
        List<ForeignKey> foreignKeys = readForeignKeys();
        for (String schema : findSchemas(foreignKeys)) {
            readTables(catalog, sql.quoteLiteral(schema));
            readRoutines(catalog, sql.quoteLiteral(schema));
        }
        foreignKeys.forEach(catalog::addForeignKey);
        return catalog;
    }

    /** Reads the foreign keys of every database that the user can see, since any of them may refer to this one. */
    private List<ForeignKey> readForeignKeys() {
        String notSystemSchema = " NOT IN ('information_schema', 'performance_schema', 'sys')";
        Map<ColumnName, List<String>> rules = new HashMap<>();
        session.forEachRow(
                "SELECT constraint_schema, table_name, constraint_name, update_rule, delete_rule"
                        + " FROM information_schema.referential_constraints WHERE constraint_schema" + notSystemSchema,
                row -> rules.put(Session.readColumnName(row, 1), List.of(row.getString(4), row.getString(5))));
        List<ForeignKey> columnPairs = new ArrayList<>();
        session.forEachRow("""
                SELECT table_schema, table_name, constraint_name, column_name, referenced_table_schema, referenced_table_name, referenced_column_name
                FROM information_schema.key_column_usage WHERE referenced_table_name IS NOT NULL AND table_schema %s
                ORDER BY table_schema, table_name, constraint_name, ordinal_position
                """.formatted(notSystemSchema), row -> {
            List<String> rule = rules.get(Session.readColumnName(row, 1));
            if (rule != null) {
                columnPairs.add(new ForeignKey(
                        row.getString(3),
                        Session.readTableName(row, 1),
                        List.of(row.getString(4)),
                        Session.readTableName(row, 5),
                        List.of(row.getString(7)),
                        rule.get(0),
                        rule.get(1)));
            }
        });
        return ForeignKey.mergeColumnPairs(columnPairs);
    }

    /** Returns the URL's database, those named by options or saved state, and those linked to them by foreign keys. */
    private Set<String> findSchemas(List<ForeignKey> foreignKeys) {
        Set<String> requestedSchemas = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        settings.tables().stream()
                .map(Identifiers::splitQualifiedName)
                .filter(parts -> parts.size() == 2)
                .forEach(parts -> requestedSchemas.add(parts.getFirst()));
        settings.extraColumns().stream()
                .map(Identifiers::splitQualifiedName)
                .filter(parts -> parts.size() == 3)
                .forEach(parts -> requestedSchemas.add(parts.getFirst()));
        Stream.of(StateEntry.Widening.class, StateEntry.OnlineTable.class)
                .flatMap(kind -> stateStore.readEntries(kind).keySet().stream())
                .forEach(column -> requestedSchemas.add(column.table().schema()));
        Set<String> schemas = new TreeSet<>(Set.of(sql.getDefaultSchema()));
        session.queryStrings("SHOW DATABASES").stream()
                .filter(requestedSchemas::contains)
                .forEach(schemas::add);
        for (int schemaCount = 0; schemaCount < schemas.size(); ) {
            schemaCount = schemas.size();
            for (ForeignKey key : foreignKeys) {
                if (schemas.contains(key.child().schema())
                        || schemas.contains(key.parent().schema())) {
                    schemas.addAll(List.of(key.child().schema(), key.parent().schema()));
                }
            }
        }
        return schemas;
    }

    private void readTables(Catalog catalog, String schema) {
        session.forEachRow(
                "SELECT table_schema, table_name FROM information_schema.tables"
                        + " WHERE table_type IN ('BASE TABLE', 'SYSTEM VERSIONED') AND table_schema = " + schema,
                row -> catalog.addTable(Session.readTableName(row, 1)));
        new MySqlColumnReader(session, sql, catalog).read(schema);
        session.forEachRow(
                "SELECT table_schema, table_name, column_name, index_name, seq_in_index FROM information_schema.statistics"
                        + " WHERE (index_name = 'PRIMARY' OR (seq_in_index = 1 AND index_type = 'BTREE' AND column_name IS NOT NULL))"
                        + " AND table_schema = " + schema + " ORDER BY seq_in_index",
                row -> {
                    if (row.getString(4).equals("PRIMARY")) {
                        catalog.addToPrimaryKey(Session.readColumnName(row, 1));
                    }
                    if (row.getInt(5) == 1) {
                        catalog.addIndexedColumn(Session.readColumnName(row, 1));
                    }
                });
        session.forEachRow("""
                SELECT table_schema, table_name, MAX(partition_expression),
                    MAX(IF(partition_method LIKE 'RANGE%%' AND partition_description REGEXP '^[0-9]+$',
                        LEAST(CAST(partition_description AS UNSIGNED), 9223372036854775807), 0))
                FROM information_schema.partitions
                WHERE table_schema = %s AND (partition_method LIKE 'RANGE%%' OR partition_method LIKE 'LIST%%')
                GROUP BY table_schema, table_name HAVING SUM(partition_description LIKE 'MAXVALUE%%') = 0
                """.formatted(schema), row -> {
            TableName table = Session.readTableName(row, 1);
            String expression = row.getString(3);
            MySqlColumnReader.addColumnWarnings(
                    catalog, expression, table, "is a partition key: a partition must take ids up to 2^63.");
            long bound = row.getLong(4);
            if (bound > 0) {
                catalog.findColumn(table.column(expression.replace("`", "")))
                        .ifPresent(column -> catalog.addPartitionBound(column.id(), bound));
            }
        });
    }

    private void readRoutines(Catalog catalog, String schema) {
        Map<List<String>, List<String>> parameters = new HashMap<>();
        session.forEachRow(
                "SELECT routine_type, specific_name, CONCAT_WS(' ', parameter_mode, parameter_name, data_type) FROM information_schema.parameters"
                        + " WHERE ordinal_position > 0 AND specific_schema = " + schema + " ORDER BY ordinal_position",
                row -> Catalog.appendValue(parameters, List.of(row.getString(1), row.getString(2)), row.getString(3)));
        session.forEachRow(
                "SELECT routine_type, routine_schema, routine_name, COALESCE(dtd_identifier, ''), COALESCE(routine_definition, '')"
                        + " FROM information_schema.routines WHERE routine_schema = " + schema
                        + " ORDER BY routine_name",
                row -> catalog.addRoutine(new Routine(
                        row.getString(1).toLowerCase(Locale.ROOT),
                        Session.readTableName(row, 2),
                        String.join(
                                        ", ",
                                        parameters.getOrDefault(List.of(row.getString(1), row.getString(3)), List.of()))
                                + " RETURNS " + row.getString(4).replace("tinyint(1)", "boolean"),
                        row.getString(5),
                        null)));
        session.forEachRow(
                "SELECT trigger_schema, trigger_name, action_statement, event_object_schema, event_object_table,"
                        + " action_timing = 'BEFORE' AND event_manipulation = 'INSERT'"
                        + " FROM information_schema.triggers WHERE event_object_schema = " + schema
                        + " ORDER BY trigger_name",
                row -> {
                    TableName table = Session.readTableName(row, 4);
                    String body = Objects.requireNonNullElse(row.getString(3), "");
                    catalog.addRoutine(new Routine("trigger", Session.readTableName(row, 1), "", body, table));
                    if (row.getBoolean(6)) {
                        catalog.addInsertTrigger(table, new InsertTrigger(row.getString(2), "", "", body));
                    }
                });
    }
}
