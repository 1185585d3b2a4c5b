package dev.idgen.migrate.internal.database.postgresql;

import dev.idgen.migrate.internal.jdbc.Session;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** Builds the SQL that creates a function or procedure again, from a definition as pg_get_functiondef prints it. */
final class PostgresRoutines {
    static final String SKIP_BODY_VALIDATION = "SET LOCAL check_function_bodies = off";

    private static final Pattern PARAMETER_DEFAULT =
            Pattern.compile(" DEFAULT (?:'[^']*+'|\\[[^\\]]*+]|\\((?:[^()]++|\\([^()]*+\\))*+\\)|[^,()'\\[])*+");

    private final Session session;
    private final PostgresSyntax sql;

    PostgresRoutines(Session session, PostgresSyntax sql) {
        this.session = session;
        this.sql = sql;
    }

    /** Returns the name and the parameters, in the form that DROP, GRANT and COMMENT accept. */
    static String getSignature(String definition) {
        String header = definition.lines().findFirst().orElseThrow();
        return PARAMETER_DEFAULT.matcher(header).replaceAll("").replaceFirst("^CREATE OR REPLACE ", "");
    }

    /** Returns the signature and the result type, neither of which CREATE OR REPLACE can change. */
    static String getHeader(String definition) {
        return definition.substring(0, definition.indexOf("\n LANGUAGE "));
    }

    /** Creates {@code definition} with the owner, the grants and the comment of the routine {@code oid}. */
    List<String> buildCreateStatements(long oid, String definition) {
        List<String> statements = new ArrayList<>(List.of(definition.strip()));
        statements.addAll(session.queryStrings("""
                WITH routine AS (SELECT oid, %s::text AS name, proowner, proacl FROM pg_proc WHERE oid = %s),
                    given AS (SELECT grantee FROM pg_default_acl, aclexplode(defaclacl) WHERE defaclobjtype = 'f'
                        UNION SELECT unnest(ARRAY[0, proowner]) FROM routine WHERE proacl IS NOT NULL)
                SELECT statement FROM routine, LATERAL (
                    SELECT 1 AS position, 'ALTER ' || name || ' OWNER TO ' || proowner::regrole AS statement
                    UNION ALL SELECT 2, 'REVOKE ALL ON ' || name || ' FROM ' || %3$s FROM given
                    UNION ALL SELECT 3, 'GRANT EXECUTE ON ' || name || ' TO ' || %3$s || CASE WHEN is_grantable THEN ' WITH GRANT OPTION' ELSE '' END
                        FROM aclexplode(COALESCE(proacl, acldefault('f', proowner))) WHERE EXISTS (SELECT FROM given)
                    UNION ALL SELECT 4, 'COMMENT ON ' || name || ' IS ' || quote_literal(obj_description(routine.oid, 'pg_proc'))
                ) statements ORDER BY position, statement
                """.formatted(
                        sql.quoteLiteral(getSignature(definition)),
                        oid,
                        "CASE grantee WHEN 0 THEN 'PUBLIC' ELSE grantee::regrole::text END")));
        return statements;
    }
}
