package dev.idgen.internal.util;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"0, PT0S", "500ms, PT0.5S", "' 20 S ', PT20S", "5m, PT5M", "1h, PT1H", "2d, PT48H", "pt5m, PT5M"})
    void parsesAmountWithUnitAndIsoSyntax(String text, Duration expected) {
        assertThat(Durations.parse(text)).contains(expected);
    }

    @Test
    void rejectsNumberWithoutUnit() {
        assertThat(Durations.parse("30")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "soon", "-1s", "-PT1S", "1.5s", "1w", "1000000000s", "PT9223372036854775807S"})
    void rejectsMalformedNegativeAndOversizedValues(String text) {
        assertThat(Durations.parse(text)).isEmpty();
    }
}
