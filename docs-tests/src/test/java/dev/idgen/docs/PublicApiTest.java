package dev.idgen.docs;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Makes every change to the published API visible as a change to {@code public-api.txt}. */
class PublicApiTest {
    private static final Path API_FILE = Path.of("public-api.txt");
    private static final String UPDATE_PROPERTY = "api.update";
    private static final String UPDATE_COMMAND = "./mvnw test -pl docs-tests -am -Dtest=PublicApiTest"
            + " -Dsurefire.failIfNoSpecifiedTests=false -D" + UPDATE_PROPERTY;
    private static final String HEADER =
            "# The public API of the published modules. To update this file, run:\n# " + UPDATE_COMMAND + "\n";

    /** Published in idgen-core's test-jar, for authors of lease stores. */
    private static final Path STORE_CONTRACT =
            ProjectFiles.ROOT.resolve("idgen-core/target/test-classes/dev/idgen/lease/LeaseStoreContract.class");

    @Test
    void publishedApiEqualsTheCommittedSignatures() throws IOException {
        List<Path> classFiles = new ArrayList<>(List.of(STORE_CONTRACT));
        for (Path module : ProjectFiles.listPublishedModules()) {
            classFiles.addAll(ProjectFiles.findFiles(module.resolve("target/classes/dev"), ".class"));
        }
        String actualApi = HEADER + String.join("\n", PublicApi.listSignatures(classFiles)) + "\n";
        if (Boolean.getBoolean(UPDATE_PROPERTY)) {
            Files.writeString(API_FILE, actualApi);
        }

        assertThat(API_FILE)
                .as(
                        "The public API changed. If that is intended, run `%s`, and describe any removed or changed"
                                + " signature in CHANGELOG.md",
                        UPDATE_COMMAND)
                .hasContent(actualApi);
    }

    @Test
    void listsOnlyWhatOutsideCodeCanUse(@TempDir Path directory) throws IOException {
        Path api = Files.writeString(directory.resolve("Api.java"), """
                package example;
                public class Api {
                    public static final int LIMIT = 3;
                    private Api() {}
                    protected synchronized void accept(java.util.List<String> names) {}
                    void packagePrivateMethod() {}
                    public interface Nested {}
                    static class PackagePrivate { public interface Unreachable {} }
                }""");
        Path internal =
                Files.writeString(directory.resolve("Helper.java"), "package example.internal; public class Helper {}");
        assertThat(ToolProvider.getSystemJavaCompiler()
                        .run(null, null, null, "-proc:none", api.toString(), internal.toString()))
                .isZero();

        assertThat(PublicApi.listSignatures(ProjectFiles.findFiles(directory, ".class")))
                .containsExactly(
                        "example.Api: public class",
                        "example.Api:: protected void accept(java.util.List<String>)",
                        "example.Api:: public static final int LIMIT = 3",
                        "example.Api$Nested: public interface");
    }
}
