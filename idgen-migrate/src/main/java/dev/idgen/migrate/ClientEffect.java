package dev.idgen.migrate;

/** An effect of an online run on the server's clients. The run starts only once every effect is acknowledged. */
public enum ClientEffect {
    /** Prepared statements that return the table's columns fail once on each connection after the swap. */
    CACHED_PLANS,

    /** Never required, because an online widen keeps the order of the columns. It is accepted for existing scripts. */
    COLUMN_ORDER,

    /**
     * The consumer of a logical replication slot receives the rows of the shadow tables, because its publication covers
     * new tables or because it uses no publication.
     */
    LOGICAL_SLOTS,

    /** A MySQL or MariaDB replica that is not monitored stops replicating if its table filters exclude the shadows. */
    UNCHECKED_REPLICAS
}
