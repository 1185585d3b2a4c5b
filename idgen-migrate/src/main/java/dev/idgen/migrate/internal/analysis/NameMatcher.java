package dev.idgen.migrate.internal.analysis;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds values whose names suggest a reference to a key, such as {@code createdByUserId} for {@code users.id}. */
public final class NameMatcher<T> {
    private static final Pattern WORD_BOUNDARY = Pattern.compile("[^\\p{L}\\p{N}]+|(?<=\\p{Ll})(?=\\p{Lu})");
    private static final Set<String> COMMON_KEY_NAMES = Set.of("id", "pk", "key", "no", "nr", "number", "seq", "code");

    private final Map<String, List<T>> valuesBySuffix = new HashMap<>();

    public void add(String name, T value) {
        listSuffixes(name).forEach(suffix -> Catalog.appendValue(valuesBySuffix, suffix, value));
    }

    public List<T> findMatches(ColumnName key) {
        Set<String> names = new LinkedHashSet<>();
        String column = listSuffixes(key.name()).getFirst();
        if (!COMMON_KEY_NAMES.contains(column)) {
            names.add(column);
        }
        String table = listSuffixes(key.table().name().replaceFirst("(?i)^(t|tb|tbl|app)_", ""))
                .getFirst();
        for (String singular : List.of(
                table, table.replaceFirst("s$", ""), table.replaceFirst("es$", ""), table.replaceFirst("ies$", "y"))) {
            names.addAll(
                    List.of(singular + "id", singular + column, singular + "fk", "id" + singular, "fk" + singular));
        }
        return names.stream()
                .flatMap(name -> valuesBySuffix.getOrDefault(name, List.of()).stream())
                .distinct()
                .toList();
    }

    /** For {@code manager_staff_id}, returns {@code managerstaffid}, {@code staffid} and {@code id}. */
    private static List<String> listSuffixes(String name) {
        List<String> words = List.of(WORD_BOUNDARY.split(name, -1));
        return IntStream.range(0, words.size())
                .mapToObj(start ->
                        String.join("", words.subList(start, words.size())).toLowerCase(Locale.ROOT))
                .toList();
    }
}
