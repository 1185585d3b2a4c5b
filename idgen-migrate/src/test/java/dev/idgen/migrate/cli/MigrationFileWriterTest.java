package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.IdGenException;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MigrationFileWriterTest {
    private final StringWriter output = new StringWriter();

    @TempDir
    Path directory;

    @Test
    void aFileWithOtherCommentsAndLineEndsIsUpToDate() throws IOException {
        String existing = "-- Old wording.\r\n\r\nSELECT 1;\r\n";
        Path file = Files.writeString(directory.resolve("V2__widen_t.sql"), existing);

        writeFile("V3__widen_t.sql", "-- New\n-- wording.\nSELECT 1;\n");

        assertThat(output.toString()).contains("V2__widen_t.sql is up to date");
        assertThat(directory.toFile().list()).containsExactly("V2__widen_t.sql");
        assertThat(Files.readString(file)).isEqualTo(existing);
    }

    @Test
    void aFileWithOtherStatementsIsRejectedAndKept() throws IOException {
        Path file = Files.writeString(directory.resolve("V2__guard_t.sql"), "-- Guard.\nSELECT 1;\n");

        assertThatThrownBy(() -> writeFile("V3__guard_t.sql", "-- Guard.\nSELECT 2;\n"))
                .isInstanceOf(IdGenException.class)
                .hasMessageContaining("different statements");
        assertThat(file).hasContent("-- Guard.\nSELECT 1;");
    }

    @Test
    void aChangeLogMustHaveTheSameChangeSetIds() throws IOException {
        String changeLog = "<changeSet id=\"%s\">\n  <!-- %s -->\n  <sql>SELECT 1</sql>\n</changeSet>\n";
        Files.writeString(directory.resolve("widen_t.xml"), changeLog.formatted("widen_t", "Old wording."));

        writeFile("widen_t.xml", changeLog.formatted("widen_t", "New wording. ".repeat(5_000)));

        assertThat(output.toString()).contains("is up to date");
        assertThatThrownBy(() -> writeFile("widen_t.xml", changeLog.formatted("other", "Old wording.")))
                .isInstanceOf(IdGenException.class);
    }

    private void writeFile(String name, String contents) throws IOException {
        new MigrationFileWriter(directory, new PrintWriter(output)).writeFiles(Map.of(name, contents));
    }
}
