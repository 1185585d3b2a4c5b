package dev.idgen.lease;

/**
 * The stored state of one worker of one namespace. A store saves and returns every field unchanged, and interprets only
 * the key and the token. Times are Unix milliseconds. Strings are never null and have at most 255 characters.
 *
 * @param namespace forms the key together with the worker: 1 to 63 of the characters {@code a-z 0-9 . _ -}
 * @param worker 0 or greater, or {@link #HEADER}
 * @param token a new value for every write, which compare-and-set compares
 * @param owner random for each acquisition, and empty once released
 * @param floor the holder issues only ids with a later time
 * @param ceiling the latest id time that any holder has been allowed to use
 * @param fixed whether the holder requested this worker as its fixed worker
 * @param layout the writer's id layout and epoch
 * @param host the holder's host name and process, for diagnostics
 * @param address the holder's network address, for diagnostics
 * @param acquiredAt when the holder acquired the worker, by the store's clock if it has one
 * @param heartbeatAt when the holder last wrote, by the same clock
 */
public record LeaseRecord(
        String namespace,
        int worker,
        String token,
        String owner,
        long floor,
        long ceiling,
        boolean fixed,
        String layout,
        String host,
        String address,
        long acquiredAt,
        long heartbeatAt) {

    /** The worker number of the header record, which stores a namespace's layout and is never leased. */
    public static final int HEADER = -1;

    /** The owner of a worker that a database's {@code idgen_next_id()} uses permanently. This is a stored value. */
    public static final String DATABASE_OWNER = "database";

    public boolean isReleased() {
        return owner.isEmpty();
    }
}
