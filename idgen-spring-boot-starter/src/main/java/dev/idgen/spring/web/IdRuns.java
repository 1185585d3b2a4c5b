package dev.idgen.spring.web;

import java.util.function.LongConsumer;
import java.util.stream.LongStream;

/** Ids as runs with a constant step. A generator's ids form a few such runs, so a pending response needs little memory. */
final class IdRuns {
    /** For each run: the first id, the step and the number of ids. */
    private final long[] runs;

    IdRuns(long[] ids) {
        LongStream.Builder builder = LongStream.builder();
        int start = 0;
        while (start < ids.length) {
            int end = start + 1;
            long step = end < ids.length ? ids[end] - ids[start] : 0;
            while (end < ids.length && ids[end] - ids[end - 1] == step) {
                end++;
            }
            builder.add(ids[start]).add(step).add(end - start);
            start = end;
        }
        runs = builder.build().toArray();
    }

    void forEachId(LongConsumer action) {
        for (int run = 0; run < runs.length; run += 3) {
            for (long index = 0; index < runs[run + 2]; index++) {
                action.accept(runs[run] + index * runs[run + 1]);
            }
        }
    }
}
