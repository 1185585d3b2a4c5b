package dev.idgen.migrate.internal.database.postgresql.online;

import dev.idgen.migrate.internal.database.postgresql.PostgresSyntax;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.List;

/** Keeps the copied tables in their publications and subscriptions, and finds the slots that would decode the shadows. */
final class LogicalReplication {
    private final Session session;
    private final PostgresSyntax sql;
    private final List<TableName> tables;

    /** PostgreSQL 15 added column lists, row filters and the publication of a schema. */
    private final boolean hasFilters;

    LogicalReplication(Session session, PostgresSyntax sql, List<TableName> tables) {
        this.session = session;
        this.sql = sql;
        this.tables = tables;
        this.hasFilters = session.hasRows("SELECT 1 WHERE to_regclass('pg_publication_namespace') IS NOT NULL");
    }

    /** Returns the publications that send the changes of any copied table. */
    List<String> findPublications() {
        return session.queryStrings(
                "SELECT DISTINCT pubname FROM pg_publication_tables WHERE (schemaname, tablename) IN"
                        + " (SELECT nspname, relname FROM pg_class c JOIN pg_namespace n ON n.oid = relnamespace WHERE c.oid IN "
                        + sql.formatOids(tables) + ") ORDER BY 1");
    }

    /** Returns the logical slots whose consumers are not limited to the tables that a publication lists. */
    List<String> findSlotsThatDecodeShadows() {
        String bySchema = hasFilters
                ? " OR EXISTS (SELECT FROM pg_publication_namespace JOIN pg_class ON relnamespace = pnnspid WHERE pg_class.oid IN "
                        + sql.formatOids(tables) + ")"
                : "";
        return session.queryStrings(
                "SELECT slot_name FROM pg_replication_slots WHERE database = current_database() AND (plugin <> 'pgoutput'"
                        + " OR NOT EXISTS (SELECT FROM pg_publication) OR EXISTS (SELECT FROM pg_publication WHERE puballtables)"
                        + bySchema + ") ORDER BY 1");
    }

    List<String> findUnmetPreconditions() {
        return session.queryStrings("""
                SELECT format('This user does not own the publication %%I, to which it must add the new table %%s.', pubname, prrelid::regclass)
                    FROM pg_publication p JOIN pg_publication_rel ON prpubid = p.oid WHERE prrelid IN %1$s AND NOT pg_has_role(pubowner, 'USAGE')
                UNION ALL SELECT format('A subscription writes to %%s, and only a superuser can move it to the new table.', srrelid::regclass)
                    FROM pg_subscription_rel WHERE srrelid IN %1$s AND NOT has_table_privilege('pg_subscription_rel', 'UPDATE')
                UNION ALL SELECT format('A subscription has not completed its initial copy of %%s.', srrelid::regclass)
                    FROM pg_subscription_rel WHERE srrelid IN %1$s AND srsubstate <> 'r'
                """.formatted(sql.formatOids(tables)));
    }

    List<String> buildDropStatements() {
        return session.queryStrings(
                "SELECT format('ALTER PUBLICATION %I DROP TABLE ONLY %s', pubname, prrelid::regclass)"
                        + selectMemberships());
    }

    /**
     * A subscription identifies its tables by oid, and silently skips the changes of any other table. ALTER SUBSCRIPTION
     * ... REFRESH cannot run in a transaction and would miss the changes until then, so the catalog is updated directly.
     */
    List<String> buildAddStatements() {
        String filters = hasFilters ? """
                 || COALESCE((SELECT ' (' || string_agg(quote_ident(attname), ', ' ORDER BY attnum) || ')' FROM pg_attribute
                    WHERE attrelid = prrelid AND attnum = ANY (prattrs)), '') || COALESCE(' WHERE (' || pg_get_expr(prqual, prrelid) || ')', '')""" : "";
        return session.queryStrings(
                "SELECT format('ALTER PUBLICATION %I ADD TABLE ONLY %s', pubname, prrelid::regclass)" + filters
                        + selectMemberships()
                        + " UNION ALL SELECT DISTINCT format('UPDATE pg_catalog.pg_subscription_rel SET srrelid = %L::regclass WHERE srrelid = %s', srrelid::regclass, srrelid)"
                        + " FROM pg_subscription_rel WHERE srrelid IN " + sql.formatOids(tables));
    }

    private String selectMemberships() {
        return " FROM pg_publication p JOIN pg_publication_rel ON prpubid = p.oid WHERE prrelid IN "
                + sql.formatOids(tables);
    }
}
