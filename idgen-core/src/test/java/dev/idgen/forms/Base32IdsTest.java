package dev.idgen.forms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class Base32IdsTest {
    /** Users store these strings, so the values must never change. The last three rows cover the alphabet. */
    @ParameterizedTest
    @CsvSource({
        "0, 0000000000000",
        "53814598558203905, 01FSG2YFCNG01",
        "9223372036854775807, 7ZZZZZZZZZZZZ",
        "38390726480144748, 0123456789ABC",
        "484682921811827448, 0DEFGHJKMNPQR",
        "27745220575, 000000STVWXYZ"
    })
    void matchesKnownAnswers(long id, String text) {
        assertThat(Base32Ids.format(id)).isEqualTo(text);
        assertThat(Base32Ids.parse(text)).isEqualTo(id);
    }

    @Test
    void preservesOrderAndParsesEitherCase() {
        List<Long> ids = SampleIds.generate();
        List<String> texts = ids.stream().map(Base32Ids::format).toList();

        assertThat(texts).isSorted().startsWith("0000000000000").endsWith("7ZZZZZZZZZZZZ");
        assertThat(texts).map(Base32Ids::parse).isEqualTo(ids);
        assertThat(texts)
                .map(text -> Base32Ids.parse(text.toLowerCase(Locale.ROOT)))
                .isEqualTo(ids);
    }

    @Test
    void acceptsAliasesDashesAndWhitespace() {
        assertThat(Base32Ids.parse(" Oo000-00000-iLz\n")).isEqualTo(1024 + 32 + 31);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "000000000000",
                "00000000000000",
                "8000000000000",
                "000000000000U",
                "000000000000é",
                "000000-000000"
            })
    void rejectsMalformedText(String text) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Base32Ids.parse(text))
                .withMessageContaining("13 digits");
    }
}
