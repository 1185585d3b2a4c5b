-- liquibase formatted sql

-- changeset idgen:lease-table-1
-- For Oracle, untested. Times are Unix milliseconds. Never delete a row or lower a ceiling.
CREATE TABLE idgen_lease (
    namespace        VARCHAR2(63) NOT NULL,
    worker           NUMBER(10)   NOT NULL,
    token            VARCHAR2(255) NOT NULL,
    owner            VARCHAR2(255),
    floor_millis     NUMBER(19)   NOT NULL,
    ceiling_millis   NUMBER(19)   NOT NULL,
    fixed_worker     NUMBER(10)   NOT NULL,
    layout           VARCHAR2(255),
    host             VARCHAR2(255),
    address          VARCHAR2(255),
    acquired_millis  NUMBER(19)   NOT NULL,
    heartbeat_millis NUMBER(19)   NOT NULL,
    PRIMARY KEY (namespace, worker)
);
