package dev.idgen.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.idgen.InvalidConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringApplication;
import org.springframework.context.support.GenericApplicationContext;

class SpringBootVersionCheckTest {
    private static void checkVersion(String version) {
        new SpringBootVersionCheck(version).initialize(new GenericApplicationContext());
    }

    @Test
    void everyApplicationRunsTheCheck() {
        assertThat(new SpringApplication().getInitializers()).hasAtLeastOneElementOfType(SpringBootVersionCheck.class);
    }

    @Test
    void rejectsSpringBoot3() {
        assertThatThrownBy(() -> checkVersion("3.5.16"))
                .isInstanceOf(InvalidConfigurationException.class)
                .hasMessageStartingWith(
                        "idgen requires Spring Boot 4 or later, but this application uses Spring Boot 3.5.16.");
    }

    @ParameterizedTest
    @ValueSource(strings = {"4.0.0", "4.3.0-SNAPSHOT", "10.0.0-M1"})
    void acceptsSpringBoot4AndLater(String version) {
        assertThatNoException().isThrownBy(() -> checkVersion(version));
    }
}
