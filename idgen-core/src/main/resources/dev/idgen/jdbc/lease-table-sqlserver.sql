-- liquibase formatted sql

-- changeset idgen:lease-table-1
-- For SQL Server, untested. Times are Unix milliseconds. Never delete a row or lower a ceiling.
CREATE TABLE idgen_lease (
    namespace        VARCHAR(63)  NOT NULL,
    worker           INTEGER      NOT NULL,
    token            VARCHAR(255) NOT NULL,
    owner            VARCHAR(255),
    floor_millis     BIGINT       NOT NULL,
    ceiling_millis   BIGINT       NOT NULL,
    fixed_worker     INTEGER      NOT NULL,
    layout           VARCHAR(255),
    host             VARCHAR(255),
    address          VARCHAR(255),
    acquired_millis  BIGINT       NOT NULL,
    heartbeat_millis BIGINT       NOT NULL,
    PRIMARY KEY (namespace, worker)
);
