package dev.idgen.forms;

import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

final class SampleIds {
    private SampleIds() {}

    /** Returns sorted ids of every magnitude, including the minimum and the maximum. */
    static List<Long> generate() {
        Random random = new Random(4);
        return LongStream.concat(
                        LongStream.of(0, Long.MAX_VALUE),
                        LongStream.generate(() -> random.nextLong() >>> (1 + random.nextInt(63)))
                                .limit(5000))
                .distinct()
                .sorted()
                .boxed()
                .toList();
    }
}
