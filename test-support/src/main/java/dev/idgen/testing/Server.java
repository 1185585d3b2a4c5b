package dev.idgen.testing;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.testcontainers.DockerClientFactory;
import org.testcontainers.containers.GenericContainer;

/**
 * A database server. Tests use the one at {@code IDGEN_TEST_<NAME>_URL}, or else a container, and are skipped without
 * either.
 *
 * <p>PostgreSQL and MySQL also have an alternate release, 18 and 8.4, at {@code IDGEN_TEST_<NAME>_ALTERNATE_URL}. A test
 * requests it with {@link #newAlternateDatabase}, and {@code IDGEN_TEST_USE_ALTERNATES=true} runs every test on it.
 */
public enum Server {
    H2,
    POSTGRESQL,
    MYSQL,
    MARIADB;

    private static final Map<String, String> CONTAINER_URLS_BY_VARIABLE = new HashMap<>();

    /** Creates an empty database. Closing the result drops it. */
    public TestDatabase newDatabase() {
        return Boolean.parseBoolean(System.getenv("IDGEN_TEST_USE_ALTERNATES"))
                ? newAlternateDatabase()
                : createDatabase(false);
    }

    /** Creates an empty database on PostgreSQL 18 or MySQL 8.4. H2 and MariaDB have only their default release. */
    public TestDatabase newAlternateDatabase() {
        return createDatabase(this == POSTGRESQL || this == MYSQL);
    }

    private TestDatabase createDatabase(boolean alternate) {
        String name = "idgen_" + UUID.randomUUID().toString().replace("-", "");
        if (this == H2) {
            String url = "jdbc:h2:mem:" + name + ";DB_CLOSE_DELAY=-1";
            return new TestDatabase(this, alternate, name, url, () -> TestDatabase.execute(url, "SHUTDOWN"));
        }
        String adminUrl = getAdminUrl(alternate);
        TestDatabase.execute(adminUrl, "CREATE DATABASE " + name);
        String dropSql = "DROP DATABASE " + name + (this == POSTGRESQL ? " WITH (FORCE)" : "");
        String url = adminUrl.replaceFirst("(//[^/]+/)[^?]*", "$1" + name);
        return new TestDatabase(this, alternate, name, url, () -> TestDatabase.execute(adminUrl, dropSql));
    }

    private String getAdminUrl(boolean alternate) {
        String variable = "IDGEN_TEST_" + name() + (alternate ? "_ALTERNATE_URL" : "_URL");
        String configuredUrl = System.getenv(variable);
        if (configuredUrl != null) {
            return configuredUrl;
        }
        if (!DockerClientFactory.instance().isDockerAvailable()) {
            throw Prerequisite.missing("Set " + variable + " (see scripts/test-databases), or start Docker.");
        }
        synchronized (CONTAINER_URLS_BY_VARIABLE) {
            return CONTAINER_URLS_BY_VARIABLE.computeIfAbsent(variable, _ -> startContainer(alternate));
        }
    }

    private String startContainer(boolean alternate) {
        return switch (this) {
            case POSTGRESQL ->
                startImage(
                        alternate ? "postgres:18" : "postgres:15",
                        5432,
                        "POSTGRES_PASSWORD",
                        "jdbc:postgresql://%s/postgres?user=postgres");
            case MYSQL ->
                startImage(
                        alternate ? "mysql:8.4" : "mysql:9.6",
                        3306,
                        "MYSQL_ROOT_PASSWORD",
                        "jdbc:mysql://%s/mysql?user=root");
            case MARIADB ->
                startImage(
                        "mariadb:10.11",
                        3306,
                        "MARIADB_ROOT_PASSWORD",
                        "jdbc:mariadb://%s/mysql?sslMode=disable&user=root");
            case H2 -> throw new IllegalStateException("H2 runs in this JVM");
        };
    }

    // These images listen on TCP only once they are set up, so the default wait for the port is enough.
    private static String startImage(String image, int port, String passwordVariable, String urlTemplate) {
        GenericContainer<?> container = new GenericContainer<>(image);
        container.withEnv(passwordVariable, "idgen").withExposedPorts(port).withStartupTimeout(Duration.ofMinutes(3));
        container.start();
        return urlTemplate.formatted(container.getHost() + ":" + container.getMappedPort(port)) + "&password=idgen";
    }
}
