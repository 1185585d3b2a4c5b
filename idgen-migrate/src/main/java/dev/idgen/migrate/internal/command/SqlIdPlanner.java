package dev.idgen.migrate.internal.command;

import dev.idgen.IdGenException;
import dev.idgen.InvalidConfigurationException;
import dev.idgen.internal.sql.SqlIdInstaller;
import dev.idgen.internal.sql.SqlProduct;
import dev.idgen.internal.util.GuardConstants;
import dev.idgen.migrate.GuardMode;
import dev.idgen.migrate.InsertsWithoutId;
import dev.idgen.migrate.internal.database.Dialect;
import dev.idgen.migrate.internal.database.SqlSyntax;
import dev.idgen.migrate.internal.database.StateEntry;
import dev.idgen.migrate.internal.execution.Script;
import dev.idgen.migrate.internal.execution.SqlIdSettings;
import dev.idgen.migrate.internal.execution.SqlStatement;
import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.jdbc.UncheckedSqlException;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.Column;
import dev.idgen.migrate.internal.schema.Key;
import dev.idgen.migrate.internal.schema.MissingIdTrigger;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Decides which keys get their missing ids from {@code idgen_next_id()}, and builds the script that installs it. */
final class SqlIdPlanner {
    private final Session session;
    private final Dialect dialect;
    private final SqlIdSettings settings;
    private final SchemaSnapshot snapshot;
    private final Catalog catalog;
    private final boolean hasSegmentCounter;

    /** The sequences that a column will still use after the selected keys are finished. */
    private final Set<TableName> sharedSequences;

    SqlIdPlanner(Session session, Dialect dialect, SqlIdSettings settings, SchemaSnapshot snapshot) {
        this.session = session;
        this.dialect = dialect;
        this.settings = settings;
        this.snapshot = snapshot;
        this.catalog = snapshot.catalog;
        this.hasSegmentCounter = catalog.getTables().stream()
                .filter(table -> table.name().equalsIgnoreCase("idgen_lease") && dialect.isInScope(table))
                .anyMatch(table -> session.hasRows(
                        "SELECT 1 FROM " + dialect.getSyntax().quoteTable(table) + " WHERE layout = 'segments'"));
        Set<Column> keyColumns = snapshot.keys.stream().map(Key::column).collect(Collectors.toSet());
        this.sharedSequences = catalog.getTables().stream()
                .flatMap(table -> catalog.getColumns(table).stream())
                .filter(column -> column.isGenerated() && !keyColumns.contains(column) && !catalog.isInherited(column))
                .<TableName>mapMulti((column, sequences) -> {
                    if (column.sequence() != null) {
                        sequences.accept(column.sequence());
                    }
                })
                .collect(Collectors.toSet());
    }

    /**
     * Fills in ids unless that would silently make a client read the wrong generated key, or the key holds segment ids.
     * A key that already has the default or a trigger keeps it, unless the user requests the other action.
     *
     * @param guardMode the guard that the key has, or will have, before it is finished
     */
    InsertsWithoutId chooseAction(Key key, @Nullable GuardMode guardMode) {
        InsertsWithoutId requested = settings.insertsWithoutId();
        if (requested == InsertsWithoutId.FILL) {
            requireNotServedBySegments(key);
        }
        if (requested != null) {
            return requested;
        }
        InsertsWithoutId installed = catalog.hasSqlIdDefault(key.id())
                ? InsertsWithoutId.FILL
                : MissingIdTrigger.findAction(catalog, key.column()).orElse(null);
        if (installed != null) {
            return installed;
        }
        if (isServedBySegments(key)) {
            return InsertsWithoutId.REJECT;
        }
        StateEntry.Finished finished = snapshot.finishedEntries.get(key.id());
        StateEntry.RemovedGenerator removed = finished == null ? null : finished.generator();
        if (dialect.getProduct() != SqlProduct.MYSQL) {
            TableName sequence = removed instanceof StateEntry.Sequence removedSequence
                    ? removedSequence.name()
                    : key.column().sequence();
            // currval() of a sequence that another table goes on using would return that table's id.
            return sharedSequences.contains(sequence) ? InsertsWithoutId.REJECT : InsertsWithoutId.FILL;
        }
        // LAST_INSERT_ID() does not see an id that a trigger assigns. Choosing the ticket guard has accepted that.
        boolean hadTicketGuard =
                guardMode == GuardMode.TICKET || new StateEntry.AutoIncrement(GuardMode.TICKET).equals(removed);
        return hadTicketGuard ? InsertsWithoutId.FILL : InsertsWithoutId.REJECT;
    }

    /** Returns the selected keys that have a generator, or whose generator finish has removed. */
    List<Key> listFinishableKeys() {
        KeyDefaults defaults = new KeyDefaults(dialect, snapshot);
        return snapshot.keys.stream()
                .filter(key -> key.isGenerated()
                        || snapshot.finishedEntries.containsKey(key.id())
                        || defaults.findDefault(key).isPresent())
                .toList();
    }

    /** Whether finishing the key could break a client that inserts without an id, or that reads the generated key. */
    boolean canBreakWriters(Key key) {
        return dialect.getProduct() == SqlProduct.MYSQL
                || chooseAction(key, key.guardMode()) == InsertsWithoutId.REJECT;
    }

    /** Returns one sentence for each behaviour that the finished keys have. */
    List<String> describeActions() {
        Map<InsertsWithoutId, List<TableName>> tablesByAction = new EnumMap<>(InsertsWithoutId.class);
        listFinishableKeys()
                .forEach(key -> Catalog.appendValue(tablesByAction, chooseAction(key, key.guardMode()), key.table()));
        return tablesByAction.entrySet().stream()
                .map(entry -> "An insert without an id into " + catalog.formatNames(entry.getValue())
                        + (entry.getKey() == InsertsWithoutId.FILL
                                ? " gets one from idgen_next_id()."
                                : " fails. See --inserts-without-id in finish --help."))
                .toList();
    }

    void requireNotServedBySegments(Key key) {
        if (isServedBySegments(key)) {
            throw new IdGenException(
                    catalog.formatName(key.id()) + " takes its ids from segments, which SQL cannot issue.",
                    "Leave that key without a default, and insert its rows through the application.");
        }
    }

    /** A database can have both kinds of generator, so a key with a Snowflake id is not served by its segments. */
    private boolean isServedBySegments(Key key) {
        return hasSegmentCounter
                && session.queryLong(dialect.getSyntax().selectMaxIdBelow(key.column(), GuardConstants.CEILING_START))
                        < GuardConstants.LOW_IDS_END;
    }

    /** Throws if a routine reads the generated id of one of {@code keys} in a way that finish would break. */
    void requireNoGeneratedIdReaders(List<Key> keys) {
        if (settings.insertsWithoutId() == InsertsWithoutId.REJECT) {
            return;
        }
        List<String> problems = keys.stream()
                .flatMap(key -> findGeneratedIdReaders(key).stream()
                        .map(routine -> "The " + routine.kind() + " " + catalog.formatName(routine.name())
                                + " reads the generated value of " + catalog.formatName(key.id()) + "."))
                .toList();
        if (!problems.isEmpty()) {
            throw new IdGenException(
                    String.join(" ", problems) + " That would fail or return another number. Nothing was changed.",
                    dialect.getProduct() == SqlProduct.MYSQL
                            ? "Run idgen-migrate sql-ids, and make each routine insert a variable that it sets to"
                                    + " idgen_next_id() instead of calling LAST_INSERT_ID()."
                            : "Make each routine use INSERT ... RETURNING instead of currval().");
        }
    }

    private List<Routine> findGeneratedIdReaders(Key key) {
        String table = Pattern.quote(key.table().name());
        TableName sequence = key.column().sequence();
        String regex = switch (dialect.getProduct()) {
            case MYSQL ->
                "(?=.*(\\blast_insert_id\\s*\\(|@@(identity|last_insert_id)\\b))(?!.*\\bidgen_next_id\\b)"
                        + ".*\\b(insert|replace)\\s+(\\w+\\s+){0,3}(\\S+\\.)?[`\"]?" + table + "(?![\\w$])";
            case POSTGRESQL ->
                ".*\\bcurrval\\s*\\(\\s*(pg_get_serial_sequence\\s*\\(\\s*'([^']*\\.)?\"?" + table + "\"?'"
                        + (sequence == null ? "" : "|\\(?'([^']*\\.)?\"?" + Pattern.quote(sequence.name()) + "\"?'")
                        + ")";
            case H2 -> "(?!)";
        };
        Pattern pattern = Pattern.compile(regex, Pattern.CASE_INSENSITIVE | Pattern.DOTALL);
        return catalog.getRoutines().stream()
                .filter(routine -> pattern.matcher(routine.body()).lookingAt())
                .toList();
    }

    /** Turns an error that the installation script raised on purpose into the problem and its remedy. */
    static RuntimeException explainFailure(UncheckedSqlException failure) {
        Matcher sentences = Pattern.compile("(?:ERROR: |\\(conn=\\d+\\) )?(.+?\\.) ([^;\\n]+\\.)")
                .matcher(String.valueOf(failure.getMessage()));
        boolean raisedByScript = failure.hasSqlState("45000")
                && String.valueOf(failure.getMessage()).matches("(?s).*\\n  in: (DO \\$idgen|CALL idgen_fail).*");
        return raisedByScript && sentences.lookingAt()
                ? new InvalidConfigurationException(sentences.group(1) + " No key was changed.", sentences.group(2))
                : failure;
    }

    /** Installs the functions if they are missing. {@code keys} show whether the application leases in this database. */
    Script buildInstallScript(List<Key> keys, boolean mayReplace) {
        SqlSyntax sql = dialect.getSyntax();
        List<SqlIdInstaller.KeyColumn> keyColumns = keys.stream()
                .map(key -> new SqlIdInstaller.KeyColumn(
                        sql.quoteTable(key.table()), sql.quote(key.column().name())))
                .toList();
        return Script.withoutRewrite(
                "",
                settings.installer().buildStatements(dialect.getProduct(), mayReplace, keyColumns).stream()
                        .<SqlStatement>map(statement ->
                                statement.startsWith("CREATE FUNCTION") || statement.startsWith("CREATE PROCEDURE")
                                        ? new SqlStatement.CreateTrigger(statement)
                                        : new SqlStatement.Plain(statement))
                        .toList());
    }
}
