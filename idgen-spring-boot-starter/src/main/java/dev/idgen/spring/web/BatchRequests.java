package dev.idgen.spring.web;

import static dev.idgen.spring.internal.DisplayText.truncateInput;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.json.JsonParseException;
import org.springframework.boot.json.JsonParser;
import org.springframework.boot.json.JsonParserFactory;

/** Parses and validates the body of a batch request. The exception messages are safe to send to the client. */
final class BatchRequests {
    static final int MAX_BODY_BYTES = 1024;

    private static final int MAX_COUNT = 100_000;
    private static final String USAGE =
            " Send {\"count\":100} as application/json, with a count from 1 to " + MAX_COUNT + ".";
    /** Independent of the application's mapper, whose settings could rename or coerce the field. */
    private static final JsonParser JSON_PARSER = JsonParserFactory.getJsonParser();

    private BatchRequests() {}

    /**
     * Returns the number of ids that {@code body} requests.
     *
     * @throws IllegalArgumentException if the body is invalid
     */
    static int parseCount(byte[] body) {
        if (body.length > MAX_BODY_BYTES) {
            throw newBodyTooLongException();
        }
        Map<String, Object> fields = parseObject(body);
        if (fields == null) {
            throw new IllegalArgumentException("The body is not a JSON object." + USAGE);
        }
        return switch (fields.get("count")) {
            case null -> throw new IllegalArgumentException("The body has no count field." + USAGE);
            case Number count when isValidCount(count.doubleValue()) -> count.intValue();
            case Number count ->
                throw new IllegalArgumentException("The count is " + truncateInput(count)
                        + ". Request an integer from 1 to " + MAX_COUNT + ", and send several requests for more ids.");
            case Object count ->
                throw new IllegalArgumentException(
                        "The count '" + truncateInput(count) + "' is not a JSON number." + USAGE);
        };
    }

    static IllegalArgumentException newBodyTooLongException() {
        return new IllegalArgumentException("The body is longer than " + MAX_BODY_BYTES + " bytes." + USAGE);
    }

    private static boolean isValidCount(double count) {
        return count >= 1 && count <= MAX_COUNT && count == Math.rint(count);
    }

    private static @Nullable Map<String, Object> parseObject(byte[] body) {
        try {
            return JSON_PARSER.parseMap(new String(body, StandardCharsets.UTF_8));
        } catch (JsonParseException _) {
            return null;
        }
    }
}
