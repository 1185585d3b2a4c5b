package dev.idgen.migrate.internal.database.mysql.online;

import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.internal.database.mysql.server.MySqlSyntax;
import dev.idgen.migrate.internal.database.mysql.server.MySqlTable;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table and its shadow, which is the copy with the new column definitions that replaces it in the swap. */
final class ShadowTable {

    /**
     * A column whose values are stored.
     *
     * @param compareAsBytes whether values that compare as equal can still differ, for example in letter case
     */
    record StoredColumn(String name, String type, boolean compareAsBytes) {}

    /** From this size, parallel workers and deferred indexes save more time than they cost. */
    static final long LARGE_ROW_COUNT = 10_000;

    /** Two instants have the same local time in the hour when daylight saving time ends. */
    private static final String SAME_INSTANT_PATTERN = "UNIX_TIMESTAMP(%1$s.%3$s) <=> UNIX_TIMESTAMP(%2$s.%3$s)";

    final TableName table;
    final TableName shadow;
    final TableName old;

    /** The table of the {@link GeneratedValueMonitor}. */
    final TableName markers;

    private final Session session;
    private final MySqlSyntax sql;
    private final List<String> primaryKey;

    ShadowTable(Session session, MySqlSyntax sql, Catalog catalog, TableName table) {
        this.session = session;
        this.sql = sql;
        this.table = table;
        this.shadow = table.deriveObjectName("new");
        this.old = table.deriveObjectName("old");
        this.markers = table.deriveObjectName("sync_differs");
        this.primaryKey = catalog.getPrimaryKey(table);
    }

    /** Reads the columns that are not generated. */
    List<StoredColumn> readColumns() {
        return readColumns("COALESCE(generation_expression, '') = ''");
    }

    List<StoredColumn> readGeneratedColumns() {
        return readColumns("extra LIKE '%STORED GENERATED%'");
    }

    /** Includes virtual columns, whose values an index may store. */
    boolean hasGeneratedColumns() {
        return !readColumns("generation_expression <> ''").isEmpty()
                || (!sql.isMariaDb()
                        && session.hasRows(
                                "SELECT 1 FROM information_schema.statistics WHERE expression IS NOT NULL AND "
                                        + sql.buildTableCondition(table)));
    }

    /** Counts the rows of a small table, because its statistics may be outdated. */
    long estimateRowCount() {
        long count = session.queryLong("SELECT COUNT(*) FROM (SELECT 1 FROM " + sql.quoteTable(table) + " LIMIT "
                + LARGE_ROW_COUNT + ") counted");
        return count < LARGE_ROW_COUNT
                ? count
                : Math.max(
                        count,
                        session.queryLong("SELECT table_rows FROM information_schema.tables WHERE "
                                + sql.buildTableCondition(table)));
    }

    private List<StoredColumn> readColumns(String condition) {
        return session.query(
                "SELECT column_name, data_type, character_set_name IS NOT NULL OR data_type REGEXP 'json|geom|point|line|polygon'"
                        + " FROM information_schema.columns WHERE " + condition + " AND "
                        + sql.buildTableCondition(table)
                        + " ORDER BY ordinal_position",
                row -> new StoredColumn(row.getString(1), row.getString(2), row.getBoolean(3)));
    }

    List<StoredColumn> readKeyColumns() {
        List<StoredColumn> columns = readColumns();
        return primaryKey.stream()
                .flatMap(name -> columns.stream().filter(column -> column.name().equals(name)))
                .toList();
    }

    /** Digests the table's definition without its counter. The digested text is a stored format. */
    String computeFingerprint() {
        MySqlTable definition = MySqlTable.read(session, sql, table);
        return Identifiers.computeDigest("[" + String.join(", ", definition.parts()) + "]"
                + definition.options().replaceFirst(" AUTO_INCREMENT=\\d+", ""));
    }

    /**
     * Builds the statements that create the shadow without foreign keys. They use CREATE TABLE LIKE, because the output
     * of SHOW CREATE TABLE corrupts emoji, binary values and floats.
     */
    List<String> buildCreateStatements(Rewrite rewrite) {
        MySqlTable definition = MySqlTable.read(session, sql, table);
        String alter = "ALTER TABLE " + sql.quoteTable(shadow) + " ";
        List<String> statements =
                new ArrayList<>(List.of("CREATE TABLE " + sql.quoteTable(shadow) + " LIKE " + sql.quoteTable(table)));
        List<String> indexes = definition.parts().stream().anyMatch(MySqlTable::isForeignKey)
                ? definition.buildRedeclareIndexes()
                : List.of();
        if (!indexes.isEmpty() || rewrite.tables().contains(table)) {
            statements.add(definition.buildAlterTable(sql, shadow, rewrite, indexes));
        }
        Map<String, String> checks = findRenumberedChecks(definition);
        checks.keySet().forEach(name -> statements.add(alter + "DROP CHECK " + sql.quote(name)));
        for (String check : checks.values()) {
            String name = MySqlTable.parseQuotedNames(check).getFirst();
            statements.add(alter + "ADD CONSTRAINT "
                    + sql.quote(
                            shadow.name() + name.substring(Math.min(table.name().length(), name.length())))
                    + check.substring("CONSTRAINT ".length() + sql.quote(name).length()));
        }
        if (rewrite.nextId() > 0 && rewrite.tables().contains(table)) {
            statements.add(alter + "AUTO_INCREMENT = " + rewrite.nextId());
        } else {
            definition.findCounter().ifPresent(next -> statements.add(alter + "AUTO_INCREMENT = " + next));
        }
        return statements;
    }

    /**
     * MySQL numbers the check constraints of a copy from 1, and RENAME keeps those numbers. Returns the definition of
     * each check whose name would change as a result, keyed by its name on the shadow.
     */
    Map<String, String> findRenumberedChecks(MySqlTable definition) {
        Map<String, String> renumbered = new LinkedHashMap<>();
        List<String> checks =
                definition.parts().stream().filter(MySqlTable::isCheck).toList();
        for (int i = 0; i < checks.size() && !sql.isMariaDb(); i++) {
            String suffix = "_chk_" + (i + 1);
            if (!MySqlTable.parseQuotedNames(checks.get(i)).getFirst().equals(table.name() + suffix)) {
                renumbered.put(shadow.name() + suffix, checks.get(i));
            }
        }
        return renumbered;
    }

    /** Builds a condition, which can use the primary key index, that two rows have the same key. */
    String buildSameKeyCondition(String leftAlias, String rightAlias) {
        return primaryKey.stream()
                .map(name -> "%1$s.%3$s = %2$s.%3$s".formatted(leftAlias, rightAlias, sql.quote(name)))
                .collect(joining(" AND "));
    }

    String buildSameValuesCondition(List<StoredColumn> columns, String leftAlias, String rightAlias) {
        return columns.stream()
                .map(column -> (column.compareAsBytes()
                                ? "CAST(%1$s.%3$s AS BINARY) <=> CAST(%2$s.%3$s AS BINARY)"
                                : column.type().equals("timestamp") ? SAME_INSTANT_PATTERN : "%1$s.%3$s <=> %2$s.%3$s")
                        .formatted(leftAlias, rightAlias, sql.quote(column.name())))
                .collect(joining(" AND "));
    }

    /** Builds an assignment for ON DUPLICATE KEY UPDATE that leaves the existing row unchanged. */
    String buildNoOpAssignment() {
        String column = sql.quoteTable(shadow) + "." + sql.quote(primaryKey.getFirst());
        return column + " = " + column;
    }

    /** Returns the name of {@code foreignKey} on the shadow. RENAME itself adjusts names that the server generated. */
    String getShadowName(String foreignKey) {
        return foreignKey.startsWith(table.name() + "_ibfk_")
                ? shadow.name() + foreignKey.substring(table.name().length())
                : Identifiers.buildObjectName("new_key", foreignKey);
    }
}
