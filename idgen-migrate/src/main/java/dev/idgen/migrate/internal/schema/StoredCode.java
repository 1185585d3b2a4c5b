package dev.idgen.migrate.internal.schema;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The SQL that a database stores and runs itself, with what is needed to resolve its names.
 *
 * @param relations every column of each table and composite type, in order
 * @param domains the base type of each domain, by unqualified name
 */
public record StoredCode(
        Language language,
        List<Definition> definitions,
        Map<TableName, List<Attribute>> relations,
        Map<String, String> domains) {

    public enum Language {
        /** Resolves functions by their arguments' types, so a change of type can break a call. */
        POSTGRESQL,
        MYSQL,
        H2
    }

    public record Attribute(String name, String type) {}

    public enum Kind {
        /** A function or procedure, from its CREATE statement. */
        ROUTINE,
        /** The signature of a function whose code is not the user's. */
        BUILT_IN,
        /** A trigger's CREATE statement, or on PostgreSQL that of its function. */
        TRIGGER,
        /** The query of a view. */
        VIEW,
        /** The condition of a check constraint. */
        CHECK,
        /** Expressions on a row of a table: a policy, an index, a default or a generated column. */
        EXPRESSION,
        /** Statements without a signature: a rule, a trigger's condition or an event. */
        STATEMENTS,
        /** Code that cannot be analysed. Its {@code sql} is the reason. */
        UNREADABLE
    }

    /**
     * One stored object, or one expression of it.
     *
     * @param label the kind and name for messages, such as {@code policy tenant_isolation}
     * @param name the object's name, in the schema in which its unqualified names are resolved first
     * @param table the table on whose rows the code runs, or null
     * @param column the column that an expression fills or that a domain checks, or the names of a trigger's transition tables, one on each line
     */
    public record Definition(
            Kind kind,
            String label,
            TableName name,
            String sql,
            @Nullable TableName table,
            @Nullable String column,
            Redefinition redefinition) {

        public static Definition ofManual(
                Kind kind, String label, TableName name, String sql, @Nullable TableName table) {
            return new Definition(kind, label, name, sql, table, null, new Redefinition.Manual());
        }

        public static Definition ofGeneratedColumn(Catalog catalog, ColumnName column, String expression) {
            String label = "column " + catalog.formatName(column);
            return new Definition(
                    Kind.EXPRESSION,
                    label,
                    column.table(),
                    expression,
                    column.table(),
                    column.name(),
                    new Redefinition.Manual());
        }
    }

    /** Returns the statements for those of {@code corrections} that are {@link Redefinition.Enclosed}. */
    public static String buildEnclosedStatements(Map<Definition, String> corrections) {
        StringBuilder script = new StringBuilder();
        corrections.forEach((definition, sql) -> {
            if (definition.redefinition() instanceof Redefinition.Enclosed(String prefix, String suffix)) {
                script.append(prefix).append(sql).append(suffix).append('\n');
            }
        });
        return script.toString();
    }

    /** How a changed {@link Definition#sql} is installed. */
    public sealed interface Redefinition {
        /** Only the user can change the object. */
        record Manual() implements Redefinition {}

        record Enclosed(String prefix, String suffix) implements Redefinition {}

        /** The object is dropped and created again, with all that depends on it. */
        record Recreated(boolean view, long objectId) implements Redefinition {}
    }
}
