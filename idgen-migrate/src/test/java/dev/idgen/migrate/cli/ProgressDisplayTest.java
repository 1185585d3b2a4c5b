package dev.idgen.migrate.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressDisplayTest {
    private static String renderProgress(boolean terminal) {
        StringWriter out = new StringWriter();
        AtomicLong seconds = new AtomicLong();
        ProgressDisplay display =
                new ProgressDisplay(new PrintWriter(out), terminal, () -> TimeUnit.SECONDS.toNanos(seconds.get()));
        display.rows("Copying t", 0, 100_000);
        seconds.set(1);
        display.rows("Copying t", 1_000, 100_000);
        seconds.set(25);
        display.rows("Copying t", 25_000, 100_000);
        display.rows("Copying t", 99_000, 99_000);
        return out.toString();
    }

    @Test
    void withoutATerminalItPrintsAPlainLineEveryFewSeconds() {
        assertThat(renderProgress(false).lines())
                .containsExactly(
                        "Copying t: 0 of ~100,000 rows",
                        "Copying t: 25,000 of ~100,000 rows, 1,000/s, 0:01:15 left",
                        "Copying t: 99,000 rows, done.");
    }

    @Test
    void onATerminalItRedrawsOneLine() {
        assertThat(renderProgress(true).strip())
                .contains("\rCopying t [#####---------------] 25,000 of")
                .doesNotContain("\n");
    }
}
