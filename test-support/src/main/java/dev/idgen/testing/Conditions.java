package dev.idgen.testing;

import java.time.Duration;
import java.util.concurrent.Callable;
import org.awaitility.Awaitility;

/** Polls for a condition that another thread or process makes true. */
public final class Conditions {
    private Conditions() {}

    /** Polls {@code condition} every 10 ms. The timeout is a minute, because only a failing test reaches it. */
    public static void waitUntil(Callable<Boolean> condition) {
        Awaitility.await()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(10))
                .atMost(Duration.ofMinutes(1))
                .until(condition);
    }
}
