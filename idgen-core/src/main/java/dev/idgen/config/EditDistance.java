package dev.idgen.config;

/** Compares strings by their edits. An edit inserts, deletes or replaces a character, or swaps two adjacent ones. */
final class EditDistance {
    private EditDistance() {}

    /** The time grows exponentially with {@code maxDistance}, which is meant to be 2 or less. */
    static boolean isAtMost(String first, String second, int maxDistance) {
        if (Math.abs(first.length() - second.length()) > maxDistance) {
            return false;
        }
        int index = 0;
        int commonLength = Math.min(first.length(), second.length());
        while (index < commonLength && first.charAt(index) == second.charAt(index)) {
            index++;
        }
        if (index == commonLength) {
            return true;
        }
        if (maxDistance == 0) {
            return false;
        }
        boolean swapped = index + 1 < commonLength
                && first.charAt(index) == second.charAt(index + 1)
                && first.charAt(index + 1) == second.charAt(index);
        return isAtMost(first.substring(index + 1), second.substring(index + 1), maxDistance - 1)
                || isAtMost(first.substring(index + 1), second.substring(index), maxDistance - 1)
                || isAtMost(first.substring(index), second.substring(index + 1), maxDistance - 1)
                || (swapped && isAtMost(first.substring(index + 2), second.substring(index + 2), maxDistance - 1));
    }
}
