package dev.idgen.spring.forms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.testing.Programs;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link OpaqueId} refers to Jackson 2, which most applications do not have. */
class WithoutJackson2Test {
    private static final String SOURCE = """
            import dev.idgen.spring.forms.*;
            import java.util.Map;
            import org.springframework.context.annotation.AnnotationConfigApplicationContext;
            import org.springframework.core.env.MapPropertySource;
            import tools.jackson.databind.json.JsonMapper;

            class Application {
                record Order(@OpaqueId long id) {}

                void main() {
                    try (var context = new AnnotationConfigApplicationContext()) {
                        Map<String, Object> settings = Map.of("idgen.opaque.keys", "AAECAwQFBgcICQoLDA0ODw==");
                        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("test", settings));
                        context.register(IdFormsAutoConfiguration.class);
                        context.registerBean(JsonMapper.class, () -> new JsonMapper());
                        context.refresh();
                        IO.println(context.getBean(JsonMapper.class).writeValueAsString(new Order(42)));
                    }
                }
            }
            """;

    @Test
    void applicationCompilesWithoutWarningsAndWritesTokens(@TempDir Path directory) throws Exception {
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.matches(".*(jackson-(databind|core|datatype-.*|module-.*)-2\\.|jackson2).*"))
                .collect(Collectors.joining(File.pathSeparator));
        assertThat(classPath).contains("jackson-databind-3.").doesNotContain("jackson-databind-2.");
        Path source = Files.writeString(directory.resolve("Application.java"), SOURCE);
        ByteArrayOutputStream diagnostics = new ByteArrayOutputStream();

        String[] options = {"-Xlint:classfile", "-Werror", "-proc:none", "-cp", classPath, source.toString()};
        int compilerStatus = ToolProvider.getSystemJavaCompiler().run(null, null, diagnostics, options);
        assertThat(compilerStatus).as(diagnostics.toString(UTF_8)).isZero();

        String runClassPath = directory + File.pathSeparator + classPath;
        Process process = new ProcessBuilder(Programs.getJavaPath(), "-cp", runClassPath, "Application")
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        assertThat(output).containsPattern("\\{\"id\":\"[\\w-]{22}\"}");
    }
}
