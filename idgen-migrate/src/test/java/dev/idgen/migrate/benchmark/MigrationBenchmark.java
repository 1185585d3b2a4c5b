package dev.idgen.migrate.benchmark;

import dev.idgen.migrate.internal.execution.RetryPolicy;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.testing.WriteLoad;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.DriverManager;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** The measurements in docs/performance.md. Run it with {@code benchmark}. */
final class MigrationBenchmark {
    private static final Duration WRITE_DELAY = Duration.ofMillis(20);
    private static final String USAGE = """
            Usage: benchmark URL COMMAND, where the JDBC URL holds the user and password of a scratch database:
              check TABLES            creates that many tables, and times check
              family ROWS METHOD...   widens a parent and a child under the write load, on fresh tables for each method
              single ROWS METHOD...   the same with only the parent
              indexed ROWS METHOD...  the same with only the parent, which has three secondary indexes
            A method is online, alter (widen --blocking) or pt (pt-online-schema-change).""";

    private final String url;
    private final Session session;

    private MigrationBenchmark(String url, Session session) {
        this.url = url;
        this.session = session;
    }

    public static void main(String[] arguments) {
        System.setProperty("mariadb.logging.disable", "true");
        if (arguments.length < 2) {
            System.out.println(USAGE);
            return;
        }
        try (Session session = new Session(() -> DriverManager.getConnection(arguments[0]))) {
            MigrationBenchmark benchmark = new MigrationBenchmark(arguments[0], session);
            switch (arguments[1]) {
                case "check" -> benchmark.measureCheck(Integer.parseInt(arguments[2]));
                case "family", "single", "indexed" -> {
                    for (String method : List.of(arguments).subList(3, arguments.length)) {
                        benchmark.measureWiden(method, Long.parseLong(arguments[2]), arguments[1]);
                    }
                }
                default -> System.out.println(USAGE);
            }
        }
    }

    /** Each table refers to an earlier one. */
    private void measureCheck(int tableCount) {
        String key = session.getProductName().equals("PostgreSQL") ? "serial" : "INT AUTO_INCREMENT";
        for (int i = 0; i < tableCount; i++) {
            session.execute(
                    "CREATE TABLE IF NOT EXISTS t%s (id %s PRIMARY KEY, up INT, t%s_id INT, name VARCHAR(40), FOREIGN KEY (up) REFERENCES t%s (id))"
                            .formatted(i, key, i / 3, i / 2));
        }
        for (int run = 0; run < 3; run++) {
            System.out.printf(
                    Locale.ROOT,
                    "check of %d tables: %.2f s%n",
                    tableCount,
                    measureSeconds(() -> runCommand(1, "check")));
        }
    }

    private void measureWiden(String method, long rowCount, String shape) {
        boolean hasChildTable = shape.equals("family");
        Runnable widen = switch (method) {
            case "online" -> () -> runCommand(0, "widen", "--online", "--acknowledge", "cached-plans,column-order");
            case "alter" -> () -> runCommand(0, "widen", "--blocking");
            case "pt" -> this::runPerconaTool;
            default -> throw new IllegalArgumentException(USAGE);
        };
        WriteLoad.createTables(session, rowCount, hasChildTable);
        if (shape.equals("indexed")) {
            addIndexedColumns();
        }
        flushToDisk();
        measureUnderLoad(method, rowCount, hasChildTable, widen);
        session.execute("DROP TABLE IF EXISTS child, parent");
    }

    /** The values are scattered, as those of a reference, a time and an address are relative to the key. */
    private void addIndexedColumns() {
        session.execute(List.of(
                "ALTER TABLE parent ADD a INT, ADD b BIGINT, ADD c VARCHAR(40)",
                "UPDATE parent SET a = id % 1009 * 7919 % 100003, b = id % 1000003 * 2003 % 999983, c = CONCAT(id % 99991 * 7919 % 1000003, '@example.com')",
                "CREATE INDEX by_a ON parent (a)",
                "CREATE INDEX by_b ON parent (b)",
                "CREATE INDEX by_c ON parent (c)",
                session.getProductName().equals("PostgreSQL")
                        ? "VACUUM FULL ANALYZE parent"
                        : "OPTIMIZE TABLE parent"));
    }

    /** Flushes the new tables, so that writing them to disk does not count toward the measured latency. */
    private void flushToDisk() {
        session.execute(
                session.getProductName().equals("PostgreSQL")
                        ? List.of("CHECKPOINT")
                        : List.of("FLUSH TABLES parent FOR EXPORT", "UNLOCK TABLES"));
        runProcess(new ProcessBuilder("sync"), 0);
        RetryPolicy.sleep(Duration.ofSeconds(2));
    }

    private void measureUnderLoad(String method, long rowCount, boolean hasChildTable, Runnable widen) {
        WriteLoad load = new WriteLoad(() -> DriverManager.getConnection(url), rowCount, hasChildTable, WRITE_DELAY);
        double seconds;
        long idleRate;
        try (load) {
            RetryPolicy.sleep(Duration.ofSeconds(1));
            load.takeStatistics();
            RetryPolicy.sleep(Duration.ofSeconds(1));
            idleRate = load.takeStatistics().transactionCount();
            seconds = measureSeconds(widen);
        }
        WriteLoad.Statistics statistics = load.takeStatistics();
        System.out.printf(
                Locale.ROOT,
                "%s, %,d rows: %.1f s, worst stall %d ms, %.0f transactions/s (idle: %d), failures %s, discrepancies %s%n",
                method,
                rowCount,
                seconds,
                statistics.maxLatency().toMillis(),
                statistics.transactionCount() / seconds,
                idleRate,
                statistics.failures(),
                load.findDiscrepancies());
    }

    private void runCommand(int exitStatus, String... arguments) {
        List<String> command =
                new ArrayList<>(List.of("java", "-Xmx128m", "-jar", System.getProperty("jar"), "--url", url, "--all"));
        command.addAll(List.of(arguments));
        runProcess(
                new ProcessBuilder(command)
                        .redirectOutput(
                                exitStatus == 0 ? ProcessBuilder.Redirect.INHERIT : ProcessBuilder.Redirect.DISCARD),
                exitStatus);
    }

    private void runPerconaTool() {
        String source =
                url.replaceFirst(".*//(.*):(\\d+)/(.*)\\?user=(.*)&password=(.*)", "h=$1,P=$2,D=$3,u=$4,p=$5,t=parent");
        runProcess(
                new ProcessBuilder(
                                "pt-online-schema-change",
                                "--no-version-check",
                                "--recursion-method=none",
                                "--execute",
                                "--alter",
                                "MODIFY id BIGINT NOT NULL AUTO_INCREMENT",
                                source)
                        .redirectOutput(ProcessBuilder.Redirect.INHERIT),
                0);
    }

    private static void runProcess(ProcessBuilder process, int expectedStatus) {
        try {
            int exitStatus = process.redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start()
                    .onExit()
                    .join()
                    .exitValue();
            if (exitStatus != expectedStatus) {
                throw new IllegalStateException(process.command().get(0) + " exited with " + exitStatus);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static double measureSeconds(Runnable work) {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e9;
    }
}
