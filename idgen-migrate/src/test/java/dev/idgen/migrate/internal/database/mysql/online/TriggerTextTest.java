package dev.idgen.migrate.internal.database.mysql.online;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The test servers are older than MariaDB 11.8, so these statements follow its documented syntax. */
class TriggerTextTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            BEFORE UPDATE ON t                         | ''
            BEFORE UPDATE OF a, b ON t                 | ' OF a, b'
            after update /* only */ of`on`,c ON `of`   | ' OF `on`,c'
            AFTER UPDATE /* UPDATE OF a */ ON t        | ''
            """)
    void keepsTheColumnListOfAnUpdateTrigger(String event, String expectedColumns) {
        String body = "SET @note = 'UPDATE OF x'";

        TriggerText text =
                TriggerText.parse("g", "CREATE DEFINER=`a`@`%` TRIGGER g " + event + "\n FOR EACH ROW " + body);

        assertThat(text).isEqualTo(new TriggerText(expectedColumns, body));
    }
}
