package dev.idgen.migrate.internal.command;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.Messages;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Key;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Creates the {@link PlanModel} from the scripts that the commands would execute. It does not change the database. */
final class Planner {
    private static final String FINISH_DESCRIPTION =
            "Replace auto-increment with idgen_next_id(), or with a rule that rejects an insert without an id.";
    private static final String MODE_HINT = "Run plan with --mode to see its SQL and locks.";

    private final Session session;
    private final Dialect dialect;
    private final MigrationSettings settings;
    private final SchemaSnapshot snapshot;
    private final StoredCodeCheck storedCode;

    Planner(Session session, Dialect dialect, MigrationSettings settings, SchemaSnapshot snapshot) {
        this.session = session;
        this.dialect = dialect;
        this.settings = settings;
        this.snapshot = snapshot;
        this.storedCode = new StoredCodeCheck(dialect, settings, snapshot.catalog);
    }

    PlanModel createPlan(@Nullable GuardMode mode) {
        dialect.requireChangesSupported();
        WidenPreconditions.require(dialect, snapshot, storedCode, snapshot.findNarrowColumns(), false, _ -> false);
        ScriptBuilder scriptBuilder = new ScriptBuilder(dialect, settings, snapshot);
        List<Script> widenScripts = scriptBuilder.buildWidenScripts();
        boolean guardModeMissing = mode == null && scriptBuilder.needsGuardMode();
        List<Script> guardScripts = guardModeMissing ? List.of() : scriptBuilder.buildGuardScripts(mode);
        List<Script> finishScripts =
                guardModeMissing ? List.of() : scriptBuilder.buildFinishScripts(createSqlIdPlanner(), mode);
        List<PlanModel.Stage> stages = new ArrayList<>();
        if (!widenScripts.isEmpty()) {
            stages.add(createManualStage(
                    "Step 2",
                    "Release the application with Long ids",
                    "Change the key and every field that holds it from Integer to Long, and keep IDENTITY. Deploy that everywhere."
                            + describeWarnings()));
            stages.add(createCommandStage(
                    "Step 3",
                    "widen",
                    "Change the key and every column that holds it to BIGINT. Rows keep their ids.",
                    widenScripts));
        }
        if (guardModeMissing) {
            stages.add(
                    createManualStage("Step 4", "idgen-migrate guard", Messages.GUARD_MODE_CHOICE + "\n" + MODE_HINT));
        } else if (!guardScripts.isEmpty()) {
            stages.add(createCommandStage(
                    "Step 4", "guard", "Let IDENTITY and @SnowflakeId instances write concurrently.", guardScripts));
        }
        if (!stages.isEmpty() || !finishScripts.isEmpty()) {
            stages.add(
                    createManualStage(
                            "Step 5",
                            "Roll out @SnowflakeId",
                            "When check passes, replace @GeneratedValue with @SnowflakeId and deploy. POINT OF NO RETURN: after the first"
                                    + " Snowflake row the columns cannot go back to INT. Going back to IDENTITY on BIGINT stays possible."));
        }
        if (guardModeMissing || !finishScripts.isEmpty()) {
            stages.add(createManualStage(
                    "Before step 6",
                    "Wait for the rollout to complete",
                    "Wait until no old instance is running, and you will not roll back."));
            stages.add(
                    guardModeMissing
                            ? createManualStage("Step 6", "idgen-migrate finish", FINISH_DESCRIPTION + " " + MODE_HINT)
                            : createCommandStage("Step 6", "finish", FINISH_DESCRIPTION, finishScripts));
        }
        List<String> tableNames =
                snapshot.keys.stream().map(key -> key.table().name()).distinct().toList();
        if (!finishScripts.isEmpty() && snapshot.keys.stream().allMatch(key -> key.step() == Step.FINISHED)) {
            // The file that finished these keys has been applied already, so this one needs another name.
            tableNames =
                    Stream.concat(Stream.of("defaults"), tableNames.stream()).toList();
        }
        return new PlanModel(stages, tableNames, guardModeMissing, storedCode.buildCorrectionScript(snapshot.keys));
    }

    PlanModel createSqlIdPlan(boolean mayReplace) {
        PlanModel.Stage stage = createCommandStage(
                "SQL ids",
                "sql-ids",
                "Install idgen_next_id() and the decoding functions. Each database selects its own worker.",
                new ScriptBuilder(dialect, settings, snapshot).buildSqlIdScripts(createSqlIdPlanner(), mayReplace));
        List<String> subjects =
                new ArrayList<>(List.of(settings.sqlIds().installer().namespace()));
        if (!settings.tables().isEmpty()) {
            snapshot.keys.forEach(key -> subjects.add(key.table().name()));
        }
        return new PlanModel(List.of(stage), subjects, false, "");
    }

    private SqlIdPlanner createSqlIdPlanner() {
        return new SqlIdPlanner(session, dialect, settings.sqlIds(), snapshot);
    }

    private String describeWarnings() {
        Set<String> names = new LinkedHashSet<>();
        if (!snapshot.getUndecidedReferences().isEmpty()) {
            names.add(snapshot.formatColumns(snapshot.getUndecidedReferences()));
        }
        for (Key key : snapshot.keys) {
            storedCode.findHazards(key).forEach(hazard -> names.add(hazard.routine()));
        }
        return names.isEmpty() ? "" : " Review the findings of check for " + String.join(", ", names) + ".";
    }

    private static PlanModel.Stage createManualStage(String stepLabel, String title, String text) {
        return new PlanModel.Stage(stepLabel, title, text, List.of(), List.of(), List.of());
    }

    private PlanModel.Stage createCommandStage(String stepLabel, String command, String text, List<Script> scripts) {
        ScriptExecutor executor = new ScriptExecutor(session, dialect, settings, snapshot.catalog);
        return new PlanModel.Stage(
                stepLabel,
                command,
                text,
                scripts.stream()
                        .map(Script::lockDescription)
                        .filter(locks -> !locks.isEmpty())
                        .distinct()
                        .toList(),
                dialect.addSessionSettings(scripts.stream()
                        .flatMap(script -> script.statements().stream())
                        .toList()),
                scripts.stream()
                        .flatMap(script -> executor.describeOnlineRun(script).stream())
                        .toList());
    }
}
