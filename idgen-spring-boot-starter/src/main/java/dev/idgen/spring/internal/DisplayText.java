package dev.idgen.spring.internal;

import java.util.Locale;

/** Formats values for responses, error messages and metric tags. */
public final class DisplayText {
    private static final int MAX_INPUT_LENGTH = 40;

    private DisplayText() {}

    /** Returns the constant's name in lower case, such as {@code on_reserve}. */
    public static String formatConstant(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    /** Limits the length of a client's input, so that an error message can quote it. */
    public static String truncateInput(Object input) {
        String text = input.toString();
        return text.length() > MAX_INPUT_LENGTH ? text.substring(0, MAX_INPUT_LENGTH) + "..." : text;
    }
}
