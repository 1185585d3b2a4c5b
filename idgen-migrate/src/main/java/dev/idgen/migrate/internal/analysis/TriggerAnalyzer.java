package dev.idgen.migrate.internal.analysis;

import dev.idgen.migrate.internal.schema.InsertTrigger;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.SqlText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds what a BEFORE INSERT trigger and the routines that it calls do to a column. An assignment counts as overwriting
 * unless it provably does not.
 */
final class TriggerAnalyzer {
    enum Effect {
        NONE,
        FILLS_IF_MISSING,
        OVERWRITES
    }

    /** Replaces {@code NEW.column} in the analyzed text. */
    private static final String ID = "@@id";

    private static final Pattern CONTROL = Pattern.compile("\\G ?(?:(?<open>if|case)\\b(?<condition>.*?)\\bthen\\b"
            + "|(?:elsif|elseif|(?:exception )?when)\\b(?<alternative>.*?)\\bthen\\b|(?<otherwise>else)\\b"
            + "|(?<close>end (?:if|case))\\b|(?:declare )?begin\\b|(?:(?:for|foreach|while)\\b.*?)?\\b(?:loop|do)\\b"
            + "|<<\\w+>>|\\w+ ?:(?!=))");
    private static final Pattern ASSIGNMENT = Pattern.compile(
            "(?:set (?:.*, ?)?)?@@id ?:?= ?(?<value>.*)" + "|.*\\binto (?:strict )?(?:[\\w.]+ ?, ?)*@@id.*");
    private static final Pattern ROW_VARIABLE = Pattern.compile("\\b(?:return |new ?:?= ?)(?!old\\b)(\\w+) ?;");
    private static final Pattern PROCEDURE_CALL = Pattern.compile("call (?:\\w+\\.)?(\\w+) ?\\((.*)");
    private static final Pattern FUNCTION_CALL = Pattern.compile("(\\w+) ?\\(");
    private static final Pattern MISSING = Pattern.compile(
            "@@idisnull|isnull@@id|not@@id|(?:@@id|(?:coalesce|ifnull)@@id,0)(?:=0|<=0|<1)|tg_op='update'"
                    + "|(?:to_jsonb?|row_to_json|hstore)new->>?tg_argv\\[\\d]isnull");
    private static final Pattern PRESENT = Pattern.compile("@@id(?:isnotnull|notnull|>0|<>0|!=0)|tg_op='insert'");
    private static final Pattern KEEPS_VALUE = Pattern.compile("(?:coalesce|ifnull|nvl) ?\\( ?(?:nullif ?\\( ?)?@@id.*"
            + "|if ?\\((?<test>[^,]*),.*, ?@@id ?\\)|case when (?<when>.*?) then .* else @@id end");
    private static final Pattern KEEPS_VALUE_IF_TRUE =
            Pattern.compile("(?:if ?\\(|case when )(?<condition>[^,]*?)(?:, ?@@id ?,| then @@id else ).*");

    /** A branch of an IF statement. */
    private static final class Branch {
        /** Whether this point is reached only if the insert supplies no id. */
        boolean idMissing;

        /** Whether an earlier or the current condition holds for every supplied id. */
        boolean takesSuppliedIds;

        Branch(boolean idMissing) {
            this.idMissing = idMissing;
        }
    }

    private final InsertTrigger trigger;
    private final String column;
    private final Map<String, List<Routine>> routinesByName;
    private final Set<Routine> activeRoutines = new HashSet<>();

    /** The keys of {@code routinesByName} are normalized names without a schema. */
    TriggerAnalyzer(InsertTrigger trigger, String column, Map<String, List<Routine>> routinesByName) {
        this.trigger = trigger;
        this.column = column.toLowerCase(Locale.ROOT);
        this.routinesByName = routinesByName;
    }

    Effect analyzeTrigger() {
        return analyzeRowFunction(trigger.body(), requiresMissingId(markId(trigger.condition(), "new")));
    }

    /** Treats each variable that {@code body} returns or copies to NEW as the new row. */
    private Effect analyzeRowFunction(String body, boolean idMissing) {
        String rowPattern = ROW_VARIABLE
                .matcher(SqlText.normalize(body))
                .results()
                .map(match -> "|" + match.group(1))
                .collect(Collectors.joining("", "(?:new", ")"));
        return analyzeStatements(markId(body, rowPattern), rowPattern, idMissing);
    }

    private String markId(String sql, String rowPattern) {
        return markVariable(sql, rowPattern + "\\." + Pattern.quote(column));
    }

    private static String markVariable(String sql, String pattern) {
        return SqlText.normalize(sql).replaceAll("(?<![\\w.])" + pattern + "(?![\\p{L}\\p{N}_$])", ID);
    }

    private Effect analyzeStatements(String body, String rowPattern, boolean idMissing) {
        Deque<Branch> branches = new ArrayDeque<>();
        branches.push(new Branch(idMissing));
        Effect result = Effect.NONE;
        for (String text : body.split(";", -1)) {
            String statement = text.substring(followControlFlow(text, branches)).strip();
            Effect effect = analyzeStatement(statement, rowPattern);
            if (effect == Effect.OVERWRITES && branches.stream().noneMatch(branch -> branch.idMissing)) {
                return effect;
            } else if (effect != Effect.NONE) {
                result = Effect.FILLS_IF_MISSING;
            } else if (statement.matches("return " + rowPattern)
                    && branches.size() == 2
                    && branches.getFirst().takesSuppliedIds) {
                branches.getLast().idMissing |= !branches.getFirst().idMissing;
            }
        }
        return result;
    }

    private Effect analyzeStatement(String statement, String rowPattern) {
        Matcher assignment = ASSIGNMENT.matcher(statement);
        if (assignment.matches()) {
            String value = String.valueOf(assignment.group("value"));
            if (value.startsWith("old.")) {
                return Effect.NONE;
            }
            return keepsSuppliedId(value) ? Effect.FILLS_IF_MISSING : Effect.OVERWRITES;
        }
        Matcher call = PROCEDURE_CALL.matcher(statement);
        if (call.matches()) {
            int index = RoutineScanner.splitAtCommas(call.group(2)).indexOf(ID);
            return index < 0
                    ? Effect.NONE
                    : analyzeRoutines(call.group(1), routine -> analyzeParameter(routine, index));
        }
        boolean replacesRow = statement.matches(
                "(?:return\\b|%1$s ?:?=|select .*\\binto (?:strict )?%1$s(?= |$)).*".formatted(rowPattern));
        return replacesRow ? analyzeRowExpression(statement) : Effect.NONE;
    }

    /** A field can be set by its name, as in {@code jsonb_populate_record(NEW, jsonb_build_object('id', 1))}. */
    private Effect analyzeRowExpression(String statement) {
        String literal = "'" + column + "'";
        boolean namesColumn = statement.contains(literal)
                || (statement.contains("tg_argv")
                        && SqlText.normalize(trigger.arguments()).contains(literal));
        if (namesColumn
                && !statement.contains(ID)
                && (statement.contains("populate_record") || statement.contains("#="))) {
            return Effect.OVERWRITES;
        }
        return findStrongest(FUNCTION_CALL
                .matcher(statement)
                .results()
                .map(call -> analyzeRoutines(call.group(1), routine -> analyzeRowFunction(routine.body(), false))));
    }

    /** An OUT parameter replaces its argument even if the procedure never assigns it. */
    private Effect analyzeParameter(Routine procedure, int index) {
        String[] parameters = SqlText.normalize(procedure.signature()).split(", ", -1);
        String[] words = (index < parameters.length ? parameters[index] : "").split(" ", -1);
        return switch (words[0]) {
            case "out" -> Effect.OVERWRITES;
            case "inout" -> analyzeStatements(markVariable(procedure.body(), Pattern.quote(words[1])), "new", false);
            default -> Effect.NONE;
        };
    }

    private Effect analyzeRoutines(String name, Function<Routine, Effect> analyzeRoutine) {
        List<Effect> effects = new ArrayList<>();
        for (Routine routine : routinesByName.getOrDefault(name, List.of())) {
            if (activeRoutines.add(routine)) {
                effects.add(analyzeRoutine.apply(routine));
                activeRoutines.remove(routine);
            }
        }
        return findStrongest(effects.stream());
    }

    private static Effect findStrongest(Stream<Effect> effects) {
        return effects.max(Comparator.naturalOrder()).orElse(Effect.NONE);
    }

    /** Applies the control keywords at the start of {@code statement}, and returns the index after them. */
    private static int followControlFlow(String statement, Deque<Branch> branches) {
        Matcher control = CONTROL.matcher(statement);
        int end = 0;
        while (control.find()) {
            end = control.end();
            if (control.group("open") != null) {
                branches.push(new Branch(false));
                enterBranch(branches.getFirst(), control.group("condition"));
            } else if (branches.size() > 1 && control.group("close") != null) {
                branches.pop();
            } else if (branches.size() > 1 && control.group("alternative") != null) {
                enterBranch(branches.getFirst(), control.group("alternative"));
            } else if (branches.size() > 1 && control.group("otherwise") != null) {
                enterBranch(branches.getFirst(), "");
            }
        }
        return end;
    }

    private static void enterBranch(Branch branch, String condition) {
        branch.idMissing = branch.takesSuppliedIds || requiresMissingId(condition);
        branch.takesSuppliedIds |= holdsForSuppliedIds(condition);
    }

    private static boolean holdsForSuppliedIds(String condition) {
        return Arrays.stream(condition.split("\\band\\b", -1)).allMatch(term -> matchesTerm(PRESENT, term));
    }

    private static boolean requiresMissingId(String condition) {
        return Arrays.stream(condition.split("\\bor\\b", -1))
                .allMatch(alternative ->
                        Arrays.stream(alternative.split("\\band\\b", -1)).anyMatch(term -> matchesTerm(MISSING, term)));
    }

    private static boolean keepsSuppliedId(String value) {
        Matcher matcher = KEEPS_VALUE.matcher(value);
        if (!matcher.matches()) {
            Matcher inverse = KEEPS_VALUE_IF_TRUE.matcher(value);
            return inverse.matches() && holdsForSuppliedIds(inverse.group("condition"));
        }
        String condition = matcher.group("test") != null ? matcher.group("test") : matcher.group("when");
        return condition == null || requiresMissingId(condition);
    }

    private static boolean matchesTerm(Pattern pattern, String term) {
        return pattern.matcher(term.replaceAll("[ ()]", "")).matches();
    }
}
