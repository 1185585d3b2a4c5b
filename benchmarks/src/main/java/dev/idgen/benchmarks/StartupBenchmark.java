package dev.idgen.benchmarks;

import dev.idgen.testing.Programs;
import dev.idgen.testing.Server;
import dev.idgen.testing.TestDatabase;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.springframework.util.FileSystemUtils;

/**
 * Measures the start-up of a Spring Boot application on PostgreSQL, alternately with and without idgen on its class
 * path.
 */
public final class StartupBenchmark {
    private static final String APPLICATION_SOURCE = """
            package app;
            @org.springframework.boot.autoconfigure.SpringBootApplication
            public class App {
                public static void main(String[] arguments) {
                    long start = System.nanoTime();
                    var context = org.springframework.boot.SpringApplication.run(App.class, arguments);
                    System.out.println((System.nanoTime() - start) / 1_000_000);
                    context.close();
                }
            }
            """;

    private StartupBenchmark() {}

    static void main(String[] entityCounts) throws Exception {
        for (String argument : entityCounts.length == 0 ? new String[] {"3", "500"} : entityCounts) {
            int entityCount = Integer.parseInt(argument);
            Path directory = Files.createTempDirectory("idgen-start-up");
            try (TestDatabase database = Server.POSTGRESQL.newDatabase()) {
                String fullClassPath = System.getProperty("java.class.path");
                String classPathWithoutIdgen = Stream.of(fullClassPath.split(File.pathSeparator))
                        .filter(entry -> !entry.matches(".*idgen-(core|hibernate|spring-boot-starter)[^/\\\\]*\\.jar"))
                        .collect(Collectors.joining(File.pathSeparator));
                String idgenClassPath = compileApplication(
                        directory.resolve("with"), entityCount, "@dev.idgen.hibernate.SnowflakeId", fullClassPath);
                String baselineClassPath =
                        compileApplication(directory.resolve("without"), entityCount, "", classPathWithoutIdgen);
                measureStartupMillis(idgenClassPath, database, "create-only");

                int runCount = entityCount > 100 ? 7 : 21;
                long[] baselineMillis = new long[runCount];
                long[] idgenMillis = new long[runCount];
                long[] addedMillis = new long[runCount];
                for (int run = 0; run < runCount; run++) {
                    baselineMillis[run] = measureStartupMillis(baselineClassPath, database, "none");
                    idgenMillis[run] = measureStartupMillis(idgenClassPath, database, "none");
                    addedMillis[run] = idgenMillis[run] - baselineMillis[run];
                }
                System.out.printf(
                        "%d entities: %d ms without, %d ms with; median difference %d ms, of %s%n",
                        entityCount,
                        InsertBenchmark.computeMedian(baselineMillis),
                        InsertBenchmark.computeMedian(idgenMillis),
                        InsertBenchmark.computeMedian(addedMillis),
                        Arrays.toString(addedMillis));
            } finally {
                FileSystemUtils.deleteRecursively(directory);
            }
        }
    }

    /**
     * Generates and compiles the application, and returns its class path. Nine in ten entities reference the previous
     * one.
     */
    private static String compileApplication(Path directory, int entityCount, String annotation, String classPath)
            throws IOException {
        String source = APPLICATION_SOURCE
                + IntStream.range(0, entityCount)
                        .mapToObj(i ->
                                "@jakarta.persistence.Entity class E%d { @jakarta.persistence.Id %s Long id; String name; %s }%n"
                                        .formatted(
                                                i,
                                                annotation,
                                                i % 10 == 0
                                                        ? ""
                                                        : "@jakarta.persistence.ManyToOne E" + (i - 1) + " parent;"))
                        .collect(Collectors.joining());
        Path file = Files.writeString(Files.createDirectories(directory).resolve("App.java"), source);
        if (ToolProvider.getSystemJavaCompiler()
                        .run(
                                null,
                                null,
                                null,
                                "-proc:none",
                                "-cp",
                                classPath,
                                "-d",
                                directory.toString(),
                                file.toString())
                != 0) {
            throw new IllegalStateException("Compilation of " + file + " failed");
        }
        return directory + File.pathSeparator + classPath;
    }

    private static long measureStartupMillis(String classPath, TestDatabase database, String ddlAuto)
            throws IOException, InterruptedException {
        Process process = new ProcessBuilder(
                        Programs.getJavaPath(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        classPath,
                        "app.App",
                        "--spring.datasource.url=" + database.url(),
                        "--spring.jpa.hibernate.ddl-auto=" + ddlAuto,
                        "--spring.main.banner-mode=off",
                        "--logging.level.root=error")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        if (process.waitFor() != 0) {
            throw new IllegalStateException(output);
        }
        return Long.parseLong(output.strip());
    }
}
