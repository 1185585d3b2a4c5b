package dev.idgen.migrate.internal.flow;

import java.util.Arrays;
import java.util.stream.IntStream;

/** Text with each character's offset in the definition, so that SQL inside a string literal can be edited too. */
final class SqlText {
    static final int NO_OFFSET = -2;

    final String text;
    private final int[] offsets;

    SqlText(String text, int[] offsets) {
        this.text = text;
        this.offsets = offsets;
    }

    static SqlText ofDefinition(String sql) {
        return new SqlText(sql, IntStream.range(0, sql.length()).toArray());
    }

    /** Returns text that is not part of the definition. */
    static SqlText ofGenerated(String text) {
        int[] offsets = new int[text.length()];
        Arrays.fill(offsets, NO_OFFSET);
        return new SqlText(text, offsets);
    }

    int getOffset(int index) {
        return offsets[index];
    }

    SqlText slice(int start, int end) {
        return new SqlText(text.substring(start, end), Arrays.copyOfRange(offsets, start, end));
    }

    SqlText append(SqlText other) {
        return new SqlText(
                text + other.text,
                IntStream.concat(Arrays.stream(offsets), Arrays.stream(other.offsets))
                        .toArray());
    }
}
