package dev.idgen.internal.util;

import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * The syntax of a setting's values. Ranges are checked by the builders, which plain Java code also calls.
 *
 * @param javaType the type in the Spring configuration metadata
 * @param allowedValues a phrase that completes "Set it to ..."
 * @param suggestedValues the values that an IDE offers
 * @param parser returns empty for a malformed value
 * @param <T> the type of the parsed value
 */
public record SettingType<T>(
        String javaType, String allowedValues, List<String> suggestedValues, Function<String, Optional<T>> parser) {

    public static final SettingType<Boolean> BOOLEAN = new SettingType<>(
            "java.lang.Boolean",
            "true or false",
            List.of(),
            value -> findChoice(List.of("true", "false"), value).map(Boolean::valueOf));

    public static final SettingType<Instant> INSTANT = new SettingType<>(
            "java.time.Instant",
            "an instant with its zone, such as 2025-01-01T00:00:00Z, or Unix milliseconds",
            List.of(),
            SettingType::parseInstant);

    /** Accepts any text. The code that uses the value validates it. */
    public static SettingType<String> ofString(String allowedValues, String... suggestedValues) {
        return new SettingType<>("java.lang.String", allowedValues, List.of(suggestedValues), Optional::of);
    }

    /** Accepts one of {@code choices} in any case, with or without dashes or underscores, and returns it as declared. */
    public static SettingType<String> ofChoices(String... choices) {
        List<String> values = List.of(choices);
        String allowedValues = String.join(", ", values.subList(0, values.size() - 1)) + " or " + values.getLast();
        return new SettingType<>("java.lang.String", allowedValues, values, value -> findChoice(values, value));
    }

    /** Accepts an integer. {@code range} is a phrase such as "from 1 to 64". */
    public static SettingType<Integer> ofInteger(String range) {
        return new SettingType<>("java.lang.Integer", "an integer " + range, List.of(), SettingType::parseInteger);
    }

    /** Accepts the syntax of {@link Durations#parse}. {@code range} is a phrase such as "from 1ms to 1s". */
    public static SettingType<Duration> ofDuration(String range) {
        return new SettingType<>(
                "java.time.Duration", "a duration with its unit, " + range, List.of(), Durations::parse);
    }

    /** Accepts comma-separated entries, and drops blank ones. */
    public static SettingType<List<String>> ofList(String entries) {
        return new SettingType<>(
                "java.util.List<java.lang.String>",
                "a comma-separated list of " + entries,
                List.of(),
                value -> Optional.of(Stream.of(value.split(","))
                        .map(String::strip)
                        .filter(entry -> !entry.isEmpty())
                        .toList()));
    }

    /** Accepts at most nine digits, so that the sum of two values cannot overflow. */
    public static Optional<Integer> parseInteger(String value) {
        return value.matches("[+-]?[0-9]{1,9}") ? Optional.of(Integer.parseInt(value)) : Optional.empty();
    }

    private static Optional<String> findChoice(List<String> choices, String value) {
        return choices.stream()
                .filter(choice -> SettingReader.normalize(choice).equals(SettingReader.normalize(value)))
                .findAny();
    }

    private static Optional<Instant> parseInstant(String value) {
        try {
            // Fewer digits would be Unix seconds or a year. Without a zone, each machine would read another instant.
            return Optional.of(
                    value.matches("0|[0-9]{12,15}")
                            ? Instant.ofEpochMilli(Long.parseLong(value))
                            : OffsetDateTime.parse(value).toInstant());
        } catch (DateTimeParseException _) {
            return Optional.empty();
        }
    }
}
