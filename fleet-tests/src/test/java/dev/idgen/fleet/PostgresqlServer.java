package dev.idgen.fleet;

import dev.idgen.testing.Prerequisite;
import dev.idgen.testing.Programs;
import java.io.File;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** A private PostgreSQL server from Debian's packages. Unlike the shared test server, it may be killed. */
final class PostgresqlServer extends DatabaseServer {
    /** PostgreSQL refuses to run as root. */
    private static final boolean RUNNING_AS_ROOT =
            System.getProperty("user.name").equals("root");

    /** Creates the data directory with {@code program}. */
    private PostgresqlServer(String program, String... arguments) {
        if (RUNNING_AS_ROOT) {
            Programs.run("chown", "postgres", directory.toString());
        }
        List<String> command = buildProgramCommand(program, arguments);
        command.addAll(List.of("-D", directory + "/data", "-U", "idgen", "--no-sync"));
        Programs.run(command, "");
    }

    static PostgresqlServer createAndStart() {
        PostgresqlServer server = new PostgresqlServer("initdb", "-A", "trust");
        server.start();
        return server;
    }

    private static List<String> buildProgramCommand(String name, String... arguments) {
        File[] versions = new File("/usr/lib/postgresql").listFiles();
        if (versions == null) {
            throw Prerequisite.missing("PostgreSQL is missing. Run scripts/test-databases install.");
        }
        List<String> command = new ArrayList<>();
        if (RUNNING_AS_ROOT) {
            command.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--init-groups"));
        }
        command.add(Collections.max(List.of(versions)) + "/bin/" + name);
        command.addAll(List.of(arguments));
        return command;
    }

    @Override
    protected List<String> buildCommand() {
        return buildProgramCommand("postgres", "-D", directory + "/data", "-h", "127.0.0.1", "-p", "" + port, "-k", "");
    }

    static String buildUrl(int port) {
        return buildDatabaseUrl(port, "postgres");
    }

    private static String buildDatabaseUrl(int port, String database) {
        return "jdbc:postgresql://127.0.0.1:" + port + "/" + database + "?user=idgen";
    }

    @Override
    String buildUrl(int port, String database) {
        return buildDatabaseUrl(port, database);
    }

    @Override
    String getAdminDatabase() {
        return "postgres";
    }

    /** Runs a client program, such as pg_restore, in the server's directory, and returns its output. */
    String runClient(String program, String database, String input, String... arguments) {
        List<String> command = new ArrayList<>(List.of("env", "-C", directory.toString()));
        command.addAll(buildProgramCommand(program, "-h", "127.0.0.1", "-p", "" + port, "-U", "idgen", "-d", database));
        command.addAll(List.of(arguments));
        return Programs.run(command, input);
    }

    @Override
    Runnable dumpDatabase(String database) {
        String dump = runClient("pg_dump", database, "", "--clean");
        return () -> runClient("psql", database, dump, "-X", "-v", "ON_ERROR_STOP=1");
    }

    @Override
    PostgresqlServer startStandby() {
        PostgresqlServer standby =
                new PostgresqlServer("pg_basebackup", "-h", "127.0.0.1", "-p", "" + port, "-R", "-c", "fast");
        standby.start();
        return standby;
    }

    @Override
    void stopReplication() throws SQLException {
        execute("ALTER SYSTEM SET primary_conninfo = ''");
        execute("SELECT pg_reload_conf()");
    }

    @Override
    void promote() throws SQLException {
        execute("SELECT pg_promote()");
    }
}
