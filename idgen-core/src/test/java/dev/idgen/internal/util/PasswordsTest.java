package dev.idgen.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class PasswordsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            jdbc:mysql://db/shop?password=s3cret&ssl=true | jdbc:mysql://db/shop?password=***&ssl=true
            jdbc:h2:mem:x;PWD=s3cret;MODE=MySQL           | jdbc:h2:mem:x;PWD=***;MODE=MySQL
            Unknown options: '--password', 's3cret'       | Unknown options: '--password', '***'
            postgres://shop:s3cret@db/shop                | postgres://shop:***@db/shop
            Use jdbc:postgresql://host:5432/shop          | Use jdbc:postgresql://host:5432/shop
            """)
    void redactsOnlyThePassword(String text, String expected) {
        assertThat(Passwords.redact(text)).isEqualTo(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "No suitable driver found for jdbc:oracle:thin:shop/s3cret@db",
                "Cannot parse jdbc:mysql://db?password=two s3cret\nwords",
                "Cannot parse jdbc://shop/s3cret",
                "Incorrect port value : s3cret@db",
                "Invalid option password=s3cret"
            })
    void sqlFailureOmitsPasswordInMessageOrCause(String message) {
        for (SQLException failure :
                List.of(new SQLException(message), new SQLException("Pool timeout", new SQLException(message)))) {
            assertThat(SqlFailures.translate("Failed", "Retry.", failure))
                    .hasMessageNotContaining("s3cret")
                    .hasNoCause();
        }
    }

    @Test
    void sqlFailureKeepsCauseWithoutPassword() {
        SQLException failure = new SQLException("Access denied (using password: YES)", "28000");

        assertThat(SqlFailures.translate("Failed", "Retry.", failure))
                .hasMessage("Failed: Access denied (using password: YES) (SQL state 28000). Retry.")
                .hasCause(failure);
    }

    @Test
    void removesUserInfoWithUnescapedDelimiters() {
        assertThat(Passwords.removeUserInfo("https://shop:s3/cr@t@api:6443/")).isEqualTo("https://api:6443/");
    }
}
