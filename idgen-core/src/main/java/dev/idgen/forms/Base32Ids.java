package dev.idgen.forms;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** Encodes an id as 13 characters of Crockford's base 32, which sort as the ids do. TSIDs use the same text form. */
public final class Base32Ids {
    private static final int LENGTH = 13;
    private static final byte[] DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ".getBytes(StandardCharsets.US_ASCII);
    private static final byte[] VALUES = new byte[128];

    static {
        Arrays.fill(VALUES, (byte) -1);
        for (byte value = 0; value < DIGITS.length; value++) {
            VALUES[DIGITS[value]] = value;
            VALUES[Character.toLowerCase(DIGITS[value])] = value;
        }
        "Oo".chars().forEach(alias -> VALUES[alias] = 0);
        "IiLl".chars().forEach(alias -> VALUES[alias] = 1);
    }

    private Base32Ids() {}

    /**
     * Encodes an id in upper case.
     *
     * @throws IllegalArgumentException if the id is negative
     */
    public static String format(long id) {
        Arguments.requireNonNegativeId(id);
        // One concatenation writes directly into the string. An array would be filled and then copied.
        return "" + getDigit(id, 12) + getDigit(id, 11) + getDigit(id, 10) + getDigit(id, 9) + getDigit(id, 8)
                + getDigit(id, 7)
                + getDigit(id, 6) + getDigit(id, 5) + getDigit(id, 4) + getDigit(id, 3) + getDigit(id, 2)
                + getDigit(id, 1)
                + getDigit(id, 0);
    }

    private static char getDigit(long id, int index) {
        // The mask tells the JIT compiler that the character fits in one byte.
        return (char) (DIGITS[(int) (id >>> (5 * index)) & 31] & 127);
    }

    /**
     * Decodes an id in either case. Reads O as 0, and I and L as 1, and ignores dashes and surrounding whitespace.
     *
     * @throws IllegalArgumentException if the text is not an encoded id
     */
    public static long parse(String text) {
        String digits = text.length() == LENGTH || text.length() > 100
                ? text
                : text.strip().replace("-", "");
        if (digits.length() != LENGTH) {
            throw newMalformedException(text);
        }
        long id = 0;
        int invalid = 0;
        for (int i = 0; i < LENGTH; i++) {
            char digit = digits.charAt(i);
            int value = VALUES[digit & 127];
            invalid |= value | (127 - digit);
            id = id << 5 | value;
        }
        if (invalid < 0 || VALUES[digits.charAt(0)] > 7) {
            throw newMalformedException(text);
        }
        return id;
    }

    private static IllegalArgumentException newMalformedException(String text) {
        return new IllegalArgumentException(Arguments.quote(text)
                + " is not an id: expected 13 digits or letters other than U, from 0000000000000 to 7ZZZZZZZZZZZZ.");
    }
}
