package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.internal.sql.MissingIdSql;
import dev.idgen.internal.sql.SqlIdInstaller;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/** Builds the statements that give a key the default {@code idgen_next_id()}, or remove that default. */
final class PostgresKeyDefaults {
    private final Session session;
    private final PostgresSyntax sql;

    PostgresKeyDefaults(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    /** Returns no statement if the key already behaves as {@code action} says. */
    List<String> buildStatements(Column key, InsertsWithoutId action) {
        boolean filled = session.hasRows("""
                SELECT 1 FROM pg_attrdef JOIN pg_attribute ON attrelid = adrelid AND attnum = adnum
                WHERE adrelid = %s AND attname = %s AND pg_get_expr(adbin, adrelid) LIKE '%%idgen_next_id()'""".formatted(sql.formatOid(key.table()), sql.quoteLiteral(key.name())));
        if (filled == (action == InsertsWithoutId.FILL)) {
            return List.of();
        }
        return List.of(
                filled
                        ? sql.alterColumn(key) + " DROP DEFAULT"
                        : MissingIdSql.buildSetDefault(sql.quoteTable(key.table()), sql.quote(key.name())));
    }

    /**
     * Replaces a sequence that nothing depends on with an identical one. A session remembers currval() by the sequence's
     * oid, so without this a pooled session would take the id of an earlier insert for that of its latest one.
     */
    String buildRecreateSequence(TableName sequence) {
        String name = sql.formatOid(sequence);
        return """
                DO %1$s
                DECLARE
                  statements text[];
                  next_statement text;
                BEGIN
                  SELECT ARRAY[
                      format('DROP SEQUENCE %%s', class.oid::regclass),
                      format('CREATE %%s SEQUENCE %%s AS %%s START %%s INCREMENT %%s MINVALUE %%s MAXVALUE %%s CACHE %%s %%s CYCLE',
                        CASE WHEN relpersistence = 'u' THEN 'UNLOGGED' END, qualified_name, seqtypid::regtype, seqstart, seqincrement,
                        seqmin, seqmax, seqcache, CASE WHEN NOT seqcycle THEN 'NO' END),
                      format('ALTER SEQUENCE %%s OWNER TO %%s', qualified_name, relowner::regrole),
                      format('COMMENT ON SEQUENCE %%s IS %%L', qualified_name, obj_description(class.oid, 'pg_class'))]
                    || ARRAY(SELECT format('ALTER SEQUENCE %%s OWNED BY %%s.%%I', qualified_name, attrelid::regclass, attname)
                      FROM pg_depend JOIN pg_attribute ON attrelid = refobjid AND attnum = refobjsubid
                      WHERE classid = 'pg_class'::regclass AND objid = class.oid AND deptype = 'a')
                    || ARRAY(SELECT format('GRANT %%s ON SEQUENCE %%s TO %%s %%s', privilege_type, qualified_name,
                        CASE WHEN grantee = 0 THEN 'PUBLIC' ELSE grantee::regrole::text END,
                        CASE WHEN is_grantable THEN 'WITH GRANT OPTION' END)
                      FROM aclexplode(relacl))
                    INTO statements
                    FROM pg_class AS class JOIN pg_sequence ON seqrelid = class.oid,
                      format('%%s.%%I', relnamespace::regnamespace, relname) AS qualified_name
                    WHERE class.oid = %2$s AND pg_has_role(relowner, 'USAGE') AND NOT EXISTS (
                      SELECT FROM pg_depend WHERE refclassid = 'pg_class'::regclass AND refobjid = class.oid AND deptype = 'n');
                  IF statements IS NOT NULL THEN
                    ALTER SEQUENCE %3$s NO CYCLE; -- Blocks nextval() until the commit.
                    SELECT statements || format('SELECT setval(%%L, %%s, %%L)', %2$s::regclass::text, last_value, is_called)
                      INTO statements FROM %3$s;
                    FOREACH next_statement IN ARRAY statements LOOP
                      EXECUTE next_statement;
                    END LOOP;
                  END IF;
                END %1$s""".formatted(SqlIdInstaller.chooseQuoteTag(List.of(name)), name, sql.quoteTable(sequence));
    }
}
