package dev.idgen;

import java.util.stream.LongStream;

/** Reserved ids in increasing order, computed on demand. It is immutable, and stays valid when its generator closes. */
public interface IdBlock {
    /** The maximum number of ids in one block. */
    long MAX_SIZE = 1_000_000_000;

    long size();

    /**
     * Returns the id at a zero-based index.
     *
     * @throws IndexOutOfBoundsException unless {@code index} is 0 to {@code size() - 1}
     */
    long get(long index);

    default LongStream stream() {
        return LongStream.range(0, size()).map(this::get);
    }
}
