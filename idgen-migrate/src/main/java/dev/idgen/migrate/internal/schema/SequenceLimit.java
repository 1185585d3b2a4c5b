package dev.idgen.migrate.internal.schema;

/**
 * The highest value that the sequence or identity of a column generates, if that is below the range of BIGINT.
 *
 * @param raisedWithColumn whether the script that widens the column also raises the limit
 */
public record SequenceLimit(long maxValue, boolean raisedWithColumn) {}
