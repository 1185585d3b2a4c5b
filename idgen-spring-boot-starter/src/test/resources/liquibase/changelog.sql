-- liquibase formatted sql

-- changeset test:note
CREATE TABLE note (id BIGINT PRIMARY KEY);
