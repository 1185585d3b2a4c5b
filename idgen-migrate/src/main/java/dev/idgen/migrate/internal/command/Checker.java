package dev.idgen.migrate.internal.command;

import static java.util.stream.Collectors.joining;

import dev.idgen.IdLayout;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.Report;
import dev.idgen.migrate.Step;
import dev.idgen.migrate.internal.analysis.KeyCheck;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.OnlineStateStore;
import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.MigrationSettings;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.references.LikelyReference;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.SequenceLimit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/** Creates the {@link Report} of {@code check}. It does not change the database. */
final class Checker {
    /** Allows for a minute of clock skew, and for ids that are five minutes ahead after each of two failovers. */
    private static final Duration CLOCK_TOLERANCE = Duration.ofMinutes(11);

    /** How many rows are read to find the highest id of a key that no index begins with. */
    private static final int MAX_UNINDEXED_ROWS = 100_000;

    private final Session session;
    private final Dialect dialect;
    private final SchemaSnapshot snapshot;
    private final Catalog catalog;
    private final IdLayout layout;
    private final Instant now;
    private final StoredCodeCheck storedCode;
    private final List<KeyCheck> keyChecks;

    Checker(Session session, Dialect dialect, MigrationSettings settings, SchemaSnapshot snapshot) {
        this.session = session;
        this.dialect = dialect;
        this.snapshot = snapshot;
        this.catalog = snapshot.catalog;
        this.layout = settings.layout();
        this.now = settings.clock().instant();
        this.storedCode = new StoredCodeCheck(dialect, settings, catalog);
        this.keyChecks = createKeyChecks();
    }

    private List<KeyCheck> createKeyChecks() {
        List<KeyCheck> checks = new ArrayList<>();
        checks.add(this::findStepProblems);
        checks.add(snapshot.assignments);
        checks.add(this::findReferenceProblems);
        checks.add(this::findPartitionProblems);
        checks.add(storedCode);
        return checks;
    }

    Report createReport() {
        List<Long> highest = session.queryLongs(
                snapshot.keys.stream().map(this::selectHighestId).toList());
        List<Report.KeyStatus> keys = IntStream.range(0, highest.size())
                .mapToObj(i -> createKeyStatus(snapshot.keys.get(i), highest.get(i)))
                .toList();
        List<String> interrupted = describeIncompleteRuns(session, dialect, catalog);
        List<Report.Reference> undecided = listReferences(false);
        return new Report(
                interrupted.isEmpty() && undecided.isEmpty() && keys.stream().allMatch(Report.KeyStatus::ready),
                interrupted,
                keys,
                undecided,
                listReferences(true));
    }

    private List<Report.Reference> listReferences(boolean refuted) {
        return snapshot.getReferences().stream()
                .filter(reference -> reference.refuted() == refuted)
                .map(reference -> new Report.Reference(
                        catalog.formatName(reference.column().id()),
                        reference.column().type(),
                        reference.key() == null ? null : catalog.formatName(reference.key()),
                        reference.evidence()))
                .toList();
    }

    static List<String> describeIncompleteRuns(Session session, Dialect dialect, Catalog catalog) {
        List<String> descriptions = new ArrayList<>();
        Set<ColumnName> widening =
                dialect.getStateStore().readEntries(StateEntry.Widening.class).keySet();
        if (!widening.isEmpty()) {
            descriptions.add(
                    "The widen of "
                            + widening.stream().map(catalog::formatName).collect(joining(", "))
                            + " is in progress or was interrupted, and its foreign keys may be missing. If it is not running, run widen now.");
        }
        new OnlineStateStore(session, dialect.getStateStore())
                .readRewrite(catalog)
                .ifPresent(rewrite -> descriptions.add("The online change of " + catalog.formatNames(rewrite.tables())
                        + " is in progress or was interrupted. If it is not running, run "
                        + rewrite.change().getCommandName() + " to resume it, or abort."));
        return descriptions;
    }

    /** Excludes the ids of the ceiling guard, which are above the generator's by design. */
    private String selectHighestId(Key key) {
        SqlSyntax sql = dialect.getSyntax();
        String column = sql.quote(key.column().name());
        String rows = catalog.isIndexed(key.id())
                ? sql.quoteTable(key.table())
                : "(SELECT %s FROM %s LIMIT %s) first_rows"
                        .formatted(column, sql.quoteTable(key.table()), MAX_UNINDEXED_ROWS);
        boolean mayHaveCeiling =
                dialect.isCounterAdvancedByExplicitIds() && !key.column().isNarrow();
        return "SELECT MAX(" + column + ") FROM " + rows
                + (mayHaveCeiling ? " WHERE " + column + " < " + GuardConstants.CEILING_START : "");
    }

    private List<String> findStepProblems(Key key) {
        long narrowCount =
                key.family().keySet().stream().filter(Column::isNarrow).count();
        List<String> problems = new ArrayList<>();
        if (narrowCount > 0) {
            problems.add((narrowCount == 1 ? "1 column is" : narrowCount + " columns are")
                    + " too small for a Snowflake id. Run widen.");
        }
        if (key.step() == Step.NARROW) {
            catalog.findSequenceLimit(key.id())
                    .filter(limit -> !limit.raisedWithColumn())
                    .ifPresent(limit -> problems.add("Its sequence stops at " + limit.maxValue() + ". Run widen."));
        } else if (key.column().generation() == Column.Generation.IDENTITY_ALWAYS) {
            problems.add("The column is GENERATED ALWAYS, which rejects the application's ids. Run guard.");
        } else if (key.isGenerated() && key.guardMode() == null && dialect.isCounterAdvancedByExplicitIds()) {
            problems.add(
                    "A Snowflake id would advance the auto-increment counter into the generator's range. Run guard.");
        }
        return problems;
    }

    private List<String> findPartitionProblems(Key key) {
        return key.family().keySet().stream()
                .flatMap(member -> catalog
                        .findPartitionBound(member.id())
                        .filter(bound -> bound <= layout.firstIdAt(now.plus(CLOCK_TOLERANCE)))
                        .map(bound -> "The partitions by " + catalog.formatName(member.id()) + " end at " + bound
                                + ", below the generator's ids. Add a partition that extends to MAXVALUE.")
                        .stream())
                .toList();
    }

    private List<String> findReferenceProblems(Key key) {
        int count = listLikelyReferences(key).size();
        return count == 0
                ? List.of()
                : List.of((count == 1 ? "1 likely reference is" : count + " likely references are")
                        + " too small for a Snowflake id. Accept or dismiss each.");
    }

    private List<Report.Member> listLikelyReferences(Key key) {
        return snapshot.getReferences().stream()
                .filter(reference -> !reference.refuted() && reference.refersTo(key.id()))
                .map(reference -> createMember(reference.column(), String.join("; ", reference.evidence())))
                .toList();
    }

    private Report.KeyStatus createKeyStatus(Key key, long highestId) {
        List<String> problems = new ArrayList<>();
        keyChecks.forEach(check -> problems.addAll(check.findProblems(key)));
        boolean aheadOfGenerator = highestId >= layout.firstIdAt(now.plus(CLOCK_TOLERANCE));
        if (aheadOfGenerator) {
            problems.add(
                    "The table contains the id " + highestId + ", which the generator " + describeWhenReached(highestId)
                            + ". Configure the application with the layout of the library that generated it (idgen.layout.preset or epoch), and give this command the same --layout.");
        }
        long counter = key.guardMode() == GuardMode.CEILING ? 0 : snapshot.counters.getOrDefault(key.id(), 0L);
        long highest = Math.max(highestId, counter);
        long limit =
                key.family().keySet().stream().mapToLong(Column::maxValue).min().orElseThrow();
        if (key.step() == Step.NARROW) {
            limit = Math.min(
                    limit,
                    catalog.findSequenceLimit(key.id())
                            .map(SequenceLimit::maxValue)
                            .orElse(limit));
        }
        return new Report.KeyStatus(
                catalog.formatName(key.table()),
                key.column().name(),
                key.column().type(),
                key.step(),
                key.guardMode(),
                problems.isEmpty(),
                highest,
                limit,
                100.0 * highest / Math.max(limit, 1),
                key.family().entrySet().stream()
                        .map(entry -> createMember(entry.getKey(), entry.getValue()))
                        .toList(),
                listLikelyReferences(key),
                storedCode.findHazards(key),
                aheadOfGenerator ? highestId : null,
                problems,
                listWarnings(key));
    }

    private List<String> listWarnings(Key key) {
        List<String> warnings = new ArrayList<>();
        for (Column member : key.family().keySet()) {
            catalog.getWarnings(member.id())
                    .forEach(text -> warnings.add(catalog.formatName(member.id()) + " " + text));
        }
        List<LikelyReference> unmatched = snapshot.getUnmatchedReferences();
        if (!unmatched.isEmpty()) {
            warnings.add("These narrow columns are named like ids but match no table, so they may hold this key: "
                    + snapshot.formatColumns(unmatched) + ". Decide with --also or --exclude.");
        }
        return warnings;
    }

    private String describeWhenReached(long id) {
        return id > layout.lastIdAt(layout.end())
                ? "never reaches: new ids would sort before existing ones permanently"
                : "reaches at " + layout.decode(id).time()
                        + ": until then new ids sort before existing ones, and may duplicate them";
    }

    private Report.Member createMember(Column column, String reason) {
        return new Report.Member(catalog.formatName(column.id()), column.type(), !column.isNarrow(), reason);
    }
}
