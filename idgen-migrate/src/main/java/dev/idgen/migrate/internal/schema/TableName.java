package dev.idgen.migrate.internal.schema;

/** A table, spelled as the catalog spells it. On MySQL and MariaDB the schema is the database. */
public record TableName(String schema, String name) implements Comparable<TableName> {
    public ColumnName column(String column) {
        return new ColumnName(this, column);
    }

    /** Returns the name, in the same schema, of the object that idgen-migrate creates for this one in {@code role}. */
    public TableName deriveObjectName(String role) {
        return new TableName(schema, Identifiers.buildObjectName(role, name));
    }

    @Override
    public int compareTo(TableName other) {
        return schema.equals(other.schema) ? name.compareTo(other.name) : schema.compareTo(other.schema);
    }
}
