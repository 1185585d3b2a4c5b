package dev.idgen.migrate;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The result of {@link Migration#check}. Names have the form that {@link Migration.Builder#table} accepts.
 *
 * @param ready whether every key accepts Snowflake ids, no reference is undecided, and no earlier run is incomplete
 * @param interrupted a description of each incomplete run
 * @param undecidedReferences the likely references that are neither wide, accepted nor dismissed
 * @param refutedReferences the columns that look like references, but whose sampled values rule that out
 */
public record Report(
        boolean ready,
        List<String> interrupted,
        List<KeyStatus> keys,
        List<Reference> undecidedReferences,
        List<Reference> refutedReferences) {

    /**
     * The status of one key. Its family is the key column and every column that holds its values.
     *
     * @param highest the highest id that is in the table or that its counter has issued
     * @param limit the highest id that fits every column of the family, and that its sequence can generate
     * @param percentUsed {@code highest} as a percentage of {@code limit}
     * @param likelyReferences the undecided references to the key, with the evidence as their reason
     * @param routines the routines, triggers, views and other stored code that would reject a large id
     * @param idAboveGenerator the highest id if it is ahead of the generator, else null
     * @param problems the reasons why the key is not ready, each with its remedy
     * @param warnings other objects that may reject a large id
     */
    public record KeyStatus(
            String table,
            String column,
            String type,
            Step step,
            @Nullable GuardMode guard,
            boolean ready,
            long highest,
            long limit,
            double percentUsed,
            List<Member> family,
            List<Member> likelyReferences,
            List<Hazard> routines,
            @Nullable Long idAboveGenerator,
            List<String> problems,
            List<String> warnings) {}

    /** A column, as {@code table.column}, that holds or may hold a key. It is {@code wide} if a Snowflake id fits. */
    public record Member(String column, String type, boolean wide, String reason) {}

    /**
     * A narrow column that may hold a key although no foreign key says so.
     *
     * @param key the key as {@code table.column}, or null if the column may hold any key
     */
    public record Reference(
            String column, String type, @Nullable String key, List<String> evidence) {}

    /** Stored code, such as {@code function balance} or {@code policy own_rows}, and why it would reject a large id. */
    public record Hazard(String routine, String detail) {}

    /** Whether any key has likely references, routines or warnings. */
    public boolean needsReview() {
        return keys.stream()
                .anyMatch(key -> !key.likelyReferences.isEmpty() || !key.routines.isEmpty() || !key.warnings.isEmpty());
    }
}
