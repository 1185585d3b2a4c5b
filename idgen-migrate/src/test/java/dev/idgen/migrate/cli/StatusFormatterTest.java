package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.RunStatus;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class StatusFormatterTest {
    private static final Optional<RunStatus> PAUSED = Optional.of(new RunStatus(
            "widen",
            List.of("a", "b"),
            true,
            RunStatus.Phase.COPY,
            1_500,
            9_000,
            0,
            Duration.ofSeconds(75),
            null,
            true,
            true,
            false,
            Duration.ofMillis(50),
            Duration.ofSeconds(5),
            20));

    @Test
    void textShowsProgressAndLimits() {
        assertThat(StatusFormatter.formatText(PAUSED))
                .contains("widen of a, b", "paused", "1,500 of ~9,000", "0:01:15", "--max-load 20 --postpone-swap");
    }

    @Test
    void jsonAlwaysHasAState() {
        assertThat(StatusFormatter.formatJson(Optional.empty())).isEqualToIgnoringWhitespace("{\"state\": \"none\"}");
        assertThat(StatusFormatter.formatJson(PAUSED))
                .containsIgnoringWhitespaces(
                        "\"state\": \"paused\"",
                        "\"phase\": \"copy\"",
                        "\"remainingSeconds\": 75",
                        "\"waitingFor\": null");
    }
}
