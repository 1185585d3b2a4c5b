package dev.idgen.migrate.internal.references;

import dev.idgen.IdGenException;
import dev.idgen.InvalidConfigurationException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The file in which the user accepts or dismisses likely references. The tool only ever appends to it. */
public final class DecisionFile {
    /** Stands for every key. */
    public static final String ANY_KEY = "*";

    private static final String HEADER = """
            # Columns that may hold a key without a foreign key. Replace each "undecided" with one of these words:
            #   accept    The column holds the key, so widen changes it.
            #   dismiss   The column does not hold the key.
            # Give this file to every idgen-migrate command with --references.

            """;
    private static final String PART = "(?:\"[^\"]*+\"|`[^`]*+`|(?!->)[^\\s\"`#.,;])++";
    private static final String NAME = PART + "(?:\\." + PART + ")++";
    private static final Pattern ENTRY = Pattern.compile(
            "(?is)(accept|dismiss|undecided)\\s++(" + NAME + ")(?:\\s*+->\\s*+(\\*|" + NAME + "))?\\s*+(?:#.*)?");

    public enum Decision {
        ACCEPT,
        DISMISS,
        UNDECIDED
    }

    /**
     * One line. The names are as the user typed them.
     *
     * @param location the file and the line number, for messages
     */
    public record Entry(Decision decision, String column, String key, String location) {}

    private DecisionFile() {}

    public static List<Entry> read(Path file) {
        List<String> lines = readText(file).lines().toList();
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < lines.size(); i++) {
            // Editors add a byte order mark, and text that is pasted from a page has no-break spaces.
            String line =
                    lines.get(i).replace("\uFEFF", "").replace('\u00A0', ' ').strip();
            if (line.isEmpty() || line.startsWith("#")) {
                continue;
            }
            String location = file + ", line " + (i + 1);
            Matcher entry = ENTRY.matcher(line);
            if (!entry.matches()) {
                throw new InvalidConfigurationException(
                        location + " is not a decision: " + line,
                        "Write accept, dismiss or undecided, then table.column -> table.key. Begin a comment with #.");
            }
            entries.add(new Entry(
                    Decision.valueOf(entry.group(1).toUpperCase(Locale.ROOT)),
                    entry.group(2),
                    entry.group(3) == null ? ANY_KEY : entry.group(3),
                    location));
        }
        return entries;
    }

    /** Formats the line of an undecided reference. */
    public static String formatEntry(String column, String key, String comment) {
        return "undecided  " + column + " -> " + key + "  # " + comment.replaceAll("\\R", " ");
    }

    /** Creates the file if it does not exist, and otherwise keeps its text and its line separator. */
    public static void append(Path file, List<String> lines) {
        String existingText = Files.exists(file) ? readText(file) : "";
        StringBuilder text = new StringBuilder(existingText.isEmpty() ? HEADER : "");
        if (!lines.isEmpty() && !existingText.isEmpty() && !existingText.endsWith("\n")) {
            text.append('\n');
        }
        lines.forEach(line -> text.append(line).append('\n'));
        try {
            Files.writeString(
                    file,
                    existingText.contains("\r\n") ? text.toString().replace("\n", "\r\n") : text,
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw new IdGenException(
                    "Cannot write " + file + ": " + e, "Give --write-references a file in a writable directory.", e);
        }
    }

    private static String readText(Path file) {
        try {
            return Files.readString(file);
        } catch (NoSuchFileException _) {
            throw new InvalidConfigurationException(
                    "The file " + file + " does not exist.", "Create it with check --write-references.");
        } catch (CharacterCodingException _) {
            throw new InvalidConfigurationException("The file " + file + " is not UTF-8 text.", "Save it as UTF-8.");
        } catch (IOException e) {
            throw new IdGenException("Cannot read " + file + ": " + e, "Give --references a readable file.", e);
        }
    }
}
