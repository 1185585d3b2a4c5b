package dev.idgen.migrate.internal.analysis;

import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the columns that a trigger's INSERT fills directly from a column of its row. They join that column's family. */
public final class RoutineScanner {
    private static final String IDENTIFIER = "[\\w$]++";
    private static final Pattern COMMENT =
            Pattern.compile("--[^\\n]*+|/\\*.*?\\*/|^\\s*+#[^\\n]*+", Pattern.DOTALL | Pattern.MULTILINE);
    private static final Pattern INSERT = Pattern.compile("\\binto\\s++(?:(" + IDENTIFIER + ")\\.)?(" + IDENTIFIER
            + ")\\s*+\\(([^()]*+)\\)\\s*+(?:values?\\s*+\\(|select\\s)([^;]*+)");
    private static final Pattern ROW_FIELD = Pattern.compile("(?:new|old)\\.(" + IDENTIFIER + ")");

    /** A trigger that inserts a column of its own table into {@code target}. */
    record Copy(String trigger, Column target) {}

    private final Catalog catalog;
    private final Map<String, List<TableName>> tablesByName = new HashMap<>();
    private final Map<ColumnName, List<Copy>> copies = new HashMap<>();

    public RoutineScanner(Catalog catalog) {
        this.catalog = catalog;
        catalog.getTables().forEach(table -> Catalog.appendValue(tablesByName, normalizeSql(table.name()), table));
        catalog.getRoutines().forEach(this::scanRoutine);
    }

    List<Copy> getCopies(ColumnName source) {
        return copies.getOrDefault(source, List.of());
    }

    private void scanRoutine(Routine routine) {
        String label = routine.kind() + " " + catalog.formatName(routine.name());
        String body = normalizeSql(COMMENT.matcher(routine.body()).replaceAll(" "));
        TableName table = routine.table();
        if (table != null) {
            INSERT.matcher(body).results().forEach(insert -> findCopies(label, table, insert));
        }
    }

    private void findCopies(String trigger, TableName source, MatchResult insert) {
        String schema = insert.group(1) != null ? insert.group(1) : normalizeSql(source.schema());
        List<String> targets = splitAtCommas(insert.group(3));
        List<String> values = splitAtCommas(insert.group(4));
        for (TableName table : tablesByName.getOrDefault(insert.group(2), List.of())) {
            for (int i = 0; i < Math.min(targets.size(), values.size()); i++) {
                Matcher field = ROW_FIELD.matcher(values.get(i));
                Optional<Column> target = catalog.findColumn(table.column(targets.get(i)));
                if (normalizeSql(table.schema()).equals(schema) && field.matches() && target.isPresent()) {
                    catalog.findColumn(source.column(field.group(1)))
                            .ifPresent(column ->
                                    Catalog.appendValue(copies, column.id(), new Copy(trigger, target.get())));
                }
            }
        }
    }

    /** Splits at top-level commas, up to the first unmatched closing parenthesis. */
    static List<String> splitAtCommas(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        int end = 0;
        for (boolean quoted = false; end < list.length() && (quoted || depth > 0 || list.charAt(end) != ')'); end++) {
            char character = list.charAt(end);
            quoted ^= character == '\'';
            if (!quoted && (character == '(' || character == ')')) {
                depth += character == '(' ? 1 : -1;
            } else if (!quoted && character == ',' && depth == 0) {
                items.add(list.substring(start, end).strip());
                start = end + 1;
            }
        }
        items.add(list.substring(start, end).strip());
        return items;
    }

    private static String normalizeSql(String sql) {
        return sql.replaceAll("[`\"]", "").toLowerCase(Locale.ROOT);
    }
}
