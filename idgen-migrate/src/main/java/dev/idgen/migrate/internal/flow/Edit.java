package dev.idgen.migrate.internal.flow;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Replaces the characters of a definition from {@code start} up to {@code end}. */
record Edit(int start, int end, String replacement) {

    /** Returns the edits that insert {@code prefix} and {@code suffix} around a range. */
    static List<Edit> enclose(int start, int end, String prefix, String suffix) {
        return start < 0 || end < 0 ? List.of() : List.of(new Edit(start, start, prefix), new Edit(end, end, suffix));
    }

    static String applyAll(String sql, Collection<Edit> edits) {
        StringBuilder result = new StringBuilder();
        int position = 0;
        for (Edit edit : edits.stream()
                .sorted(Comparator.comparingInt(Edit::start).thenComparingInt(Edit::end))
                .toList()) {
            if (edit.start >= position && edit.end >= edit.start) {
                result.append(sql, position, edit.start).append(edit.replacement);
                position = edit.end;
            }
        }
        return result.append(sql, position, sql.length()).toString();
    }
}
