package dev.idgen.migrate.internal.database.h2;

import dev.idgen.migrate.internal.jdbc.Session;
import dev.idgen.migrate.internal.schema.Catalog;
import dev.idgen.migrate.internal.schema.ColumnName;
import dev.idgen.migrate.internal.schema.StoredCode;
import dev.idgen.migrate.internal.schema.StoredCode.Definition;
import dev.idgen.migrate.internal.schema.StoredCode.Kind;
import dev.idgen.migrate.internal.schema.TableName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the SQL that an H2 database stores. Its functions and triggers are Java, so only signatures are known. */
final class H2CodeReader {
    private final Session session;
    private final Catalog catalog;
    private final List<Definition> definitions = new ArrayList<>();

    H2CodeReader(Session session, Catalog catalog) {
        this.session = session;
        this.catalog = catalog;
    }

    StoredCode read() {
        Map<TableName, List<StoredCode.Attribute>> relations = new HashMap<>();
        session.forEachRow("""
                SELECT TABLE_SCHEMA, TABLE_NAME, COLUMN_NAME, GENERATION_EXPRESSION, DATA_TYPE || COALESCE('(' || CHARACTER_MAXIMUM_LENGTH || ')',
                    CASE WHEN DATA_TYPE = 'NUMERIC' THEN '(' || NUMERIC_PRECISION || ', ' || NUMERIC_SCALE || ')' END, '')
                FROM INFORMATION_SCHEMA.COLUMNS ORDER BY ORDINAL_POSITION
                """, row -> {
            ColumnName column = Session.readColumnName(row, 1);
            if (catalog.getTables().contains(column.table())) {
                Catalog.appendValue(
                        relations, column.table(), new StoredCode.Attribute(column.name(), row.getString(5)));
                if (row.getString(4) != null) {
                    definitions.add(Definition.ofGeneratedColumn(catalog, column, row.getString(4)));
                }
            }
        });
        session.forEachRow(
                "SELECT TABLE_SCHEMA, TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS WHERE VIEW_DEFINITION IS NOT NULL",
                row -> addDefinition(Kind.VIEW, "view", Session.readTableName(row, 1), row.getString(3), null));
        Map<TableName, TableName> checkedTables = new HashMap<>();
        session.forEachRow(
                "SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, TABLE_SCHEMA, TABLE_NAME FROM INFORMATION_SCHEMA.TABLE_CONSTRAINTS",
                row -> checkedTables.put(Session.readTableName(row, 1), Session.readTableName(row, 3)));
        session.forEachRow(
                "SELECT CONSTRAINT_SCHEMA, CONSTRAINT_NAME, CHECK_CLAUSE FROM INFORMATION_SCHEMA.CHECK_CONSTRAINTS",
                row -> {
                    TableName name = Session.readTableName(row, 1);
                    addDefinition(Kind.CHECK, "check", name, row.getString(3), checkedTables.get(name));
                });
        session.forEachRow(
                "SELECT DISTINCT TRIGGER_SCHEMA, TRIGGER_NAME, EVENT_OBJECT_SCHEMA, EVENT_OBJECT_TABLE FROM INFORMATION_SCHEMA.TRIGGERS",
                row -> addDefinition(
                        Kind.UNREADABLE,
                        "trigger",
                        Session.readTableName(row, 1),
                        "is Java code, which is not analysed, and receives a Long in place of an Integer",
                        Session.readTableName(row, 3)));
        session.forEachRow(
                """
                SELECT ROUTINE_SCHEMA, ROUTINE_NAME, '(' || COALESCE((SELECT LISTAGG(PARAMETER_NAME || ' ' || DATA_TYPE, ', ') WITHIN GROUP (ORDER BY ORDINAL_POSITION)
                    FROM INFORMATION_SCHEMA.PARAMETERS p WHERE p.SPECIFIC_SCHEMA = r.SPECIFIC_SCHEMA AND p.SPECIFIC_NAME = r.SPECIFIC_NAME), '')
                    || ')' || COALESCE(' RETURNS ' || DATA_TYPE, '')
                FROM INFORMATION_SCHEMA.ROUTINES r
                """,
                row -> addDefinition(Kind.ROUTINE, "function", Session.readTableName(row, 1), row.getString(3), null));
        return new StoredCode(StoredCode.Language.H2, definitions, relations, Map.of());
    }

    private void addDefinition(Kind kind, String type, TableName name, String code, @Nullable TableName table) {
        definitions.add(Definition.ofManual(kind, type + " " + catalog.formatName(name), name, code, table));
    }
}
