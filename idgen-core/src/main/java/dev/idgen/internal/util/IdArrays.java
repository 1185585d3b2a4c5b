package dev.idgen.internal.util;

/** Allocates the array that {@code nextIds} returns, with the same size check for every generator. */
public final class IdArrays {
    private IdArrays() {}

    public static long[] allocate(int count, int maxCount) {
        if (count < 0 || count > maxCount) {
            throw new IllegalArgumentException("Cannot return " + count + " ids: count must be 0 to " + maxCount
                    + ". Request more ids in several calls.");
        }
        return new long[count];
    }
}
