package dev.idgen.fleet;

import dev.idgen.testing.Prerequisite;
import dev.idgen.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** A private MySQL or MariaDB server, from the programs that {@code scripts/test-databases} installs. */
final class MysqlServer extends DatabaseServer {
    private static final String MYSQL_BIN_DIRECTORY =
            Objects.requireNonNullElse(System.getenv("XDG_CACHE_HOME"), System.getProperty("user.home") + "/.cache")
                    + "/idgen/mysql-9.6.0/bin/";

    private final boolean isMariadb;

    private MysqlServer(boolean isMariadb) {
        this.isMariadb = isMariadb;
        Programs.run(
                isMariadb
                        ? buildServerCommand(
                                "/usr/bin/mariadb-install-db",
                                "--auth-root-authentication-method=normal",
                                "--skip-test-db")
                        : buildServerCommand(MYSQL_BIN_DIRECTORY + "mysqld", "--initialize-insecure"),
                "");
        start();
    }

    static MysqlServer startMariadb() {
        return new MysqlServer(true);
    }

    static MysqlServer startMysql() {
        return new MysqlServer(false);
    }

    private List<String> buildServerCommand(String program, String... arguments) {
        if (!Files.isExecutable(Path.of(program))) {
            throw Prerequisite.missing(program + " is missing. Run scripts/test-databases install.");
        }
        Stream<String> common = Stream.of(
                program,
                "--no-defaults",
                "--user=" + System.getProperty("user.name"),
                "--datadir=" + directory + "/data",
                "--tmpdir=" + directory);
        return Stream.concat(common, Stream.of(arguments)).toList();
    }

    @Override
    protected List<String> buildCommand() {
        return buildServerCommand(
                isMariadb ? "/usr/sbin/mariadbd" : MYSQL_BIN_DIRECTORY + "mysqld",
                "--port=" + port,
                "--bind-address=127.0.0.1",
                "--socket=" + directory + "/socket",
                "--server-id=" + port,
                "--log-bin=binlog",
                "--loose-mysqlx=OFF");
    }

    @Override
    String buildUrl(int port, String database) {
        String address = "://127.0.0.1:" + port + "/" + database + "?user=root";
        return isMariadb ? "jdbc:mariadb" + address + "&sslMode=disable" : "jdbc:mysql" + address;
    }

    @Override
    String getAdminDatabase() {
        return "mysql";
    }

    @Override
    Runnable dumpDatabase(String database) {
        String dump = isMariadb
                ? runClient("mariadb-dump", "", database)
                : runClient(MYSQL_BIN_DIRECTORY + "mysqldump", "", "--set-gtid-purged=OFF", database);
        return () -> runClient(isMariadb ? "mariadb" : MYSQL_BIN_DIRECTORY + "mysql", dump, database);
    }

    private String runClient(String program, String input, String... arguments) {
        Stream<String> common = Stream.of(program, "--no-defaults", "--socket=" + directory + "/socket", "--user=root");
        return Programs.run(Stream.concat(common, Stream.of(arguments)).toList(), input);
    }

    @Override
    MysqlServer startStandby() throws SQLException {
        MysqlServer standby = new MysqlServer(isMariadb);
        String template = isMariadb
                ? "CHANGE MASTER TO MASTER_HOST = '127.0.0.1', MASTER_PORT = %d, MASTER_USER = 'root'"
                : "CHANGE REPLICATION SOURCE TO SOURCE_HOST = '127.0.0.1', SOURCE_PORT = %d, SOURCE_USER = 'root'";
        standby.execute(template.formatted(port));
        standby.execute("START REPLICA");
        return standby;
    }

    @Override
    void stopReplication() throws SQLException {
        execute("STOP REPLICA");
    }

    @Override
    void promote() throws SQLException {
        execute("RESET REPLICA ALL");
    }
}
