package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.jdbc.Session;
import java.util.List;

/** Builds the SQL that restores an object's grants after it is recreated. Each {@code oid} is a SQL expression. */
public final class PostgresGrants {
    private static final String GRANTEE = "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END";
    private static final String TO_GRANTEE =
            " TO ' || " + GRANTEE + " || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END";

    private final Session session;

    public PostgresGrants(Session session) {
        this.session = session;
    }

    /** First revokes what ALTER DEFAULT PRIVILEGES grants on every new object. */
    public List<String> buildRelationGrants(String oid) {
        return session.queryStrings("""
                WITH object AS (SELECT oid::regclass AS name, relowner, relacl, CASE relkind WHEN 'S' THEN 'S' ELSE 'r' END AS kind
                        FROM pg_class WHERE oid = %1$s),
                    given AS (SELECT grantee FROM object, pg_default_acl, aclexplode(defaclacl) WHERE defaclobjtype::text = kind
                        UNION SELECT relowner FROM object WHERE relacl IS NOT NULL)
                SELECT statement FROM (
                    SELECT 1 AS position, 'REVOKE ALL ON ' || name || ' FROM ' || %2$s AS statement FROM object, given
                    UNION ALL
                    SELECT 2, 'GRANT ' || string_agg(privilege_type, ', ') || ' ON ' || name || '%3$s
                    FROM object, aclexplode(COALESCE(relacl, acldefault(replace(kind, 'S', 's')::"char", relowner)))
                    WHERE EXISTS (SELECT FROM given) GROUP BY name, grantee, is_grantable
                ) statements ORDER BY position, statement
                """.formatted(oid, GRANTEE, TO_GRANTEE));
    }

    public List<String> buildColumnGrants(String oid, String condition) {
        return session.queryStrings("""
                SELECT 'GRANT ' || privilege_type || ' (' || quote_ident(attname) || ') ON ' || attrelid::regclass || '%s
                FROM pg_attribute, aclexplode(attacl) WHERE attrelid = %s AND %s
                """.formatted(TO_GRANTEE, oid, condition));
    }
}
