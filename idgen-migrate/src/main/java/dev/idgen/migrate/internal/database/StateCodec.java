package dev.idgen.migrate.internal.database;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.RunStatus;
import dev.idgen.migrate.internal.database.StateEntry.AutoIncrement;
import dev.idgen.migrate.internal.database.StateEntry.DefaultExpression;
import dev.idgen.migrate.internal.database.StateEntry.DroppedForeignKey;
import dev.idgen.migrate.internal.database.StateEntry.Finished;
import dev.idgen.migrate.internal.database.StateEntry.Guarded;
import dev.idgen.migrate.internal.database.StateEntry.Identity;
import dev.idgen.migrate.internal.database.StateEntry.OnlineColumn;
import dev.idgen.migrate.internal.database.StateEntry.OnlineConstraint;
import dev.idgen.migrate.internal.database.StateEntry.OnlineControl;
import dev.idgen.migrate.internal.database.StateEntry.OnlineForeignKey;
import dev.idgen.migrate.internal.database.StateEntry.OnlinePages;
import dev.idgen.migrate.internal.database.StateEntry.OnlinePhase;
import dev.idgen.migrate.internal.database.StateEntry.OnlineStatus;
import dev.idgen.migrate.internal.database.StateEntry.OnlineTable;
import dev.idgen.migrate.internal.database.StateEntry.OnlineTrigger;
import dev.idgen.migrate.internal.database.StateEntry.RemovedGenerator;
import dev.idgen.migrate.internal.database.StateEntry.Sequence;
import dev.idgen.migrate.internal.database.StateEntry.Widening;
import dev.idgen.migrate.internal.execution.Rewrite;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.ForeignKey;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.SequenceOptions;
import dev.idgen.migrate.internal.schema.TableName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Converts between a {@link StateEntry} and the columns of the state table. This is a stored format: a later release
 * must read whatever an earlier one wrote.
 *
 * <p>{@code detail} is URL-encoded fields joined by commas: the subject's schema, table and name, then the fields of
 * the entry's kind. The default schema is stored as an empty field, so that a restore under another name keeps working.
 */
final class StateCodec {
    static final int FORMAT_VERSION = 1;

    private static final int NAME_FIELD_COUNT = 3;
    private static final int SEQUENCE_FIELD_COUNT = 6;
    private static final Set<String> REFERENTIAL_ACTIONS =
            Set.of("RESTRICT", "NO ACTION", "CASCADE", "SET NULL", "SET DEFAULT");
    private static final Map<Class<?>, String> KINDS = Map.ofEntries(
            Map.entry(Guarded.class, "GUARDED"),
            Map.entry(Finished.class, "FINISHED"),
            Map.entry(Widening.class, "WIDENING"),
            Map.entry(DroppedForeignKey.class, "DROPPED_FOREIGN_KEY"),
            Map.entry(OnlineColumn.class, "ONLINE"),
            Map.entry(OnlineControl.class, "ONLINE_CONTROL"),
            Map.entry(OnlineStatus.class, "ONLINE_STATUS"),
            Map.entry(OnlineTable.class, "ONLINE_TABLE"),
            Map.entry(OnlinePages.class, "ONLINE_PAGES"),
            Map.entry(OnlineForeignKey.class, "ONLINE_FOREIGN_KEY"),
            Map.entry(OnlinePhase.class, "ONLINE_PHASE"),
            Map.entry(OnlineConstraint.class, "ONLINE_CONSTRAINT"),
            Map.entry(OnlineTrigger.class, "ONLINE_TRIGGER"));

    private final String defaultSchema;

    StateCodec(String defaultSchema) {
        this.defaultSchema = defaultSchema;
    }

    static String encodeKind(Class<? extends StateEntry> type) {
        return requireNonNull(KINDS.get(type));
    }

    String encodeSubject(ColumnName subject) {
        return Identifiers.computeDigest(joinFields(encodeName(subject)));
    }

    String encodeDetail(StateEntry entry) {
        List<String> fields = switch (entry) {
            case Guarded guarded -> guarded.variant().isEmpty() ? List.of() : List.of(guarded.variant());
            case Finished finished -> encodeGenerator(finished.generator());
            case DroppedForeignKey(ForeignKey key) ->
                concat(List.of(
                        encodeName(key.parent().column("")),
                        List.of(key.onUpdate(), key.onDelete()),
                        key.columns(),
                        key.parentColumns()));
            case OnlineColumn column -> List.of(column.change().name());
            case OnlinePhase phase -> List.of(phase.phase().name(), phase.fingerprint());
            case OnlineTable table -> table.position();
            case OnlinePages pages ->
                Stream.of(pages.nextPage(), pages.endPage(), pages.fileNode())
                        .map(String::valueOf)
                        .toList();
            case OnlineForeignKey key -> concat(List.of(encodeName(key.partitionKey()), List.of(key.comment())));
            case OnlineControl _ -> List.of();
            case OnlineStatus status ->
                Stream.of(
                                status.phase(),
                                status.totalRows(),
                                status.rowsPerSecond(),
                                status.remainingSeconds(),
                                status.batchTimeMillis(),
                                status.maxLagMillis(),
                                status.maxLoad(),
                                status.waitingFor())
                        .map(String::valueOf)
                        .toList();
            case Widening _, OnlineConstraint _, OnlineTrigger _ -> List.of();
        };
        return joinFields(concat(List.of(encodeName(entry.subject()), fields)));
    }

    static long encodeCounter(StateEntry entry) {
        return switch (entry) {
            case Guarded guarded -> guarded.counter();
            case Finished finished -> finished.counter();
            case OnlineColumn column -> column.nextId();
            case OnlineTable table -> table.rowCount();
            case OnlinePages pages -> pages.rowCount();
            case OnlineForeignKey key -> key.order();
            case OnlineControl control -> control.value();
            case OnlineStatus status -> status.rows();
            case Widening _, DroppedForeignKey _, OnlinePhase _, OnlineConstraint _, OnlineTrigger _ -> 0;
        };
    }

    /** Throws {@link IllegalArgumentException} or {@link IndexOutOfBoundsException} if {@code detail} is malformed. */
    StateEntry decodeEntry(String kind, String detail, long counter) {
        List<String> allFields = Stream.of(detail.split(",", -1))
                .map(field -> URLDecoder.decode(field, UTF_8))
                .toList();
        ColumnName subject = decodeName(allFields);
        List<String> fields = skipName(allFields);
        return switch (kind) {
            case "GUARDED" -> new Guarded(subject, fields.isEmpty() ? "" : fields.getFirst(), counter);
            case "FINISHED" -> new Finished(subject, decodeGenerator(fields), counter);
            case "WIDENING" -> new Widening(subject);
            case "DROPPED_FOREIGN_KEY" -> new DroppedForeignKey(decodeForeignKey(subject, fields));
            case "ONLINE" -> new OnlineColumn(subject, Rewrite.Change.valueOf(fields.get(0)), counter);
            case "ONLINE_TABLE" -> new OnlineTable(subject.table(), fields, counter);
            case "ONLINE_CONTROL" -> new OnlineControl(subject.name(), counter);
            case "ONLINE_STATUS" -> decodeStatus(fields, counter);
            case "ONLINE_PHASE" ->
                new OnlinePhase(subject.table(), OnlinePhase.Phase.valueOf(fields.get(0)), fields.get(1));
            case "ONLINE_PAGES" ->
                new OnlinePages(
                        subject,
                        Long.parseLong(fields.get(0)),
                        Long.parseLong(fields.get(1)),
                        Long.parseLong(fields.get(2)),
                        counter);
            case "ONLINE_FOREIGN_KEY" ->
                new OnlineForeignKey(subject, decodeName(fields), fields.get(NAME_FIELD_COUNT), counter);
            case "ONLINE_CONSTRAINT" -> new OnlineConstraint(subject);
            case "ONLINE_TRIGGER" -> new OnlineTrigger(subject);
            default -> throw new IllegalArgumentException("unknown kind " + kind);
        };
    }

    private static OnlineStatus decodeStatus(List<String> fields, long rows) {
        long[] numbers =
                fields.subList(1, 7).stream().mapToLong(Long::parseLong).toArray();
        return new OnlineStatus(
                RunStatus.Phase.valueOf(fields.get(0)),
                rows,
                numbers[0],
                numbers[1],
                numbers[2],
                numbers[3],
                numbers[4],
                numbers[5],
                fields.get(7));
    }

    private List<String> encodeGenerator(RemovedGenerator generator) {
        return switch (generator) {
            case AutoIncrement(GuardMode guardMode) -> List.of(guardMode.name());
            case DefaultExpression(String sql) -> List.of("DEFAULT", sql);
            case Identity(SequenceOptions options) -> encodeOptions(options);
            case Sequence(TableName name, boolean serial, SequenceOptions options) ->
                concat(List.of(encodeName(name.column(serial ? "SEQUENCE" : "IDENTITY")), encodeOptions(options)));
        };
    }

    private RemovedGenerator decodeGenerator(List<String> fields) {
        return switch (fields.size()) {
            case 1 -> new AutoIncrement(GuardMode.valueOf(fields.getFirst()));
            case 2 -> new DefaultExpression(fields.getLast());
            case SEQUENCE_FIELD_COUNT -> new Identity(decodeOptions(fields));
            default -> {
                ColumnName sequence = decodeName(fields);
                yield new Sequence(
                        sequence.table(), sequence.name().equals("SEQUENCE"), decodeOptions(skipName(fields)));
            }
        };
    }

    private static List<String> encodeOptions(SequenceOptions options) {
        return Stream.of(
                        options.start(),
                        options.increment(),
                        options.min(),
                        options.max(),
                        options.cache(),
                        options.cycle())
                .map(String::valueOf)
                .toList();
    }

    private static SequenceOptions decodeOptions(List<String> fields) {
        long[] numbers =
                fields.subList(0, 5).stream().mapToLong(Long::parseLong).toArray();
        return new SequenceOptions(
                numbers[0], numbers[1], numbers[2], numbers[3], numbers[4], Boolean.parseBoolean(fields.get(5)));
    }

    /** The actions become part of a statement unquoted, so only known ones are accepted. */
    private ForeignKey decodeForeignKey(ColumnName subject, List<String> fields) {
        List<String> actions = fields.subList(NAME_FIELD_COUNT, NAME_FIELD_COUNT + 2);
        if (!REFERENTIAL_ACTIONS.containsAll(actions)) {
            throw new IllegalArgumentException("unknown rules " + actions);
        }
        List<String> columns = fields.subList(NAME_FIELD_COUNT + 2, fields.size());
        int columnCount = columns.size() / 2;
        return new ForeignKey(
                subject.name(),
                subject.table(),
                columns.subList(0, columnCount),
                decodeName(fields).table(),
                columns.subList(columnCount, columns.size()),
                actions.get(0),
                actions.get(1));
    }

    private List<String> encodeName(ColumnName name) {
        String schema = name.table().schema();
        return List.of(schema.equals(defaultSchema) ? "" : schema, name.table().name(), name.name());
    }

    private ColumnName decodeName(List<String> fields) {
        String schema = fields.get(0).isEmpty() ? defaultSchema : fields.get(0);
        return new TableName(schema, fields.get(1)).column(fields.get(2));
    }

    private static List<String> skipName(List<String> fields) {
        return fields.subList(NAME_FIELD_COUNT, fields.size());
    }

    private static List<String> concat(List<List<String>> lists) {
        return lists.stream().flatMap(List::stream).toList();
    }

    private static String joinFields(List<String> fields) {
        return fields.stream().map(field -> URLEncoder.encode(field, UTF_8)).collect(joining(","));
    }
}
