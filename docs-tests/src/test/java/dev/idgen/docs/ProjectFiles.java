package dev.idgen.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Locates the files of the repository that the tests in this module check. */
final class ProjectFiles {
    static final Path ROOT = Path.of("..");

    private ProjectFiles() {}

    /** The Markdown files in the root directory and in {@code docs}. */
    static List<Path> listPages() throws IOException {
        return listChildren(ROOT, ROOT.resolve("docs")).stream()
                .filter(file -> file.toString().endsWith(".md"))
                .toList();
    }

    /** The directories of the published modules that contain Java code. */
    static List<Path> listPublishedModules() throws IOException {
        Path stores = ROOT.resolve("idgen-stores");
        return listChildren(ROOT, stores).stream()
                .filter(directory -> directory.startsWith(stores)
                        || directory.getFileName().toString().startsWith("idgen-"))
                .filter(directory -> Files.isDirectory(directory.resolve("src/main/java")))
                .toList();
    }

    /** The files at any depth below {@code directory} whose names end with {@code suffix}. */
    static List<Path> findFiles(Path directory, String suffix) throws IOException {
        try (Stream<Path> files = Files.walk(directory)) {
            return files.filter(file -> file.toString().endsWith(suffix)).toList();
        }
    }

    /** The first capturing group of each match of {@code regex} in the file. */
    static List<String> findMatches(String regex, Path file) throws IOException {
        return Pattern.compile(regex)
                .matcher(Files.readString(file))
                .results()
                .map(match -> match.group(1))
                .toList();
    }

    private static List<Path> listChildren(Path firstDirectory, Path secondDirectory) throws IOException {
        try (Stream<Path> first = Files.list(firstDirectory);
                Stream<Path> second = Files.list(secondDirectory)) {
            return Stream.concat(first, second).sorted().toList();
        }
    }
}
