package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdGenException;
import dev.idgen.IdLayout;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.Messages;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.TableName;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the scripts of each step for the selected keys, and rejects a step that is out of order. */
final class ScriptBuilder {
    private final Dialect dialect;
    private final MigrationSettings settings;
    private final SchemaSnapshot snapshot;
    private final Catalog catalog;

    ScriptBuilder(Dialect dialect, MigrationSettings settings, SchemaSnapshot snapshot) {
        this.dialect = dialect;
        this.settings = settings;
        this.snapshot = snapshot;
        this.catalog = snapshot.catalog;
    }

    /** Builds one script for each group of narrow columns that must change together. */
    List<Script> buildWidenScripts() {
        return buildWidenScripts(_ -> {}, (_, refusal) -> {
            throw refusal;
        });
    }

    /** Omits the script of each group that {@code validate} or the dialect refuses, and reports it to {@code onRefusal}. */
    List<Script> buildWidenScripts(
            Consumer<List<Column>> validate, BiConsumer<List<TableName>, IdGenException> onRefusal) {
        List<Script> scripts = new ArrayList<>();
        for (List<Column> group : snapshot.familyResolver.groupConnectedColumns(snapshot.findNarrowColumns())) {
            try {
                validate.accept(group);
                scripts.add(dialect.buildWidenScript(catalog, group));
            } catch (IdGenException e) {
                onRefusal.accept(Rewrite.widen(group).tables(), e);
            }
        }
        return Stream.concat(scripts.stream(), buildSequenceScripts()).toList();
    }

    /** Raises the limits that widening a column leaves unchanged. */
    private Stream<Script> buildSequenceScripts() {
        return snapshot.keys.stream()
                .filter(key -> key.step() == Step.NARROW
                        && catalog.findSequenceLimit(key.id())
                                .filter(limit -> !limit.raisedWithColumn())
                                .isPresent())
                .map(key -> new Script(
                        "Locks " + catalog.formatName(key.table())
                                + " for a moment, to raise the limit of its sequence.",
                        SqlStatement.toPlain(dialect.getSyntax().buildRaiseSequenceLimit(key.column())),
                        List.of(key.table()),
                        null));
    }

    List<Script> buildGuardScripts(@Nullable GuardMode mode) {
        List<Script> scripts = new ArrayList<>();
        for (Key key : snapshot.keys) {
            if (key.isGenerated()) {
                scripts.addAll(dialect.buildGuardScripts(catalog, key, resolveGuardMode(key, mode)));
            }
        }
        return scripts;
    }

    /** Includes finished keys, which may lack their default, or still have their guard if finish was interrupted. */
    List<Script> buildFinishScripts(SqlIdPlanner sqlIds, @Nullable GuardMode requestedMode) {
        List<Script> scripts = new ArrayList<>();
        List<Key> changedKeys = new ArrayList<>();
        List<Key> filledKeys = new ArrayList<>();
        KeyDefaults defaults = new KeyDefaults(dialect, snapshot);
        for (Key key : sqlIds.listFinishableKeys()) {
            GuardMode mode = key.isGenerated() ? resolveGuardMode(key, requestedMode) : null;
            InsertsWithoutId action = sqlIds.chooseAction(key, mode);
            List<Script> keyScripts = defaults.findDefault(key)
                    .map(expression -> defaults.buildFinishScripts(key, expression, action))
                    .orElseGet(() -> dialect.buildFinishScripts(catalog, key, mode, action));
            if (scripts.addAll(keyScripts)) {
                changedKeys.add(key);
                if (action == InsertsWithoutId.FILL) {
                    filledKeys.add(key);
                }
            }
        }
        sqlIds.requireNoGeneratedIdReaders(changedKeys);
        if (!filledKeys.isEmpty()) {
            scripts.addFirst(sqlIds.buildInstallScript(filledKeys, false));
        }
        return scripts;
    }

    /** Installs the functions, and gives each table that {@code --table} names the default. */
    List<Script> buildSqlIdScripts(SqlIdPlanner sqlIds, boolean mayReplace) {
        // The ids of the previous layout explain nothing about the new one.
        List<Key> wideKeys = snapshot.keys.stream()
                .filter(key -> !mayReplace && !key.column().isNarrow())
                .toList();
        List<Script> scripts = new ArrayList<>(List.of(sqlIds.buildInstallScript(wideKeys, mayReplace)));
        if (!settings.tables().isEmpty()) {
            requireNoKeysAtStep(Step.NARROW, "Run widen first.");
            for (Key key : snapshot.keys) {
                if (key.step() != Step.FINISHED) {
                    throw new IdGenException(
                            catalog.formatName(key.id()) + " still has auto-increment. Nothing was changed.",
                            "Run finish, which replaces it with idgen_next_id().");
                }
                sqlIds.requireNotServedBySegments(key);
                scripts.addAll(dialect.buildFinishScripts(catalog, key, null, InsertsWithoutId.FILL));
            }
        }
        return scripts;
    }

    boolean needsGuardMode() {
        return dialect.isCounterAdvancedByExplicitIds()
                && snapshot.keys.stream().anyMatch(key -> key.isGenerated() && key.guardMode() == null);
    }

    private @Nullable GuardMode resolveGuardMode(Key key, @Nullable GuardMode requested) {
        if (!dialect.isCounterAdvancedByExplicitIds()) {
            return null;
        }
        if (key.guardMode() == null && requested == null) {
            throw new InvalidConfigurationException(
                    catalog.formatName(key.id()) + " needs a guard, and --mode has no default.",
                    Messages.GUARD_MODE_CHOICE);
        }
        if (key.guardMode() != null && requested != null && requested != key.guardMode()) {
            throw new InvalidConfigurationException(
                    catalog.formatName(key.id()) + " already has the "
                            + key.guardMode().name().toLowerCase(Locale.ROOT) + " guard.",
                    "Keep that mode, or run rollback before selecting the other.");
        }
        Instant inTenYears = settings.clock().instant().plus(Duration.ofDays(3_653));
        IdLayout layout = settings.layout();
        if (requested == GuardMode.CEILING
                && layout.lastIdAt(inTenYears.isBefore(layout.end()) ? inTenYears : layout.end())
                        >= GuardConstants.CEILING_START) {
            throw new InvalidConfigurationException(
                    "The layout reaches the ceiling guard's first id, " + GuardConstants.CEILING_START
                            + ", within ten years.",
                    "Use --mode ticket.");
        }
        return key.guardMode() != null ? key.guardMode() : requested;
    }

    void requireNoKeysAtStep(Step step, String remedy) {
        String keys = snapshot.keys.stream()
                .filter(key -> key.step() == step)
                .map(key -> catalog.formatName(key.id()))
                .collect(joining(", "));
        if (!keys.isEmpty()) {
            String problem = step == Step.NARROW
                    ? "Some columns are still too narrow in the family of "
                    : "There is no guard yet on ";
            throw new IdGenException(problem + keys + ". Nothing was changed.", remedy);
        }
    }
}
