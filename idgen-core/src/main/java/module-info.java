/** Snowflake ids with leased workers. Start at {@link dev.idgen.SnowflakeGenerator}. */
@SuppressWarnings("module") // The modules of the qualified export are compiled after this one.
module dev.idgen {
    requires transitive java.sql;
    requires static com.fasterxml.jackson.annotation;
    requires static org.jspecify;

    exports dev.idgen;
    exports dev.idgen.config;
    exports dev.idgen.forms;
    exports dev.idgen.h2;
    exports dev.idgen.jdbc;
    exports dev.idgen.lease;
    exports dev.idgen.segment;
    exports dev.idgen.test;
    exports dev.idgen.internal.sql to
            dev.idgen.hibernate,
            dev.idgen.migrate;
    exports dev.idgen.internal.util to
            dev.idgen.etcd,
            dev.idgen.hibernate,
            dev.idgen.kubernetes,
            dev.idgen.migrate,
            dev.idgen.redis,
            dev.idgen.spring,
            dev.idgen.zookeeper;

    // Flyway and Liquibase read the lease table's DDL from this package.
    opens dev.idgen.jdbc;

    uses dev.idgen.lease.LeaseStoreProvider;
}
