package dev.idgen.migrate.internal.references;

import dev.idgen.migrate.internal.schema.ColumnName;

/** One piece of evidence that a column holds the values of {@code target}. */
record Link(ColumnName target, Strength strength, String evidence) {
    /** Determines which sampled data can refute the link. */
    enum Strength {
        /** A name without an id marker, such as {@code page}. */
        NAME,
        /** A name with an id marker, such as {@code page_id}. */
        ID_NAME,
        /** A join, an audit table or the data itself. */
        USAGE
    }
}
