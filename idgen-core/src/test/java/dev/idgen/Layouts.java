package dev.idgen;

import dev.idgen.internal.util.LayoutMath;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Collections;
import java.util.Random;

/** Random layouts, for properties that must hold in all of them. Each covers the years 2026 to 2040. */
public final class Layouts {
    private Layouts() {}

    public static IdLayout createRandom(Random random) {
        IdLayout.Field[] order = IdLayout.Field.values();
        Collections.shuffle(Arrays.asList(order), random);
        return IdLayout.DEFAULT.toBuilder()
                .epoch(Instant.ofEpochMilli(1_700_000_000_000L + random.nextLong(60_000_000_000L)))
                .tick(Duration.ofMillis(random.nextBoolean() ? 1 : 1 + random.nextInt(10)))
                .timeBits(39 + random.nextInt(3))
                .tenantBits(random.nextInt(4))
                .datacenterBits(random.nextInt(4))
                .machineBits(3 + random.nextInt(4))
                .sequenceBits(4 + random.nextInt(7))
                .order(order)
                .build();
    }

    /** Gives tests in other packages access to the package-private accessor. */
    public static LayoutMath getMath(IdLayout layout) {
        return layout.getMath();
    }

    /** A random layout with the field order that a generator with several workers requires. */
    static IdLayout createRandomWithWorkerFirst(Random random) {
        return createRandom(random).toBuilder()
                .order(IdLayout.Field.WORKER, IdLayout.Field.SEQUENCE)
                .build();
    }
}
