package dev.idgen.migrate.internal.schema;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Builds the names of idgen-migrate's own database objects, and parses and formats the names that users type. */
public final class Identifiers {
    /** The start of the names of the triggers, functions and checks that keep a shadow equal to its source. */
    public static final String SYNC_PREFIX = "idgen_sync_";

    private static final Pattern IDGEN_OBJECT_NAME = Pattern.compile(
            "(?i)[~!]?idgen_((migration|probe|gate|ticket|guard|new|old|kept\\d*|sync|copy|default|reject)(_.*)?"
                    + "|sql_ids|counter|next_id|advance_counter|fail|timestamp|worker|first_id_at)",
            Pattern.DOTALL);
    private static final Pattern UNQUOTED_NAME = Pattern.compile("[\\p{L}\\p{N}_$]+");
    private static final Pattern NAME_PART =
            Pattern.compile("\\G\\s*(?:\"((?:[^\"]|\"\")+)\"|`((?:[^`]|``)+)`|([^.\"`]+?))\\s*(\\.|$)");

    /** Leaves room below PostgreSQL's 63 bytes and MySQL's 64 characters for a suffix such as {@code _chk_12}. */
    private static final int MAX_BYTES = 54;

    private Identifiers() {}

    /** Returns {@code idgen_<role>_<baseName>}, with a digest for a long name. This is a stored format. */
    public static String buildObjectName(String role, String baseName) {
        String name = "idgen_" + role + "_" + baseName;
        if (name.getBytes(UTF_8).length <= MAX_BYTES) {
            return name;
        }
        return "idgen_" + role + "_" + computeDigest(baseName);
    }

    public static String computeDigest(String text) {
        return UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).toString().replace("-", "");
    }

    public static boolean isIdgenObject(String name) {
        return IDGEN_OBJECT_NAME.matcher(name).matches();
    }

    /** Quotes {@code name} only if {@link #splitQualifiedName} requires that. */
    public static String formatName(String name) {
        return UNQUOTED_NAME.matcher(name).matches() ? name : '"' + name.replace("\"", "\"\"") + '"';
    }

    /** Splits a name such as {@code sales."Order Items".id} into its parts. Returns no parts if it is malformed. */
    public static List<String> splitQualifiedName(String text) {
        List<String> parts = new ArrayList<>();
        Matcher part = NAME_PART.matcher(text);
        while (part.find()) {
            if (part.group(1) != null) {
                parts.add(part.group(1).replace("\"\"", "\""));
            } else {
                parts.add(part.group(2) != null ? part.group(2).replace("``", "`") : part.group(3));
            }
            if (part.group(4).isEmpty()) {
                return parts;
            }
        }
        return List.of();
    }
}
