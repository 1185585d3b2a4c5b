package dev.idgen.migrate.internal.database.postgresql.online;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.stream.IntStream;

/** Builds a copy of each index on the shadow of its table or materialized view, and renames the copies in the swap. */
final class ShadowIndexes {
    /**
     * @param definition the constraint's definition if {@code constraint} is set, else the text from USING onwards
     * @param parentOid the oid of the partitioned index to which this one is attached, or 0
     */
    record Index(
            long oid,
            TableName name,
            TableName table,
            boolean unique,
            boolean constraint,
            String definition,
            String options,
            String tablespace,
            long parentOid) {
        /** Depends on the definition, so that an index that is redefined during the run is built again. */
        TableName getShadowName() {
            String identity = String.join(
                    " ", name.name(), table.name(), String.valueOf(unique), definition, options, tablespace);
            return new TableName(name.schema(), Identifiers.computeDigest(identity)).deriveObjectName("new");
        }
    }

    private final Session session;
    private final PostgresSyntax sql;

    ShadowIndexes(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    List<Index> readIndexes(List<TableName> relations) {
        return session.query(
                """
                SELECT indexrelid, nspname, c.relname, (SELECT relname FROM pg_class WHERE oid = indrelid), indisunique, k.oid IS NOT NULL,
                    COALESCE(pg_get_constraintdef(k.oid), pg_get_indexdef(indexrelid)),
                    COALESCE((SELECT string_agg(format('%%I = %%L', option_name, option_value), ', ') FROM pg_options_to_table(reloptions)), ''),
                    COALESCE((SELECT spcname FROM pg_tablespace WHERE oid = reltablespace), ''),
                    (SELECT inhparent FROM pg_inherits WHERE inhrelid = indexrelid)
                FROM pg_index JOIN pg_class c ON c.oid = indexrelid JOIN pg_namespace n ON n.oid = relnamespace
                    LEFT JOIN pg_constraint k ON conindid = indexrelid AND contype IN ('p', 'u', 'x')
                WHERE indisvalid AND indrelid = ANY (%s) ORDER BY indexrelid
                """.formatted(sql.formatOidArray(relations)),
                row -> new Index(
                        row.getLong(1),
                        Session.readTableName(row, 2),
                        new TableName(row.getString(2), row.getString(4)),
                        row.getBoolean(5),
                        row.getBoolean(6),
                        row.getBoolean(6) ? row.getString(7) : extractUsingClause(row.getString(7)),
                        row.getString(8),
                        row.getString(9),
                        row.getLong(10)));
    }

    /** Returns {@code definition} from its first unquoted USING onwards. */
    private static String extractUsingClause(String definition) {
        return definition.replaceFirst("^(?:\"[^\"]*\"|[^\"])*? (?=USING )", "");
    }

    List<Index> findMissing(List<Index> indexes) {
        List<Long> oids = session.queryLongs(indexes.stream()
                .map(index -> "SELECT " + sql.formatOptionalOid(index.getShadowName()) + "::oid::bigint")
                .toList());
        return IntStream.range(0, indexes.size())
                .filter(i -> oids.get(i) == 0)
                .mapToObj(indexes::get)
                .toList();
    }

    /** The statements must run in a transaction. They need not be concurrent, because nobody else uses the shadow. */
    String buildCreate(Index index) {
        String table = sql.quoteTable(index.table().deriveObjectName("new"));
        String name = sql.quote(index.getShadowName().name());
        String create = index.constraint()
                ? "ALTER TABLE ONLY " + table + " ADD CONSTRAINT " + name + " " + addOptions(index)
                : "CREATE " + (index.unique() ? "UNIQUE " : "") + "INDEX " + name + " ON ONLY " + table + " "
                        + index.definition();
        return "SET LOCAL default_tablespace = " + sql.quoteLiteral(index.tablespace()) + "; " + create
                + "; SET LOCAL default_tablespace = ''";
    }

    /** The server omits the storage parameters from the definition of a primary key or a unique constraint. */
    private static String addOptions(Index index) {
        return index.options().isEmpty() || index.definition().startsWith("EXCLUDE")
                ? index.definition()
                : index.definition()
                        .replaceFirst(
                                "( DEFERRABLE( INITIALLY DEFERRED)?)?$",
                                Matcher.quoteReplacement(" WITH (" + index.options() + ")") + "$0");
    }

    /** Attaching an index again has no effect. */
    List<String> buildAttachStatements(List<Index> indexes) {
        Map<Long, String> shadowNames =
                indexes.stream().collect(toMap(Index::oid, index -> sql.quoteTable(index.getShadowName())));
        return indexes.stream()
                .filter(index -> shadowNames.containsKey(index.parentOid()))
                .map(index -> "ALTER INDEX " + shadowNames.get(index.parentOid()) + " ATTACH PARTITION "
                        + shadowNames.get(index.oid()))
                .toList();
    }

    /** Drops the copies of indexes that no longer exist. A unique one would reject rows that the source now accepts. */
    List<String> buildDropObsolete(List<TableName> relations) {
        Set<TableName> expected =
                readIndexes(relations).stream().map(Index::getShadowName).collect(toSet());
        return readIndexes(relations.stream()
                        .map(relation -> relation.deriveObjectName("new"))
                        .toList())
                .stream()
                .filter(index -> index.parentOid() == 0
                        && !expected.contains(index.name())
                        && !index.name().name().startsWith(ChangeLog.LOOKUP_INDEX_PREFIX))
                .map(index -> index.constraint()
                        ? "ALTER TABLE " + sql.quoteTable(index.table()) + " DROP CONSTRAINT "
                                + sql.quote(index.name().name())
                        : "DROP INDEX " + sql.quoteTable(index.name()))
                .toList();
    }

    /** Builds the statements that restore the properties of the indexes, once the copies have their names. */
    List<String> buildProperties(List<TableName> relations) {
        return session.queryStrings("""
                SELECT unnest(ARRAY[
                        'COMMENT ON INDEX ' || indexrelid::regclass || ' IS ' || quote_literal(obj_description(indexrelid, 'pg_class')),
                        CASE WHEN indisclustered THEN format('ALTER TABLE %%s CLUSTER ON %%I', indrelid::regclass, relname) END,
                        CASE WHEN indisreplident THEN format('ALTER TABLE %%s REPLICA IDENTITY USING INDEX %%I', indrelid::regclass, relname) END])
                    FROM pg_index JOIN pg_class ON oid = indexrelid WHERE indrelid = ANY (%1$s)
                UNION ALL SELECT format('ALTER INDEX %%s ALTER COLUMN %%s SET STATISTICS %%s', indexrelid::regclass, attnum, attstattarget)
                    FROM pg_index JOIN pg_attribute ON attrelid = indexrelid WHERE attstattarget >= 0 AND indrelid = ANY (%1$s)
                """.formatted(sql.formatOidArray(relations)));
    }
}
