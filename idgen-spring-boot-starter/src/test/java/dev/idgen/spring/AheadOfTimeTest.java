package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.spring.shop.ShopApplication;
import java.io.File;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Runs the steps of the Maven plugin's process-aot goal, and then the processed application. */
class AheadOfTimeTest {
    @TempDir
    Path buildDirectory;

    @Test
    void aotProcessingNeedsNoDatabaseAndTheProcessedApplicationLeases() throws Exception {
        Path sources = buildDirectory.resolve("sources");
        String resources = buildDirectory.resolve("resources").toString();
        String classes = buildDirectory.resolve("classes").toString();
        String classPath = System.getProperty("java.class.path");

        String processorOutput = runJdkTool(
                "java",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                classPath,
                "org.springframework.boot.SpringApplicationAotProcessor",
                ShopApplication.class.getName(),
                sources.toString(),
                resources,
                classes,
                "test",
                "shop",
                "--spring.datasource.url=jdbc:h2:" + buildDirectory.resolve("absent") + ";IFEXISTS=TRUE",
                "--spring.main.web-application-type=servlet",
                "--idgen.api.enabled=true");
        assertThat(processorOutput).doesNotContain("Leased worker", "The lease database failed");

        List<String> javac = new ArrayList<>(List.of(
                "javac",
                "-J-XX:TieredStopAtLevel=1",
                "-proc:none",
                "-parameters",
                "-d",
                classes,
                "-cp",
                classes + File.pathSeparator + classPath));
        try (Stream<Path> files = Files.walk(sources)) {
            files.filter(Files::isRegularFile).forEach(file -> javac.add(file.toString()));
        }
        runJdkTool(javac.toArray(String[]::new));

        String aotClassPath = String.join(File.pathSeparator, classes, resources, classPath);
        assertThat(startApplication(aotClassPath, true))
                .contains("AOT-processed", "Leased worker")
                .containsPattern("Saved note \\d{18}");
        assertThatThrownBy(() -> startApplication(aotClassPath, false))
                .hasMessageContaining("was true during Spring's AOT processing");
    }

    private static String startApplication(String classPath, boolean apiEnabled) throws Exception {
        return runJdkTool(
                "java",
                "-XX:TieredStopAtLevel=1",
                "-Dspring.aot.enabled=true",
                "-cp",
                classPath,
                ShopApplication.class.getName(),
                "--spring.main.web-application-type=servlet",
                "--server.address=127.0.0.1",
                "--server.port=0",
                "--idgen.api.enabled=" + apiEnabled);
    }

    private static String runJdkTool(String... command) throws Exception {
        command[0] = Path.of(System.getProperty("java.home"), "bin", command[0]).toString();
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
