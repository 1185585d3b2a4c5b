package dev.idgen.migrate.internal.references;

import java.util.List;
import java.util.Set;

/**
 * The name of a column, without its table's column prefix. {@code ord_buyer_id2} has the stem {@code [buyer]}, is
 * marked, and is numbered.
 *
 * @param stem the words before the id marker, or after it if it comes first, without numbers
 * @param marked whether the name has an id marker
 * @param markerFirst whether the marker comes first, so that a role may follow the table, as in {@code id_user_from}
 */
record ParsedName(List<String> stem, boolean marked, boolean markerFirst, boolean numbered) {
    static ParsedName parse(List<String> allWords) {
        List<String> words =
                allWords.stream().filter(word -> !Words.isNumber(word)).toList();
        boolean numbered = words.size() < allWords.size();
        List<String> stem = words.stream().dropWhile(Words.ID_MARKERS::contains).toList();
        boolean markerFirst = stem.size() < words.size();
        List<String> beforeMarker = stem.stream()
                .takeWhile(word -> !Words.ID_MARKERS.contains(word))
                .toList();
        // A name such as ref_count or user_id_type does not hold an id.
        if (!words.isEmpty()
                && (words.getLast().equals("count")
                        || (!markerFirst && words.getLast().equals(Words.stem("type"))))) {
            return new ParsedName(words, false, false, numbered);
        }
        return new ParsedName(beforeMarker, beforeMarker.size() < words.size(), markerFirst, numbered);
    }

    /** Whether the name is like {@code is_admin}, {@code num_pages} or {@code limit_per_user}. */
    boolean isFlagOrCount() {
        return !marked
                && !stem.isEmpty()
                && (Words.FLAG_AND_COUNT_PREFIXES.contains(stem.getFirst()) || stem.contains("per"));
    }

    boolean endsWithAny(Set<String> words) {
        return !stem.isEmpty() && words.contains(stem.getLast());
    }
}
