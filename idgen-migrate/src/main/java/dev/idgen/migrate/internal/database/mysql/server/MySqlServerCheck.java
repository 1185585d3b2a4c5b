package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.IdGenException;
import dev.idgen.migrate.internal.jdbc.Session;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Refuses a server on which the migration's statements and locks would not work as documented for MySQL. */
public final class MySqlServerCheck {
    private static final int[] MIN_MYSQL_VERSION = {8, 0, 19};
    private static final int[] MIN_ONLINE_VERSION = {8, 0, 22};
    private static final int[] MIN_MARIADB_VERSION = {10, 6, 0};
    private static final Pattern OTHER_PRODUCT = Pattern.compile("(?i)TiDB|Vitess|OceanBase|SingleStore|MemSQL");

    private MySqlServerCheck() {}

    /** Checks the value of VERSION(). */
    public static void requireSupportedVersion(String version) {
        Matcher product = OTHER_PRODUCT.matcher(version);
        if (product.find()) {
            throw new IdGenException(
                    "The server is " + product.group() + " (" + version
                            + "), whose table locks, triggers and auto-increment differ from MySQL's.",
                    "Change the columns with that server's own tools.");
        }
        if (Arrays.compare(parseVersion(version), version.contains("MariaDB") ? MIN_MARIADB_VERSION : MIN_MYSQL_VERSION)
                < 0) {
            throw new IdGenException(
                    "The server version is " + version + ".",
                    "idgen-migrate needs MySQL 8.0.19 or MariaDB 10.6, or later.");
        }
    }

    /** An online run reads SHOW REPLICA STATUS, which MySQL 8.0.22 added. */
    public static boolean supportsOnlineRuns(String version) {
        return Arrays.compare(parseVersion(version), MIN_ONLINE_VERSION) >= 0;
    }

    private static int[] parseVersion(String version) {
        return Arrays.stream(version.split("\\D+", -1))
                .limit(3)
                .mapToInt(Integer::parseInt)
                .toArray();
    }

    /** Table locks and named locks hold on one node only, so they would not exclude the other nodes' writes. */
    public static void requireNoCluster(Session session) {
        Map<String, String> variables = new HashMap<>();
        session.forEachRow(
                "SHOW GLOBAL VARIABLES WHERE variable_name IN ('wsrep_on', 'wsrep_provider', 'group_replication_group_name')",
                row -> variables.put(row.getString(1), row.getString(2)));
        // Percona XtraDB Cluster has wsrep_on as a session variable only.
        boolean galera = !variables.getOrDefault("wsrep_provider", "").matches("(?i)none|")
                && !variables.getOrDefault("wsrep_on", "ON").equals("OFF");
        if (galera
                || !variables.getOrDefault("group_replication_group_name", "").isEmpty()) {
            throw new IdGenException(
                    "The server is a node of a " + (galera ? "Galera" : "Group Replication")
                            + " cluster, where table locks do not cover the other nodes. Nothing was changed.",
                    "Migrate on a standalone server or an asynchronous source, and add the other nodes afterwards. check works on any node.");
        }
    }
}
