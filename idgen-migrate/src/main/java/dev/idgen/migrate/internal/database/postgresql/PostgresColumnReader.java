package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.SequenceLimit;
import dev.idgen.migrate.internal.schema.TableName;
import dev.idgen.migrate.internal.schema.ValueExpression;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads PostgreSQL's columns, with the sequences and expressions that supply their values. */
final class PostgresColumnReader {
    private static final Map<String, Long> INTEGER_LIMITS =
            Map.of("smallint", (long) Short.MAX_VALUE, "integer", (long) Integer.MAX_VALUE, "bigint", Long.MAX_VALUE);
    private static final Pattern DECIMAL = Pattern.compile("numeric\\((\\d+),(-?\\d+)\\)");
    private static final Pattern LIMITED_TEXT = Pattern.compile("(character(?: varying)?)\\((\\d+)\\)");

    /** One call of nextval with any casts, such as {@code nextval(('s'::text)::regclass)}. */
    private static final Pattern NEXTVAL = Pattern.compile("\\(*nextval\\(+'(?:[^']|'')*'(?:::[\\w ]+|\\))+");

    /** The text of a SQL literal with a regular expression that captures the sequence of a call in a function body. */
    private static final String NEXTVAL_IN_SOURCE = "nextval *[(] *''((?:(?:\\w+|\"\\w+\")[.])?(?:\\w+|\"\\w+\"))''";

    /** A sequence. {@code limit} is {@link Long#MAX_VALUE} if it counts down. */
    private record Sequence(TableName name, long limit, String type, boolean cycles) {}

    private final Session session;
    private final Catalog catalog;
    private final Map<Long, TableName> relations;
    private final Map<List<Long>, Sequence> sequences = new HashMap<>();
    private final Map<List<Long>, String> defaults = new HashMap<>();

    PostgresColumnReader(Session session, Catalog catalog, Map<Long, TableName> relations) {
        this.session = session;
        this.catalog = catalog;
        this.relations = relations;
    }

    /** Adds the columns to the catalog. Returns the names of the columns of all types, by table oid and number. */
    Map<List<Long>, ColumnName> read() {
        readDefaultsAndSequences();
        Map<List<Long>, ColumnName> attributes = new HashMap<>();
        session.forEachRow("""
                SELECT a.attrelid, a.attnum, a.attname, format_type(a.atttypid, a.atttypmod) AS type, a.attidentity,
                    t.typcategory, a.attgenerated <> '' AS computed, t.typdefault,
                    CASE WHEN t.typtype = 'd' THEN format_type(t.typbasetype, t.typtypmod)
                        ELSE format_type(t.oid, a.atttypmod) END AS base_type,
                    CASE WHEN a.attcollation <> t.typcollation THEN ' COLLATE ' || a.attcollation::regcollation
                        ELSE '' END AS collate_clause
                FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid WHERE a.attnum > 0 AND a.attrelid >= 16384
                ORDER BY a.attrelid, a.attnum
                """, row -> {
            TableName table = relations.get(row.getLong(1));
            if (table != null) {
                ColumnName name = table.column(row.getString(3));
                attributes.put(readAttributeKey(row), name);
                Column.Kind kind = classifyType(row.getString("typcategory"), row.getString("base_type"));
                if (kind != null && !Identifiers.isIdgenObject(name.name())) {
                    addColumn(name, kind, row);
                }
            }
        });
        return attributes;
    }

    private void readDefaultsAndSequences() {
        Map<Long, Sequence> sequencesByOid = new HashMap<>();
        session.forEachRow(
                "SELECT seqrelid, seqincrement, seqmax, seqtypid::regtype, seqcycle FROM pg_sequence", row -> {
                    TableName name = relations.get(row.getLong(1));
                    if (name != null) {
                        long limit = row.getLong(2) > 0 ? row.getLong(3) : Long.MAX_VALUE;
                        sequencesByOid.put(
                                row.getLong(1), new Sequence(name, limit, row.getString(4), row.getBoolean(5)));
                    }
                });
        // A trigger or the function of a default may call a sequence that the column does not own.
        session.forEachRow(
                """
                SELECT attrelid, attnum, to_regclass(call[2])::oid FROM pg_trigger JOIN pg_proc p ON p.oid = tgfoid,
                    regexp_matches(prosrc, '\\mnew\\."?(\\w+)"? *:?=(?:(?!then)[^;])*%1$s', 'gi') AS call, pg_attribute
                WHERE tgtype & 7 = 7 AND prosrc ~* 'nextval' AND attrelid = tgrelid AND lower(attname) = lower(call[1])
                UNION ALL
                SELECT adrelid, adnum, to_regclass((regexp_match(prosrc, '%1$s', 'i'))[1])::oid
                FROM pg_attrdef d JOIN pg_depend ON classid = 'pg_attrdef'::regclass AND objid = d.oid
                    JOIN pg_proc p ON refclassid = 'pg_proc'::regclass AND p.oid = refobjid
                """.formatted(NEXTVAL_IN_SOURCE), row -> linkSequence(row, sequencesByOid.get(row.getLong(3))));
        session.forEachRow("""
                SELECT refobjid, refobjsubid, objid FROM pg_depend WHERE classid = 'pg_class'::regclass
                    AND refclassid = 'pg_class'::regclass AND deptype IN ('i', 'a') AND refobjsubid > 0
                """, row -> linkSequence(row, sequencesByOid.get(row.getLong(3))));
        // A default that names its sequence as text has no row in pg_depend, so the name is resolved instead.
        session.forEachRow("""
                SELECT adrelid, adnum, expression, COALESCE(
                    (SELECT refobjid FROM pg_depend WHERE classid = 'pg_attrdef'::regclass AND objid = d.oid
                        AND refclassid = 'pg_class'::regclass AND refobjsubid = 0 LIMIT 1),
                    to_regclass(replace(substring(expression FROM 'nextval[(]+''((?:[^'']|'''')*)''::'), '''''', ''''))::oid)
                FROM pg_attrdef d, pg_get_expr(adbin, adrelid) AS expression WHERE expression IS NOT NULL
                """, row -> {
            defaults.put(readAttributeKey(row), row.getString(3));
            linkSequence(row, sequencesByOid.get(row.getLong(4)));
        });
    }

    private void linkSequence(ResultSet row, @Nullable Sequence sequence) throws SQLException {
        if (sequence != null) {
            sequences.put(readAttributeKey(row), sequence);
        }
    }

    private static List<Long> readAttributeKey(ResultSet row) throws SQLException {
        return List.of(row.getLong(1), row.getLong(2));
    }

    private static Column.@Nullable Kind classifyType(String category, String baseType) {
        return switch (category) {
            case "N" -> INTEGER_LIMITS.containsKey(baseType) ? Column.Kind.INTEGER : Column.Kind.OTHER_NUMBER;
            case "A" -> INTEGER_LIMITS.containsKey(baseType.replace("[]", "")) ? Column.Kind.INTEGER_ARRAY : null;
            case "S" -> Column.Kind.TEXT;
            case "E" -> Column.Kind.ENUM;
            default -> null;
        };
    }

    private void addColumn(ColumnName name, Column.Kind kind, ResultSet row) throws SQLException {
        String type = row.getString("type");
        String baseType = row.getString("base_type");
        Sequence sequence = sequences.get(readAttributeKey(row));
        String ownDefault = defaults.get(readAttributeKey(row));
        Column.Generation generation = switch (row.getString("attidentity")) {
            case "a" -> Column.Generation.IDENTITY_ALWAYS;
            case "d" -> Column.Generation.IDENTITY_BY_DEFAULT;
            default ->
                sequence != null
                                && ownDefault != null
                                && NEXTVAL.matcher(ownDefault).matches()
                        ? Column.Generation.SEQUENCE
                        : Column.Generation.NONE;
        };
        Column column = new Column(
                name,
                type,
                computeMaxValue(kind, baseType),
                kind,
                type.equals(baseType) ? computeWideType(kind, type, row.getString("collate_clause")) : "",
                generation,
                sequence == null ? null : sequence.name());
        catalog.addColumn(column);
        String expression = ownDefault != null ? ownDefault : Objects.toString(row.getString("typdefault"), "");
        if (!column.isGenerated() && (row.getBoolean("computed") || expression.matches("(?s).*[\\w\"]\\(.*"))) {
            catalog.addValueExpression(name, new ValueExpression(expression, row.getBoolean("computed")));
        }
        // In a computed id, a cycling sequence fills a fixed number of digits or bits, so its limit must stay.
        if (sequence != null && sequence.limit() < Long.MAX_VALUE && (column.isGenerated() || !sequence.cycles())) {
            boolean isLimitOfType = Objects.equals(INTEGER_LIMITS.get(sequence.type()), sequence.limit());
            catalog.addSequenceLimit(
                    name,
                    new SequenceLimit(sequence.limit(), isLimitOfType && column.isNarrow() && column.isGenerated()));
        }
    }

    private static long computeMaxValue(Column.Kind kind, String baseType) {
        Matcher decimal = DECIMAL.matcher(baseType);
        if (decimal.matches()) {
            return Column.maxValueForDigits(Integer.parseInt(decimal.group(1)) - Integer.parseInt(decimal.group(2)));
        }
        if (kind == Column.Kind.TEXT) {
            Matcher text = LIMITED_TEXT.matcher(baseType);
            return text.matches() ? Column.maxValueForDigits(Integer.parseInt(text.group(2))) : Long.MAX_VALUE;
        }
        return switch (baseType) {
            case "numeric" -> Long.MAX_VALUE;
            case "real" -> Column.maxValueForBits(24);
            case "double precision" -> Column.maxValueForBits(53);
            default -> INTEGER_LIMITS.getOrDefault(baseType.replace("[]", ""), (long) Integer.MAX_VALUE);
        };
    }

    /** A change of type resets the collation unless the statement repeats it. */
    private static String computeWideType(Column.Kind kind, String type, String collateClause) {
        return switch (kind) {
            case INTEGER -> Column.BIGINT;
            case INTEGER_ARRAY -> Column.BIGINT + "[]";
            case TEXT -> LIMITED_TEXT.matcher(type).replaceFirst("$1(" + Column.ID_DIGITS + ")") + collateClause;
            case OTHER_NUMBER, ENUM -> "";
        };
    }
}
