package dev.idgen.internal.util;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingReaderTest {
    private static final String NAME = "idgen.worker.pod-name";

    @ParameterizedTest
    @ValueSource(strings = {"idgen.worker.pod-name", "idgen.worker.podName", "IDGEN.WORKER.POD_NAME"})
    void findsPropertyInAnySpelling(String key) {
        assertThat(SettingReader.findRawValue(NAME, Map.of(), Map.of(key, 7))).isEqualTo("7");
    }

    @ParameterizedTest
    @ValueSource(strings = {"IDGEN_WORKER_PODNAME", "IDGEN_WORKER_POD_NAME"})
    void variableTakesPrecedenceOverProperty(String variable) {
        assertThat(SettingReader.findRawValue(NAME, Map.of(variable, "shop-1"), Map.of(NAME, "shop-2")))
                .isEqualTo("shop-1");
    }

    @Test
    void blankValueCountsAsUnset() {
        SettingReader reader = new SettingReader(_ -> " \n");

        assertThat(reader.find(Settings.HIBERNATE_SCHEMA_CHECK)).isEmpty();
        assertThat(reader.get(Settings.HIBERNATE_SCHEMA_CHECK)).isTrue();
    }

    @Test
    void malformedValueIsReportedWithAllowedValues() {
        assertThatThrownBy(() -> new SettingReader(_ -> "yes").get(Settings.API_ENABLED))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessage("idgen.api.enabled is 'yes'. Set it to true or false.");
    }
}
