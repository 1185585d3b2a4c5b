package dev.idgen;

import dev.idgen.internal.util.IdArrays;
import org.jspecify.annotations.Nullable;

/** A source of unique, increasing 64-bit ids. Implementations are thread-safe. */
public interface IdGenerator {
    /** The maximum number of ids that one call of {@link #nextIds} returns. */
    int MAX_BATCH = 10_000_000;

    /**
     * Returns an id that is greater than every id that this generator has returned.
     *
     * @throws NoIdAvailableException if no id can be issued safely
     * @throws IdGenException of another type if the call has to {@linkplain ManagedGenerator#acquire acquire} and that fails
     */
    long nextId();

    /**
     * Returns {@code count} ids in increasing order. They need not be consecutive.
     *
     * @throws IllegalArgumentException unless {@code count} is 0 to {@value #MAX_BATCH}
     * @throws IdGenException in the same cases as {@link #nextId}
     */
    default long[] nextIds(int count) {
        long[] ids = IdArrays.allocate(count, MAX_BATCH);
        for (int i = 0; i < count; i++) {
            ids[i] = nextId();
        }
        return ids;
    }

    /** The layout that decodes this generator's ids, or null if they have no fields. */
    default @Nullable IdLayout layout() {
        return null;
    }
}
