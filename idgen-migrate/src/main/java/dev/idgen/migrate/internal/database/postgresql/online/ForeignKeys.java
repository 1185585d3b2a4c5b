package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.Objects.requireNonNull;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.database.postgresql.PostgresContext;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Moves the foreign keys from and to the copied tables. The swap adds them NOT VALID, which enforces them for new
 * writes without a scan, and they are validated afterwards. Before PostgreSQL 18 a partitioned table rejects NOT VALID,
 * so its partitions get the key in the swap, and the table itself adopts their keys once those are valid.
 */
final class ForeignKeys {
    /**
     * @param description the constraint as pg_describe_object prints it
     * @param partitionKey the same key on a leaf partition, if the key can be added only after the swap
     */
    private record Constraint(
            ColumnName name,
            String definition,
            boolean validated,
            boolean inherited,
            boolean partitioned,
            String comment,
            String description,
            @Nullable ColumnName partitionKey) {}

    private final PostgresSyntax sql;
    private final List<Constraint> constraints;

    /** Omits the internal constraints that the server adds for each partition of a referenced table. */
    ForeignKeys(Session session, PostgresSyntax sql, List<TableName> tables) {
        this.sql = sql;
        this.constraints = session.query(
                """
                SELECT nspname, relname, conname, pg_get_constraintdef(k.oid), convalidated, conparentid <> 0, relkind = 'p',
                    COALESCE(obj_description(k.oid, 'pg_constraint'), ''), pg_describe_object(k.tableoid, k.oid, 0), leaf.*
                FROM pg_constraint k JOIN pg_class c ON c.oid = conrelid JOIN pg_namespace n ON n.oid = relnamespace LEFT JOIN LATERAL (
                    WITH RECURSIVE tree(id) AS (SELECT k.oid UNION SELECT oid FROM tree JOIN pg_constraint ON conparentid = id AND confrelid = k.confrelid)
                    SELECT nspname AS leaf_schema, relname AS leaf_table, conname AS leaf_key
                    FROM tree JOIN pg_constraint p ON p.oid = id JOIN pg_class t ON t.oid = p.conrelid JOIN pg_namespace s ON s.oid = t.relnamespace
                    WHERE t.relkind = 'r' AND c.relkind = 'p' AND k.convalidated LIMIT 1) leaf ON true
                WHERE contype = 'f' AND (conrelid IN %1$s OR confrelid IN %1$s)
                    AND NOT EXISTS (SELECT FROM pg_constraint parent WHERE parent.oid = k.conparentid AND parent.confrelid <> k.confrelid)
                ORDER BY (SELECT count(*) FROM pg_partition_ancestors(conrelid)) DESC, k.oid
                """.formatted(sql.formatOids(tables)),
                row -> new Constraint(
                        Session.readColumnName(row, 1),
                        row.getString(4),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(7),
                        row.getString(8),
                        row.getString(9),
                        row.getString(10) == null ? null : Session.readColumnName(row, 10)));
    }

    /** Returns {@code tables} and the tables at the other end of their foreign keys. */
    static List<TableName> findConnectedTables(Session session, PostgresSyntax sql, List<TableName> tables) {
        return session.query("""
                SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid IN %1$s OR c.oid IN
                    (SELECT unnest(ARRAY[conrelid, confrelid]) FROM pg_constraint WHERE contype = 'f' AND (conrelid IN %1$s OR confrelid IN %1$s))
                ORDER BY c.oid
                """.formatted(sql.formatOids(tables)), row -> Session.readTableName(row, 1));
    }

    List<String> buildDropStatements() {
        return constraints.stream()
                .filter(constraint -> !constraint.inherited())
                .map(constraint -> buildAlter(sql, constraint.name(), "DROP"))
                .toList();
    }

    List<String> buildAddStatements() {
        return constraints.stream()
                .filter(constraint -> constraint.partitionKey() == null)
                .map(constraint -> buildAdd(
                        sql,
                        constraint.name(),
                        constraint.definition() + (needsValidation(constraint) ? " NOT VALID" : ""),
                        constraint.comment()))
                .toList();
    }

    private static boolean needsValidation(Constraint constraint) {
        return constraint.validated() && !constraint.partitioned();
    }

    /** Returns the work that remains after the swap, which {@link #complete} performs. */
    List<StateEntry> getPendingEntries() {
        List<StateEntry> entries = new ArrayList<>();
        for (Constraint constraint : constraints) {
            if (constraint.partitionKey() != null) {
                entries.add(new StateEntry.OnlineForeignKey(
                        constraint.name(), constraint.partitionKey(), constraint.comment(), entries.size()));
            } else if (needsValidation(constraint)) {
                entries.add(new StateEntry.OnlineConstraint(constraint.name()));
            }
        }
        return entries;
    }

    /** Whether {@code description} names a key that is added only after the swap. */
    boolean isPostponed(String description) {
        return constraints.stream()
                .anyMatch(constraint -> constraint.partitionKey() != null
                        && constraint.description().equals(description));
    }

    /** Validates the constraints that the swap has added NOT VALID, and adds the keys of partitioned tables. */
    static void complete(PostgresContext context) {
        Session session = context.session();
        PostgresSyntax sql = context.sql();
        for (ColumnName constraint : context.stateStore()
                .readEntries(StateEntry.OnlineConstraint.class)
                .keySet()) {
            validate(context, constraint);
        }
        context.stateStore().readEntries(StateEntry.OnlineForeignKey.class).values().stream()
                .sorted(Comparator.comparingLong(StateEntry.OnlineForeignKey::order))
                .forEach(key -> context.locks()
                        .runWithExclusiveLock(
                                findConnectedTables(
                                        session, sql, List.of(key.subject().table())),
                                () -> {
                                    String definition = session.queryString(
                                            "SELECT pg_get_constraintdef(oid) FROM pg_constraint WHERE conrelid = %s AND conname = %s"
                                                    .formatted(
                                                            sql.formatOid(key.partitionKey()
                                                                    .table()),
                                                            sql.quoteLiteral(key.partitionKey()
                                                                    .name())));
                                    return () -> session.execute(buildAdd(sql, key.subject(), definition, key.comment())
                                            + "; "
                                            + context.stateStore()
                                                    .buildDelete(StateEntry.OnlineForeignKey.class, key.subject()));
                                }));
    }

    private static void validate(PostgresContext context, ColumnName constraint) {
        String name = constraint.name() + " on " + constraint.table().name();
        context.settings().progress().message("Validating " + name + ".");
        try {
            context.locks()
                    .runInTransaction(
                            findConnectedTables(context.session(), context.sql(), List.of(constraint.table())),
                            () -> context.session().execute(buildAlter(context.sql(), constraint, "VALIDATE")));
        } catch (UncheckedSqlException e) {
            if (!e.hasSqlState("23503")) {
                throw e;
            }
            throw new IdGenException(
                    "The swap is done, but rows that were written with triggers disabled violate " + name + ". "
                            + requireNonNull(e.getCause()).getMessage() + "\n",
                    "Correct those rows, and run widen again.",
                    e);
        }
    }

    private static String buildAdd(PostgresSyntax sql, ColumnName constraint, String definition, String comment) {
        return buildAlter(sql, constraint, "ADD") + " " + definition
                + (comment.isEmpty()
                        ? ""
                        : "; COMMENT ON CONSTRAINT %s ON %s IS %s"
                                .formatted(
                                        sql.quote(constraint.name()),
                                        sql.quoteTable(constraint.table()),
                                        sql.quoteLiteral(comment)));
    }

    private static String buildAlter(PostgresSyntax sql, ColumnName constraint, String action) {
        return "ALTER TABLE " + sql.quoteTable(constraint.table()) + " " + action + " CONSTRAINT "
                + sql.quote(constraint.name());
    }
}
