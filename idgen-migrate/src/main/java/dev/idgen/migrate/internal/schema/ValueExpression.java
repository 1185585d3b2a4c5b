package dev.idgen.migrate.internal.schema;

/**
 * An expression that supplies the value of a column, other than those that {@link Column.Generation} describes.
 *
 * @param computed true for a generated column, which accepts no value, and false for a default
 */
public record ValueExpression(String sql, boolean computed) {}
