package dev.idgen.internal.allocation;

import dev.idgen.IdGenException;
import dev.idgen.IdLayout;
import dev.idgen.Layouts;
import dev.idgen.internal.util.DaemonThreads;
import dev.idgen.internal.util.LayoutMath;
import dev.idgen.internal.util.Platform;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.junit.jupiter.api.Test;

/**
 * Model-checks interleavings of issuing and sealing: every result must equal that of some sequential execution. So no
 * id is a duplicate, out of order, or above the tick that sealing returned.
 */
public class IssuerLincheckTest {
    /** Two ids per millisecond, so that most calls reach a sequence overflow or the limit. */
    private static final IdLayout LAYOUT = IdLayout.of(IdLayout.DEFAULT.epoch(), 0, 12, 1);

    private static final LayoutMath LAYOUT_MATH = Layouts.getMath(LAYOUT);
    private static final long NOW_TICK = 100;
    private static final Instant CLOCK_TIME = LAYOUT.epoch().plusMillis(NOW_TICK);

    @Test
    void issuingAndSealingAreLinearizable() {
        new ModelCheckingOptions()
                .threads(3)
                .actorsPerThread(2)
                .actorsBefore(1)
                .actorsAfter(1)
                .iterations(10)
                .invocationsPerIteration(300)
                .check(IssuerOperations.class);
    }

    public static class IssuerOperations {
        private final IdClock clock = new IdClock(() -> CLOCK_TIME, LAYOUT_MATH, null);
        private final Issuer issuer = new Issuer(
                LAYOUT_MATH,
                clock,
                new Platform() {
                    @Override
                    public long nanoTime() {
                        return 0;
                    }

                    @Override
                    public int nextRandomInt(int bound) {
                        return 0;
                    }
                },
                Runnable::run,
                _ -> new ClosedRangeSource());
        private final Range range = issuer.openRange(List.of(1), -1, createBounds());

        /** The renewal deadline has passed, so that no operation blocks. */
        private static RangeBounds createBounds() {
            return new RangeBounds(NOW_TICK, NOW_TICK + 1, false, new AtomicReference<>(0L));
        }

        @Operation
        public List<Long> nextId() {
            try {
                return List.of(issuer.nextId());
            } catch (IdGenException _) {
                return List.of();
            }
        }

        @Operation
        public List<Long> nextIds() {
            try {
                return Arrays.stream(issuer.nextIds(1)).boxed().toList();
            } catch (IdGenException _) {
                return List.of();
            }
        }

        @Operation
        public void observe() {
            try {
                new RangeAdvancer(issuer, clock, LAYOUT_MATH, true)
                        .advancePastId(LAYOUT.lastIdAt(CLOCK_TIME), Duration.ZERO, _ -> false);
            } catch (IdGenException _) {
                // The range is sealed. The results of the other operations reflect that.
            }
        }

        @Operation
        public long seal() {
            return range.seal();
        }
    }

    private static final class ClosedRangeSource implements RangeSource {
        @Override
        public void acquire() {
            throw DaemonThreads.newClosedException();
        }

        @Override
        public void requestRenewal() {}

        @Override
        public RuntimeException getLastFailure() {
            return null;
        }

        @Override
        public void suspend() {}

        @Override
        public void close() {}
    }
}
