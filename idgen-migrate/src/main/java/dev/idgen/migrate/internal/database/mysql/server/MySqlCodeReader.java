package dev.idgen.migrate.internal.database.mysql.server;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.Identifiers;
import dev.idgen.migrate.internal.schema.Routine;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Kind;
import dev.idgen.migrate.internal.schema.StoredCode.Redefinition;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads all SQL that the catalog's databases store. */
public final class MySqlCodeReader {
    private final Session session;
    private final MySqlSyntax sql;
    private final Catalog catalog;
    private final List<Definition> definitions = new ArrayList<>();
    private final Map<TableName, List<StoredCode.Attribute>> relations = new HashMap<>();

    public MySqlCodeReader(Session session, MySqlSyntax sql, Catalog catalog) {
        this.session = session;
        this.sql = sql;
        this.catalog = catalog;
    }

    public StoredCode read() {
        Stream.concat(
                        Stream.of(sql.getDefaultSchema()),
                        catalog.getTables().stream().map(TableName::schema))
                .distinct()
                .forEach(schema -> readSchema(sql.quoteLiteral(schema)));
        catalog.getRoutines().forEach(this::readRoutine);
        return new StoredCode(StoredCode.Language.MYSQL, definitions, relations, Map.of());
    }

    private void readSchema(String schema) {
        session.forEachRow(
                "SELECT table_schema, table_name, column_name, column_type, generation_expression"
                        + " FROM information_schema.columns WHERE table_schema = " + schema
                        + " ORDER BY ordinal_position",
                row -> {
                    ColumnName column = Session.readColumnName(row, 1);
                    if (catalog.getTables().contains(column.table())) {
                        Catalog.appendValue(
                                relations, column.table(), new StoredCode.Attribute(column.name(), row.getString(4)));
                        String expression = unescapeExpression(row.getString(5));
                        if (!expression.isEmpty()) {
                            definitions.add(Definition.ofGeneratedColumn(catalog, column, expression));
                        }
                    }
                });
        session.forEachRow(
                "SELECT table_schema, table_name, view_definition FROM information_schema.views WHERE table_schema = "
                        + schema,
                row -> {
                    String query = Objects.requireNonNullElse(row.getString(3), "");
                    addDefinition(
                            query.isEmpty() ? Kind.UNREADABLE : Kind.VIEW,
                            "view",
                            Session.readTableName(row, 1),
                            query.isEmpty() ? "cannot be read without the SHOW VIEW privilege" : query,
                            null);
                });
        session.forEachRow(
                "SELECT event_schema, event_name, event_definition FROM information_schema.events WHERE event_schema = "
                        + schema,
                row -> addDefinition(Kind.STATEMENTS, "event", Session.readTableName(row, 1), row.getString(3), null));
        readTableExpressions(
                Kind.CHECK,
                "check",
                sql.isMariaDb()
                        ? "SELECT constraint_schema, constraint_name, table_name, check_clause FROM information_schema.check_constraints"
                                + " WHERE constraint_schema = " + schema
                        : "SELECT constraint_schema, constraint_name, table_name, check_clause FROM information_schema.check_constraints"
                                + " JOIN information_schema.table_constraints USING (constraint_schema, constraint_name)"
                                + " WHERE constraint_type = 'CHECK' AND enforced = 'YES' AND constraint_schema = "
                                + schema);
        if (!sql.isMariaDb()) {
            readTableExpressions(
                    Kind.EXPRESSION,
                    "index",
                    "SELECT table_schema, index_name, table_name, expression FROM information_schema.statistics"
                            + " WHERE expression IS NOT NULL AND table_schema = " + schema);
        }
    }

    private void readTableExpressions(Kind kind, String type, String query) {
        session.forEachRow(query, row -> {
            TableName name = Session.readTableName(row, 1);
            addDefinition(
                    kind,
                    type,
                    name,
                    unescapeExpression(row.getString(4)),
                    new TableName(name.schema(), row.getString(3)));
        });
    }

    /** MySQL's information schema puts a backslash before each quote of an expression. */
    private String unescapeExpression(@Nullable String expression) {
        return expression == null ? "" : sql.isMariaDb() ? expression : expression.replaceAll("\\\\(['\\\\])", "$1");
    }

    /** Uses SHOW CREATE, because the information schema returns a body without its escape sequences. */
    private void readRoutine(Routine routine) {
        String object = routine.kind().toUpperCase(Locale.ROOT) + " " + sql.quoteTable(routine.name());
        session.forEachRow("SHOW CREATE " + object, row -> {
            String sqlMode = row.getString(2);
            String source = row.getString(3);
            if (source == null || sqlMode.contains("ORACLE")) {
                String reason = source == null
                        ? "cannot be read by this user, who needs "
                                + (sql.isMariaDb() ? "SELECT on mysql.proc" : "SHOW_ROUTINE")
                        : "is written in Oracle mode, which is not analysed";
                addDefinition(Kind.UNREADABLE, routine.kind(), routine.name(), reason, routine.table());
                return;
            }
            String prefix = "USE %s;\nSET sql_mode = %s;\nDROP %s;\nDELIMITER ;;\n"
                    .formatted(sql.quote(routine.name().schema()), sql.quoteLiteral(sqlMode), object);
            definitions.add(new Definition(
                    routine.table() == null ? Kind.ROUTINE : Kind.TRIGGER,
                    routine.kind() + " " + catalog.formatName(routine.name()),
                    routine.name(),
                    source,
                    routine.table(),
                    null,
                    new Redefinition.Enclosed(prefix, "\n;;\nDELIMITER ;")));
        });
    }

    private void addDefinition(Kind kind, String type, TableName name, String code, @Nullable TableName table) {
        if (table == null || !Identifiers.isIdgenObject(table.name())) {
            definitions.add(Definition.ofManual(kind, type + " " + catalog.formatName(name), name, code, table));
        }
    }
}
