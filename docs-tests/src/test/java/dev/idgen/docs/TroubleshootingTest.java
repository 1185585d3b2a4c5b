package dev.idgen.docs;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.source.tree.CompilationUnitTree;
import com.sun.source.tree.LiteralTree;
import com.sun.source.util.JavacTask;
import com.sun.source.util.TreeScanner;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import javax.tools.JavaCompiler;
import javax.tools.StandardJavaFileManager;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Checks that the messages in the first column of the troubleshooting page are ones that the code produces. */
class TroubleshootingTest {
    private static final Path PAGE = ProjectFiles.ROOT.resolve("docs/troubleshooting.md");
    /** Stands for the variable parts of a quoted message. */
    private static final Pattern PLACEHOLDER = Pattern.compile("…");

    /** For each source file of the published modules, its string literals, one on each line. */
    private static final List<String> LITERALS_BY_FILE = new ArrayList<>();

    @BeforeAll
    static void readStringLiterals() throws IOException {
        List<Path> sources = new ArrayList<>();
        for (Path module : ProjectFiles.listPublishedModules()) {
            sources.addAll(ProjectFiles.findFiles(module.resolve("src/main/java"), ".java"));
        }
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        try (StandardJavaFileManager files = compiler.getStandardFileManager(null, null, StandardCharsets.UTF_8)) {
            JavacTask task = (JavacTask)
                    compiler.getTask(null, files, null, null, null, files.getJavaFileObjectsFromPaths(sources));
            task.parse().forEach(source -> LITERALS_BY_FILE.add(joinStringLiterals(source)));
        }
    }

    /** The parser has already merged adjacent literals, so a line break within a message makes no difference. */
    private static String joinStringLiterals(CompilationUnitTree source) {
        StringBuilder literals = new StringBuilder();
        new TreeScanner<Void, Void>() {
            @Override
            public Void visitLiteral(LiteralTree literal, Void unused) {
                if (literal.getValue() instanceof String text) {
                    literals.append(text).append('\n');
                }
                return null;
            }
        }.scan(source, null);
        return literals.toString();
    }

    /** Whether one source file contains every fragment of the message. */
    private static boolean occursInSources(String message) {
        List<String> fragments =
                PLACEHOLDER.splitAsStream(message).map(String::strip).toList();
        return LITERALS_BY_FILE.stream().anyMatch(literals -> fragments.stream().allMatch(literals::contains));
    }

    @Test
    void everyQuotedMessageOccursInTheSources() throws IOException {
        List<String> messages = ProjectFiles.findMatches("(?m)(?:^\\| |<br>)`([^`]+)`", PAGE);

        assertThat(messages).isNotEmpty();
        assertThat(messages.stream().filter(message -> !occursInSources(message)))
                .as("Messages in %s that no source file contains", PAGE)
                .isEmpty();
    }

    @Test
    void messageWithOneOutdatedFragmentIsNotFound() {
        assertThat(occursInSources("No worker is free…")).isTrue();
        assertThat(occursInSources("No worker is free… and this text is in no message"))
                .isFalse();
    }
}
