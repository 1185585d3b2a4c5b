package dev.idgen.internal.util;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses non-negative durations such as {@code 500ms} or {@code PT5M}, ignoring case and surrounding whitespace. */
public final class Durations {
    private static final Pattern AMOUNT_AND_UNIT = Pattern.compile("(\\d{1,9})\\s*(ms|s|m|h|d)");

    /** The largest value of {@link #AMOUNT_AND_UNIT}, so that {@code toMillis()} never overflows. */
    private static final Duration MAX_DURATION = Duration.ofDays(999_999_999);

    private Durations() {}

    /** Returns empty if the text is malformed. A number other than 0 is malformed without a unit. */
    public static Optional<Duration> parse(String text) {
        String value = text.strip().toLowerCase(Locale.ROOT);
        if (value.equals("0")) {
            return Optional.of(Duration.ZERO);
        }
        Matcher parts = AMOUNT_AND_UNIT.matcher(value);
        if (parts.matches()) {
            long amount = Long.parseLong(parts.group(1));
            return Optional.of(
                    switch (parts.group(2)) {
                        case "ms" -> Duration.ofMillis(amount);
                        case "s" -> Duration.ofSeconds(amount);
                        case "m" -> Duration.ofMinutes(amount);
                        case "h" -> Duration.ofHours(amount);
                        default -> Duration.ofDays(amount);
                    });
        }
        try {
            return Optional.of(Duration.parse(value))
                    .filter(duration -> !duration.isNegative() && duration.compareTo(MAX_DURATION) <= 0);
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}
