package dev.idgen.fleet;

import com.zaxxer.hikari.HikariDataSource;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.fleet.Trials.GeneratorFactory;
import dev.idgen.testing.Conditions;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import javax.sql.DataSource;

/** The operations that make a database lose writes, each with generators that start before it and after it. */
final class LostWriteScenarios implements AutoCloseable {
    /** The shortest lease without a grace period. It behaves like the default of 5 minutes, and renews more often. */
    private static final Duration LEASE = Duration.ofSeconds(61);
    /** Long enough for every holder to renew. */
    private static final Duration OBSERVATION_TIME = LEASE.dividedBy(10).plusSeconds(2);
    /** Two groups of this size, chosen independently among 32 workers, overlap with a probability of 75%. */
    private static final int GROUP_SIZE = 6;

    private final Release release;
    private final Trials trials;
    private final String database = "trials_" + UUID.randomUUID().toString().replace("-", "");
    private final List<AutoCloseable> resources = new ArrayList<>();
    private DatabaseServer server;
    private String url;
    private DataSource pool;
    /** Takes a dump, and returns the action that restores it. */
    private Callable<Runnable> dumpAction;

    LostWriteScenarios(Release release, Trials trials) {
        this.release = release;
        this.trials = trials;
    }

    LostWriteScenarios useServer(DatabaseServer sharedServer) throws SQLException {
        return useServer(sharedServer, sharedServer.port());
    }

    private LostWriteScenarios useServer(DatabaseServer newServer, int port) throws SQLException {
        server = newServer;
        server.execute("CREATE DATABASE " + database);
        dumpAction = () -> server.dumpDatabase(database);
        return useUrl(server.buildUrl(port, database));
    }

    LostWriteScenarios useH2File(Path directory) {
        String script = " '" + directory.resolve("dump.sql") + "'";
        dumpAction = () -> {
            execute("SCRIPT DROP TO" + script);
            return () -> execute("RUNSCRIPT FROM" + script);
        };
        return useUrl("jdbc:h2:file:" + directory.resolve(database));
    }

    private LostWriteScenarios useUrl(String newUrl) {
        url = newUrl;
        pool = createPool(url);
        execute("CREATE TABLE orders (id BIGINT PRIMARY KEY)");
        return this;
    }

    /** The restore's sections run separately, as if loading the other tables took a renewal interval. */
    void restoreWithPgRestore() throws Exception {
        PostgresqlServer postgresql = (PostgresqlServer) server;
        startAndCloseOneGenerator(useDatacenter(pool));
        postgresql.runClient("pg_dump", database, "", "-Fc", "-f", database);
        trials.startGenerators(GROUP_SIZE, useDatacenter(pool));
        runRestore(() -> postgresql.runClient(
                "pg_restore", database, "", "--clean", "--section=pre-data", "--section=data", database));
        FutureTask<?> lastSection = new FutureTask<>(() -> {
            Thread.sleep(LEASE.dividedBy(10));
            runRestore(() -> postgresql.runClient("pg_restore", database, "", "--section=post-data", database));
            return null;
        });
        Thread.ofPlatform().start(lastSection);
        trials.startGenerators(GROUP_SIZE, useDatacenter(pool));
        lastSection.get();
        Thread.sleep(OBSERVATION_TIME);
    }

    void restoreOlderDump() throws Exception {
        restoreOlderDumpUnder(useDatacenter(pool));
        startSecondGroup(useDatacenter(pool));
    }

    /** For a database whose incarnation does not reveal the restore to a starting generator. */
    void restoreOlderDumpAndAwaitFirstRenewal() throws Exception {
        restoreOlderDumpUnder(useDatacenter(pool));
        awaitDetectionByAHolder();
        startSecondGroup(useDatacenter(pool));
    }

    void restoreOlderSegmentCounter() throws Exception {
        GeneratorFactory segments = namespace -> release.startSegmentGenerator(pool, Map.of("namespace", namespace));
        restoreOlderDumpUnder(segments);
        startSecondGroup(segments);
    }

    private void restoreOlderDumpUnder(GeneratorFactory factory) throws Exception {
        startAndCloseOneGenerator(factory);
        Runnable restore = dumpAction.call();
        trials.startGenerators(GROUP_SIZE, factory);
        Thread.sleep(1000); // MySQL and MariaDB store a table's creation time in seconds.
        runRestore(restore);
    }

    void restorePredecessorsRecord() throws Exception {
        GeneratorFactory fixedWorker =
                namespace -> release.startSnowflakeGenerator(pool, Map.of("namespace", namespace, "workerId", 7));
        trials.startGenerators(1, fixedWorker);
        Runnable restore = dumpAction.call();
        trials.closeGenerators(1);
        trials.startGenerators(1, fixedWorker);
        runRestore(restore);
        Thread.sleep(5000); // Two renewals of a fixed worker.
    }

    void truncateTable() throws Exception {
        trials.startGenerators(GROUP_SIZE, useDatacenter(pool));
        execute("TRUNCATE TABLE idgen_lease");
        if (!(server instanceof PostgresqlServer)) {
            awaitDetectionByAHolder();
        }
        startSecondGroup(useDatacenter(pool));
    }

    void dropTableAndStartWithClockBehind() throws Exception {
        trials.startGenerators(GROUP_SIZE, useDatacenter(pool));
        Thread.sleep(4000);
        trials.closeGenerators(GROUP_SIZE);
        execute("DROP TABLE idgen_lease");
        startSecondGroup(useDatacenter(pool, Clock.offset(Clock.systemUTC(), Duration.ofSeconds(-10))));
    }

    void promoteStandby(DatabaseServer primary) throws Exception {
        resources.add(primary);
        DatabaseServer standby = primary.startStandby();
        resources.add(standby);
        TcpProxy proxy = new TcpProxy(primary.port());
        resources.add(proxy);
        useServer(primary, proxy.getPort());
        startAndCloseOneGenerator(useDatacenter(pool));
        String standbyUrl = standby.buildUrl(standby.port(), database);
        Conditions.waitUntil(() -> countHeaders(standbyUrl, "%") == trials.getTrialCount());
        standby.stopReplication();
        trials.startGenerators(GROUP_SIZE, useDatacenter(pool));
        primary.kill();
        standby.promote();
        proxy.redirect(standby.port());
        // A new process has no connection to the old primary.
        startSecondGroup(useDatacenter(createPool(url)));
    }

    /** A generator that is refused starts again with the search path that the error suggests. */
    void useSecondSearchPath() throws Exception {
        execute("CREATE SCHEMA billing");
        GeneratorFactory separate = useDatacenter(createPool(url + "&currentSchema=billing"));
        GeneratorFactory shared = useDatacenter(createPool(url + "&currentSchema=billing,public"));
        trials.startGenerators(GROUP_SIZE, useDatacenter(pool));
        trials.startGenerators(GROUP_SIZE, namespace -> {
            try {
                return separate.startGenerator(namespace);
            } catch (InvalidConfigurationException _) {
                return shared.startGenerator(namespace);
            }
        });
        Thread.sleep(2000);
    }

    /** Replaces the generators of {@code other} one by one, and then rolls back. Every new clock is further behind. */
    void rollOutAndBack(Release other, boolean segments) throws Exception {
        int groupSize = 3;
        for (int step = 0; step < 3 * groupSize; step++) {
            Release deployed = step / groupSize == 1 ? release : other;
            Clock clock = Clock.offset(Clock.systemUTC(), Duration.ofMillis(-500L * step));
            trials.startGenerators(
                    1,
                    segments
                            ? namespace -> deployed.startSegmentGenerator(pool, Map.of("namespace", namespace))
                            : useDatacenter(deployed, pool, clock));
            Thread.sleep(500);
            trials.closeGenerators(step < groupSize ? 0 : 1);
        }
    }

    private void startAndCloseOneGenerator(GeneratorFactory factory) throws Exception {
        trials.startGenerators(1, factory);
        trials.closeGenerators(1);
    }

    private void startSecondGroup(GeneratorFactory factory) throws Exception {
        trials.startGenerators(GROUP_SIZE, factory);
        Thread.sleep(OBSERVATION_TIME);
    }

    /** The first release marks only a header that it recreates, so the wait also ends after a renewal interval. */
    private void awaitDetectionByAHolder() {
        long deadline = System.nanoTime() + OBSERVATION_TIME.toNanos();
        Conditions.waitUntil(() -> countHeaders(url, "restored") == trials.getTrialCount()
                || (!release.equals(Release.CURRENT) && System.nanoTime() - deadline > 0));
    }

    private GeneratorFactory useDatacenter(DataSource dataSource) {
        return useDatacenter(dataSource, Clock.systemUTC());
    }

    private GeneratorFactory useDatacenter(DataSource dataSource, Clock clock) {
        return useDatacenter(release, dataSource, clock);
    }

    private static GeneratorFactory useDatacenter(Release release, DataSource dataSource, Clock clock) {
        return namespace -> release.startSnowflakeGenerator(
                dataSource, Map.of("namespace", namespace, "datacenterId", 0, "leaseDuration", LEASE, "clock", clock));
    }

    /** A restore fails if a generator creates the table or inserts a duplicate row during it. */
    private void runRestore(Runnable restore) {
        try {
            restore.run();
        } catch (IllegalStateException e) {
            trials.recordFailure("The restore failed: " + e.getMessage());
        }
    }

    private DataSource createPool(String poolUrl) {
        HikariDataSource dataSource = new HikariDataSource();
        dataSource.setJdbcUrl(poolUrl);
        // HikariCP spins while it hands a connection to one of many waiting threads, so the pool grows with the trials.
        dataSource.setMaximumPoolSize(Math.max(4, trials.getTrialCount() / 5));
        dataSource.setMinimumIdle(0);
        resources.add(dataSource);
        return dataSource;
    }

    private void execute(String sql) {
        try (Connection connection = pool.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(sql);
        } catch (SQLException e) {
            throw new IllegalStateException(sql + ": " + e.getMessage(), e);
        }
    }

    /** Returns 0 while the table does not exist. */
    private static int countHeaders(String databaseUrl, String ownerPattern) throws InterruptedException {
        Thread.sleep(100); // Limits the rate of new connections.
        try (Connection connection = DriverManager.getConnection(databaseUrl);
                Statement statement = connection.createStatement();
                ResultSet row = statement.executeQuery(
                        "SELECT COUNT(*) FROM idgen_lease WHERE worker = -1 AND owner LIKE '" + ownerPattern + "'")) {
            return row.next() ? row.getInt(1) : 0;
        } catch (SQLException _) {
            return 0;
        }
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable resource : resources.reversed()) {
            resource.close();
        }
    }
}
