package dev.idgen.docs;

import static dev.idgen.docs.ProjectFiles.ROOT;
import static dev.idgen.docs.ProjectFiles.findMatches;
import static dev.idgen.docs.ProjectFiles.listPages;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class DocsTest {
    static List<Named<JavaExample>> findExamples() throws IOException {
        List<Named<JavaExample>> examples = new ArrayList<>();
        for (Path page : listPages()) {
            int number = 1;
            for (String code : findMatches("(?s)```java\\R(.*?)```", page)) {
                examples.add(
                        Named.of(page.getFileName() + ", example " + number++, new JavaExample(code.stripIndent())));
            }
        }
        return examples;
    }

    @ParameterizedTest
    @MethodSource("findExamples")
    void exampleCompilesWithItsOwnImports(JavaExample example) throws IOException {
        assertThat(example.findCompileErrors()).as(example.code()).isEmpty();
    }

    @Test
    void everyRelativeLinkResolves() throws IOException {
        List<String> brokenLinks = new ArrayList<>();
        for (Path page : listPages()) {
            for (String link : findMatches("]\\((?!https?:)([^)]+)\\)", page)) {
                if (!isResolvable(page, link)) {
                    brokenLinks.add(page.getFileName() + " -> " + link);
                }
            }
        }

        assertThat(brokenLinks).isEmpty();
    }

    private static boolean isResolvable(Path page, String link) throws IOException {
        String[] pathAndAnchor = link.split("#", 2);
        Path target = pathAndAnchor[0].isEmpty() ? page : page.resolveSibling(pathAndAnchor[0]);
        return Files.exists(target)
                && (pathAndAnchor.length == 1 || listAnchors(target).contains(pathAndAnchor[1]));
    }

    private static List<String> listAnchors(Path page) throws IOException {
        return findMatches("(?m)^#+ (.*)$", page).stream()
                .map(heading -> heading.toLowerCase(Locale.ROOT)
                        .replaceAll("[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    @Test
    void readmeLinksToEveryPage() throws IOException {
        assertThat(Files.readString(ROOT.resolve("README.md")))
                .contains(listPages().stream()
                        .filter(page -> page.getParent().endsWith("docs"))
                        .map(page -> "(docs/" + page.getFileName())
                        .toList());
    }
}
