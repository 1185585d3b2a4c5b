package dev.idgen.config;

import static dev.idgen.internal.util.Settings.SEGMENT_START_ABOVE;

import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.SettingReader;
import java.util.ArrayList;
import java.util.List;

/** The parsed entries of {@code idgen.segment.start-above}. */
record SegmentLowerBounds(List<Long> numbers, List<String> columns) {
    static SegmentLowerBounds read(SettingReader settings) {
        List<String> entries = settings.find(SEGMENT_START_ABOVE).orElse(List.of());
        List<Long> numbers = new ArrayList<>();
        List<String> columns = new ArrayList<>();
        boolean followsNumber = false;
        for (String entry : entries) {
            boolean isColumn = entry.contains(".") && entry.codePoints().anyMatch(Character::isLetter);
            if (isColumn) {
                columns.add(entry);
            } else if (followsNumber && entry.matches("[0-9]{3}|0[0-9]*")) {
                // Read as a list, 1,000,000 would start the ids at 2.
                throw createException(String.join(",", entries));
            } else {
                numbers.add(parseNumber(entry));
            }
            followsNumber = !isColumn;
        }
        return new SegmentLowerBounds(numbers, columns);
    }

    private static long parseNumber(String entry) {
        try {
            long number = Long.parseLong(entry);
            if (number < 0) {
                throw createException(entry);
            }
            return number;
        } catch (NumberFormatException _) {
            throw createException(entry);
        }
    }

    private static InvalidConfigurationException createException(String value) {
        return SEGMENT_START_ABOVE.invalidValue(
                value,
                "one non-negative 64-bit number without thousands separators, such as 1000000, or to columns written"
                        + " as table.column. Commas separate the entries of the list");
    }
}
