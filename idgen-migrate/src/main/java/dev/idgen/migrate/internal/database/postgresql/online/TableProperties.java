package dev.idgen.migrate.internal.database.postgresql.online;

import dev.idgen.migrate.internal.database.postgresql.PostgresGrants;
import dev.idgen.migrate.internal.database.postgresql.PostgresSequences;
import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.SequenceOptions;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads what a shadow lacks from its source table, and builds the statements that add it. They run in the swap, after
 * the shadow has taken the source's name, so a grant or a comment that changes during the run is carried over.
 */
final class TableProperties {
    private final Session session;
    private final PostgresSyntax sql;
    private final PostgresGrants grants;

    TableProperties(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
        this.grants = new PostgresGrants(session);
    }

    List<String> buildStatements(SourceTable table, TableName oldName) {
        String oid = sql.formatOid(table.name());
        List<String> statements = new ArrayList<>(session.queryStrings("""
                SELECT unnest(ARRAY[
                        format('ALTER TABLE %%s OWNER TO %%s', oid::regclass, relowner::regrole),
                        'ALTER TABLE ' || oid::regclass || ' REPLICA IDENTITY ' || CASE relreplident WHEN 'd' THEN 'DEFAULT' WHEN 'n' THEN 'NOTHING' END,
                        CASE WHEN relrowsecurity THEN 'ALTER TABLE ' || oid::regclass || ' ENABLE ROW LEVEL SECURITY' END,
                        CASE WHEN relforcerowsecurity THEN 'ALTER TABLE ' || oid::regclass || ' FORCE ROW LEVEL SECURITY' END,
                        'COMMENT ON TABLE ' || oid::regclass || ' IS ' || quote_literal(obj_description(oid, 'pg_class'))])
                    FROM pg_class WHERE oid = %1$s
                UNION ALL SELECT format('ALTER TABLE ONLY %%s ALTER COLUMN %%I SET DEFAULT %%s', adrelid::regclass, attname, pg_get_expr(adbin, adrelid))
                    FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum WHERE attgenerated = '' AND adrelid = %1$s
                UNION ALL SELECT format('COMMENT ON COLUMN %%s.%%I IS ', attrelid::regclass, attname) || quote_literal(col_description(attrelid, attnum))
                    FROM pg_attribute WHERE attnum > 0 AND attrelid = %1$s
                UNION ALL SELECT format('ALTER TABLE %%s ADD CONSTRAINT %%I %%s', conrelid::regclass, conname, pg_get_constraintdef(oid))
                    FROM pg_constraint WHERE contype IN ('c', 'n') AND NOT convalidated AND conislocal AND conrelid = %1$s
                UNION ALL SELECT format('ALTER SEQUENCE %%s OWNED BY %%s.%%I', objid::regclass, attrelid::regclass, attname)
                    FROM pg_depend JOIN pg_sequence ON seqrelid = objid JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
                    WHERE classid = 'pg_class'::regclass AND refclassid = classid AND deptype = 'a' AND refobjid = %1$s
                """.formatted(oid)));
        statements.addAll(grants.buildRelationGrants(oid));
        statements.addAll(grants.buildColumnGrants(oid, "NOT attisdropped"));
        statements.addAll(buildMoveIdentities(table, oldName));
        return statements;
    }

    /** The sequence of an identity cannot change its table, so a new one continues from its last value. */
    private List<String> buildMoveIdentities(SourceTable table, TableName oldName) {
        record Identity(
                TableName sequence,
                String column,
                String generation,
                @Nullable String comment) {}
        List<Identity> identities = session.query(
                """
                SELECT nspname, relname, attname, CASE attidentity WHEN 'a' THEN 'ALWAYS' ELSE 'BY DEFAULT' END, obj_description(objid, 'pg_class')
                FROM pg_depend JOIN pg_class c ON c.oid = objid JOIN pg_namespace n ON n.oid = relnamespace
                    JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
                WHERE classid = 'pg_class'::regclass AND refclassid = classid AND relkind = 'S' AND deptype = 'i' AND refobjid =
                """ + sql.formatOid(table.name()),
                row -> new Identity(
                        Session.readTableName(row, 1), row.getString(3), row.getString(4), row.getString(5)));
        List<String> statements = new ArrayList<>();
        for (Identity identity : identities) {
            TableName sequence = identity.sequence();
            TableName oldSequence = sequence.deriveObjectName("old");
            String column = sql.quote(identity.column());
            boolean widened = table.columns().stream()
                    .anyMatch(
                            candidate -> candidate.widened() && candidate.name().equals(identity.column()));
            statements.add(sql.buildRename(sequence, oldSequence));
            statements.add("ALTER TABLE %s ALTER COLUMN %s ADD GENERATED %s AS IDENTITY (SEQUENCE NAME %s %s)"
                    .formatted(
                            sql.quoteTable(table.name()),
                            column,
                            identity.generation(),
                            sql.quoteQualified(sequence),
                            readOptions(sequence, widened).toSql()));
            statements.add("SELECT setval(" + sql.formatOid(sequence) + ", last_value, is_called) FROM "
                    + sql.quoteTable(oldSequence));
            statements.add("ALTER TABLE " + sql.quoteTable(oldName) + " ALTER COLUMN " + column + " DROP IDENTITY");
            statements.addAll(grants.buildRelationGrants(sql.formatOid(sequence)));
            if (identity.comment() != null) {
                statements.add("COMMENT ON SEQUENCE " + sql.quoteTable(sequence) + " IS "
                        + sql.quoteLiteral(identity.comment()));
            }
        }
        return statements;
    }

    private SequenceOptions readOptions(TableName sequence, boolean widened) {
        return widened
                ? new PostgresSequences(session, sql).readWideOptions(sequence)
                : session.query(
                                "SELECT seqstart, seqincrement, seqmin, seqmax, seqcache, seqcycle FROM pg_sequence WHERE seqrelid = "
                                        + sql.formatOid(sequence),
                                SequenceOptions::readRow)
                        .getFirst();
    }

    /** Builds the statements that must follow the creation of all constraints and triggers. */
    List<String> buildFinalStatements(List<TableName> tables) {
        return session.queryStrings("""
                SELECT format('COMMENT ON CONSTRAINT %%I ON %%s IS ', conname, conrelid::regclass) || quote_literal(obj_description(oid, 'pg_constraint'))
                    FROM pg_constraint WHERE contype <> 'f' AND conrelid IN %1$s
                UNION ALL SELECT unnest(ARRAY[
                        format('ALTER TABLE ONLY %%s %%s TRIGGER %%I', tgrelid::regclass,
                            CASE tgenabled WHEN 'D' THEN 'DISABLE' WHEN 'A' THEN 'ENABLE ALWAYS' WHEN 'R' THEN 'ENABLE REPLICA' ELSE 'ENABLE' END, tgname),
                        format('COMMENT ON TRIGGER %%I ON %%s IS ', tgname, tgrelid::regclass) || quote_literal(obj_description(oid, 'pg_trigger'))])
                    FROM pg_trigger t WHERE tgrelid IN %1$s AND EXISTS (SELECT FROM pg_trigger parent WHERE parent.oid = t.tgparentid AND NOT parent.tgisinternal)
                """.formatted(sql.formatOids(tables)));
    }
}
