package dev.idgen.migrate.cli;

import dev.idgen.IdGenException;
import java.io.IOException;
import java.io.PrintWriter;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes Flyway and Liquibase files to a directory. It never replaces a file, because both tools checksum the files that
 * they have applied, and it never writes the same migration under a second version.
 */
final class MigrationFileWriter {
    private static final Pattern FLYWAY_FILE_NAME = Pattern.compile("V(\\d+)[\\d._]*?(__.*)");
    private static final Pattern COMMENT_LINE = Pattern.compile("(?s)--(\\s.*)?|\\s*<!--.*-->\\s*");

    private static final Pattern SQL_ID_OBJECT = Pattern.compile("idgen_(sql_ids|default_|reject_)");

    private final Path directory;
    private final PrintWriter out;

    MigrationFileWriter(Path directory, PrintWriter out) {
        this.directory = directory;
        this.out = out;
    }

    /** Returns one above the highest version in the directory, and at least 2, since 1 is Flyway's baseline. */
    String findNextFlywayVersion() throws IOException {
        return listFileNames().stream()
                .map(FLYWAY_FILE_NAME::matcher)
                .filter(Matcher::matches)
                .map(name -> new BigInteger(name.group(1)))
                .reduce(BigInteger.ONE, BigInteger::max)
                .add(BigInteger.ONE)
                .toString();
    }

    /**
     * Writes each file unless one exists whose name differs at most in the version. An existing file is up to date if
     * it has the same statements and change set ids. Its comments may differ, as they do between releases of this tool.
     *
     * @throws IdGenException if an existing file has other statements, for example those of another guard mode
     */
    void writeFiles(Map<String, String> contentsByName) throws IOException {
        if (contentsByName.isEmpty()) {
            out.println("Nothing is left to do, so no file was written.");
        }
        List<String> existingNames = listFileNames();
        for (Map.Entry<String, String> file : new TreeMap<>(contentsByName).entrySet()) {
            Path path = directory.resolve(existingNames.stream()
                    .filter(name -> removeVersion(name).equals(removeVersion(file.getKey())))
                    .findFirst()
                    .orElse(file.getKey()));
            if (!Files.exists(path)) {
                Files.writeString(path, file.getValue(), StandardOpenOption.CREATE_NEW);
                out.println("Wrote " + path);
            } else if (isFinishWithoutSqlIds(Files.readString(path), file.getValue())) {
                out.println(path + " is up to date. After it has been applied, run plan again to add idgen_next_id().");
            } else if (listCodeLines(Files.readString(path)).equals(listCodeLines(file.getValue()))) {
                out.println(path + " is up to date.");
            } else {
                throw new IdGenException(
                        path + " exists with different statements, and was not replaced.",
                        "Delete it if no database has applied it, or choose another --out.");
            }
        }
    }

    /** Recognizes the file of a release whose finish did nothing about inserts without an id. */
    private static boolean isFinishWithoutSqlIds(String existingContents, String newContents) {
        return SQL_ID_OBJECT.matcher(newContents).find()
                && !SQL_ID_OBJECT.matcher(existingContents).find();
    }

    private List<String> listFileNames() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.map(file -> file.getFileName().toString()).toList();
        }
    }

    private static String removeVersion(String fileName) {
        return FLYWAY_FILE_NAME.matcher(fileName).replaceFirst("$2");
    }

    private static List<String> listCodeLines(String contents) {
        return contents.lines()
                .filter(line -> !line.isBlank() && !COMMENT_LINE.matcher(line).matches())
                .toList();
    }
}
