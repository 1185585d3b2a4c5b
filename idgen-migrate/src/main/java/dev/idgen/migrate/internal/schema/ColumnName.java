package dev.idgen.migrate.internal.schema;

/** A column, spelled as the catalog spells it. */
public record ColumnName(TableName table, String name) {}
