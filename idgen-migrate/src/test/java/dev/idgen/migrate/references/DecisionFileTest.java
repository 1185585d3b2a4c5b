package dev.idgen.migrate.references;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.migrate.Migration;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.testing.MigrationFixture;
import dev.idgen.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DecisionFileTest extends MigrationFixture {
    private Path file;

    @BeforeEach
    void createTables(@TempDir Path directory) {
        file = directory.resolve("references.txt");
        openShopDatabase(Server.H2);
        execute("CREATE TABLE \"odd #1 -> x\" (customer_id INT, order_id INT)");
    }

    private Migration readFile(String text) throws IOException {
        Files.writeString(file, text);
        return newBuilder().references(file).build();
    }

    @Test
    void writtenFileIsReadBackAndOnlyAppendedTo() throws IOException {
        Migration writer = newBuilder().writeReferences(file).build();
        writer.check();
        String written = Files.readString(file);
        writer.check();
        assertThat(file).hasContent(written);

        String edited = written.replaceFirst("(?m)^undecided", "accept")
                .replaceFirst("(?m)^undecided", "dismiss")
                .strip();
        Migration migration = readFile(edited);
        migration.widen();

        assertThat(migration.check().ready()).isTrue();
        assertThat(buildMigration().check().undecidedReferences())
                .extracting(Report.Reference::column)
                .containsExactly("\"odd #1 -> x\".ORDER_ID");

        execute("CREATE TABLE visits (customer_id INT)");
        assertThat(writer.check().ready()).isFalse();
        assertThat(Files.readString(file))
                .isEqualTo(edited + "\nundecided  VISITS.CUSTOMER_ID -> CUSTOMERS.ID  # INTEGER; its name\n");
    }

    @Test
    void ignoresCaseSpacingLineEndsAndDroppedColumns() throws IOException {
        Migration migration = readFile("\uFEFF DISMISS\t\"odd #1 -> x\".customer_id->customers.id\r\n\r\n"
                + "Dismiss \"odd #1 -> x\".order_id # checked\rdismiss dropped.order_id -> orders.id");

        assertThat(migration.check().undecidedReferences()).isEmpty();
    }

    @Test
    void dismissalForOneKeyLeavesTheReferenceToAnother() throws IOException {
        assertThat(readFile("dismiss \"odd #1 -> x\".customer_id -> orders.id")
                        .check()
                        .undecidedReferences())
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            acept orders.note                               | line 1 is not a decision
            accept orders.note orders.id                    | line 1 is not a decision
            accept order.note                               | line 1: order.note: There is no table
            accept orders.note -> customers.nr              | line 1: customers.nr names no
            accept orders.note;dismiss orders.note->orders.id | both accepted and dismissed
            """)
    void invalidLineIsNamed(String lines, String message) throws IOException {
        assertThatThrownBy(readFile(lines.replace(';', '\n'))::widen)
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageContaining(message);
    }

    @Test
    void missingFileIsAnError() {
        assertThatThrownBy(newBuilder().references(file).build()::check).hasMessageContaining("does not exist");
    }

    @Test
    void excludedTableIsNotSelected() {
        Report report = newBuilder().exclude("public.orders").build().check();

        assertThat(report.keys()).extracting(Report.KeyStatus::table).containsExactly("CUSTOMERS");
        assertThat(report.undecidedReferences()).hasSize(1);
    }
}
