package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Map;

/**
 * A table that an online run copies.
 *
 * @param columns the columns in table order, with the types that they have in the shadow table
 * @param key the columns of a unique index that identifies every row, or none
 */
record SourceTable(TableName name, boolean partitioned, List<Attribute> columns, List<KeyColumn> key) {
    /**
     * @param type the type in the shadow table, with its collation
     * @param constraints the NOT NULL and GENERATED clauses
     * @param generation the value of pg_attribute.attgenerated
     * @param local whether the table declares the column itself, and does not only inherit it
     */
    record Attribute(String name, String type, boolean widened, String constraints, String generation, boolean local) {}

    /** {@code equalityOperator} is qualified with its schema, because the trigger has no search path. */
    record KeyColumn(String name, String equalityOperator) {}

    TableName getShadowName() {
        return name.deriveObjectName("new");
    }

    /** Returns the name of both the change log and the trigger function that writes it. */
    TableName getLogName() {
        return getLogName(name);
    }

    static TableName getLogName(TableName table) {
        return table.deriveObjectName("sync");
    }

    /** Reads the tables of {@code rewrite} and the rest of their partition or inheritance trees, parents first. */
    static List<SourceTable> readAll(Session session, PostgresSyntax sql, Rewrite rewrite) {
        return session
                .query(
                        """
                WITH RECURSIVE member(id) AS (SELECT oid FROM pg_class WHERE oid IN %s
                        UNION SELECT CASE id WHEN inhrelid THEN inhparent ELSE inhrelid END FROM member JOIN pg_inherits ON id IN (inhrelid, inhparent)),
                    level(id, depth) AS (SELECT id, 0 FROM member UNION SELECT inhrelid, depth + 1 FROM level JOIN pg_inherits ON inhparent = id)
                SELECT nspname, relname, relkind = 'p' FROM level JOIN pg_class c ON c.oid = id JOIN pg_namespace n ON n.oid = relnamespace
                GROUP BY 1, 2, 3, id ORDER BY max(depth), id
                """.formatted(sql.formatOids(rewrite.tables())),
                        row -> Map.entry(Session.readTableName(row, 1), row.getBoolean(3)))
                .stream()
                .map(table -> new SourceTable(
                        table.getKey(),
                        table.getValue(),
                        readColumns(session, sql, table.getKey(), rewrite.columnsOf(table.getKey())),
                        readKey(session, sql, table.getKey(), rewrite.columnsOf(table.getKey()))))
                .toList();
    }

    /** Since PostgreSQL 18, NOT NULL is a named constraint, which is created with the checks. */
    private static List<Attribute> readColumns(
            Session session, PostgresSyntax sql, TableName table, List<Column> widened) {
        Map<String, String> wideTypes = widened.stream().collect(toMap(Column::name, Column::wideType));
        return session.query(
                """
                SELECT attname, format_type(atttypid, atttypmod) || COALESCE(' COLLATE ' || NULLIF(attcollation, typcollation)::regcollation, ''),
                    CASE WHEN attnotnull AND NOT EXISTS (SELECT FROM pg_constraint WHERE conrelid = attrelid AND contype = 'n' AND conkey = ARRAY[attnum])
                        THEN ' NOT NULL' ELSE '' END
                    || COALESCE((SELECT ' GENERATED ALWAYS AS (' || pg_get_expr(adbin, adrelid) || CASE attgenerated WHEN 's' THEN ') STORED' ELSE ') VIRTUAL' END
                        FROM pg_attrdef WHERE adrelid = attrelid AND adnum = attnum AND attgenerated <> ''), ''),
                    attgenerated, attislocal
                FROM pg_attribute JOIN pg_type t ON t.oid = atttypid WHERE attrelid = %s AND attnum > 0 AND NOT attisdropped ORDER BY attnum
                """.formatted(sql.formatOid(table)),
                row -> new Attribute(
                        row.getString(1),
                        wideTypes.getOrDefault(row.getString(1), row.getString(2)),
                        wideTypes.containsKey(row.getString(1)),
                        row.getString(3),
                        row.getString(4),
                        row.getBoolean(5)));
    }

    /**
     * A deferrable index is no key, because a transaction can hold two rows with the same value. Neither is an index on
     * a widened array, because no operator compares integer[] with bigint[].
     */
    private static List<KeyColumn> readKey(Session session, PostgresSyntax sql, TableName table, List<Column> widened) {
        String arrayNames = widened.stream()
                .filter(column -> column.kind() == Column.Kind.INTEGER_ARRAY)
                .map(column -> sql.quoteLiteral(column.name()))
                .collect(joining(", "));
        return session.query(
                """
                SELECT attname, format('OPERATOR(%%s.%%s)', oprnamespace::regnamespace, oprname)
                FROM (SELECT indrelid, indkey, indclass, indnkeyatts FROM pg_index
                        WHERE indrelid = %s AND indisunique AND indimmediate AND indisvalid AND NOT indisexclusion AND indpred IS NULL AND indexprs IS NULL
                            AND NOT EXISTS (SELECT FROM pg_attribute WHERE attrelid = indrelid AND attnum = ANY (indkey[0:indnkeyatts - 1])
                                AND (NOT attnotnull OR attname = ANY (ARRAY[%s]::name[]) OR EXISTS (SELECT FROM pg_constraint
                                    WHERE conrelid = attrelid AND contype = 'n' AND conkey = ARRAY[attnum] AND NOT convalidated)))
                        ORDER BY indisprimary DESC, indexrelid::regclass::text LIMIT 1) unique_index
                    CROSS JOIN generate_series(0, indnkeyatts - 1) i
                    JOIN pg_attribute ON attrelid = indrelid AND attnum = indkey[i] JOIN pg_opclass class ON class.oid = indclass[i]
                    JOIN pg_amop ON amopfamily = opcfamily AND amoplefttype = opcintype AND amoprighttype = opcintype AND amopstrategy = 3
                    JOIN pg_operator operator ON operator.oid = amopopr
                ORDER BY i
                """.formatted(sql.formatOid(table), arrayNames),
                row -> new KeyColumn(row.getString(1), row.getString(2)));
    }
}
