package dev.idgen.migrate.internal.references;

import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Splits names into word stems, and holds the English words from which names of references are commonly built. */
final class Words {
    private static final Pattern BOUNDARY = Pattern.compile(
            "[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})|(?<=\\p{Lu})(?=\\p{Lu}\\p{Ll}{2})|(?<=\\p{L})(?=\\p{N})");
    private static final Pattern ENDING = Pattern.compile("(?<=..)[se]+$");
    private static final Pattern PLURAL = Pattern.compile("(?is).*(?<![suia]|serie|specie|new)s");

    /** Words that mark a column as an id. */
    static final Set<String> ID_MARKERS = stemAll("id fk pk ref");

    /** Names of keys that do not identify their table. */
    static final Set<String> COMMON_KEY_NAMES = stemAll("id pk key no nr num number seq code n oid");

    /** Words that can take the place of an id marker after the name of a table, as in {@code patient_no}. */
    static final Set<String> KEY_SUFFIXES = stemAll("key no nr num number seq oid");

    /** Words that a table of definitions adds to the name of what it defines, as in {@code customer_master}. */
    static final Set<String> DEFINITION_WORDS = stemAll("def definition master mst lookup dim");

    /** Last words of columns that hold a quantity, such as {@code sort_order}. */
    static final Set<String> QUANTITIES = stemAll("order count position rank size length level number year month day"
            + " hour minute second date time timestamp version weight score rating total amount quantity price age index"
            + " width height duration priority limit offset sequence line step point value");

    static final Set<String> FLAG_AND_COUNT_PREFIXES = stemAll("is has can allow enable show use num max min total");

    static final Set<String> HIERARCHY_ROLES = stemAll(
            "parent root child ancestor descendant previous prev next predecessor successor original duplicate");

    /** Words that give the role of a reference, but not its table. */
    static final Set<String> GENERIC_ROLES = stemAll(
            "from to new old source target src dst dest left right a b item entity object record rec row subject resource");

    /** Words that on their own name one row of a history, as in {@code document.latest}. */
    static final Set<String> ROW_SELECTORS = stemAll("latest newest earliest oldest");

    static final Set<String> PERSON_ROLES = stemAll("by owner author creator modifier updater editor assignee reviewer"
            + " approver sender recipient receiver manager requester reporter moderator voter follower inviter");

    /** The usual names of the table to which a person's role refers, most likely first. */
    static final List<String> PERSON_TABLES = split("user account person member employee staff editor author");

    /** Words that a copy or an extension of a table adds to its name. */
    static final Set<String> COPY_WORDS = stemAll("aud audit history hist log archive archived deleted backup bak copy"
            + " old version revision snapshot meta metadata detail extra ext info data profile");

    static final Set<String> ARCHIVE_WORDS = stemAll("archive history deleted trash");

    /** Words that end the name of the type column of a polymorphic pair, such as {@code item_type}. */
    static final Set<String> TYPE_WORDS = stemAll("type class kind table tbl model entity");

    private Words() {}

    /** Returns stems that are equal for singular and plural, such as {@code [order, categori]}. */
    static List<String> split(String name) {
        return Arrays.stream(BOUNDARY.split(name))
                .filter(word -> !word.isEmpty())
                .map(Words::stem)
                .toList();
    }

    static String stem(String word) {
        String lowerCase = word.toLowerCase(Locale.ROOT);
        return switch (lowerCase) {
            case "people" -> "person";
            case "children" -> "child";
            default -> {
                String stem = ENDING.matcher(lowerCase).replaceFirst("");
                yield stem.endsWith("y") ? stem.substring(0, stem.length() - 1) + "i" : stem;
            }
        };
    }

    static boolean isPlural(String name) {
        return PLURAL.matcher(name).matches();
    }

    static boolean isNumber(String word) {
        return Character.isDigit(word.charAt(0));
    }

    /** Joins without a separator, so that {@code order_item}, {@code OrderItem} and {@code orderitem} are equal. */
    static String join(List<String> words) {
        return String.join("", words);
    }

    static List<String> dropFirst(List<String> words, int count) {
        return words.subList(count, words.size());
    }

    private static Set<String> stemAll(String words) {
        return split(words).stream().collect(Collectors.toUnmodifiableSet());
    }
}
