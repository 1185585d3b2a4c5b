package dev.idgen.migrate.internal.control;

import static org.assertj.core.api.Assertions.assertThat;

import dev.idgen.migrate.RunStatus.Phase;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class ProgressEstimatorTest {
    @Test
    void estimateCoversLaterPhasesAndIgnoresWaitsAndResumedRows() {
        AtomicLong seconds = new AtomicLong();
        ProgressEstimator estimator = new ProgressEstimator(() -> TimeUnit.SECONDS.toNanos(seconds.get()));
        estimator.planPhase(Phase.COPY, 1_000);
        estimator.planPhase(Phase.INDEX, 2_000);
        estimator.beginPhase(Phase.COPY);
        estimator.skipRows(500);
        assertThat(estimator.estimate().remainingSeconds()).isEqualTo(-1);

        estimator.setWaiting(true);
        seconds.set(60);
        estimator.setWaiting(false);
        seconds.set(70);
        estimator.addRows(100);

        // 400 rows at 10 a second, and 2,000 index entries at half the cost.
        assertThat(estimator.estimate()).isEqualTo(new ProgressEstimator.Estimate(Phase.COPY, 600, 1_000, 10, 140));
    }
}
