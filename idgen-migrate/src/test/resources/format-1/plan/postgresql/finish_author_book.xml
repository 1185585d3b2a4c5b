<?xml version="1.0" encoding="UTF-8"?>
<databaseChangeLog xmlns="http://www.liquibase.org/xml/ns/dbchangelog"
    xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
    xsi:schemaLocation="http://www.liquibase.org/xml/ns/dbchangelog http://www.liquibase.org/xml/ns/dbchangelog/dbchangelog-latest.xsd">
  <changeSet id="finish_author_book" author="idgen-migrate">
    <!-- Remove auto-increment. From here on an insert without an id fails. Locks author for a moment. Locks book for a moment. -->
    <sql splitStatements="false" stripComments="false"><![CDATA[SET LOCAL lock_timeout = '5s']]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[LOCK TABLE "author" IN ACCESS EXCLUSIVE MODE]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[INSERT INTO idgen_migration VALUES ('FINISHED', '3ae4016434d23a7c9d09a05f18d30f02', 1, ',author,id,,author_id_seq,IDENTITY,1,1,1,9223372036854775807,1,false', (SELECT last_value FROM "author_id_seq")) ON CONFLICT (kind, subject) DO UPDATE SET version = excluded.version, detail = excluded.detail, counter = excluded.counter]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE "author" ALTER COLUMN "id" DROP IDENTITY]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[LOCK TABLE "book" IN ACCESS EXCLUSIVE MODE]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[CREATE TABLE IF NOT EXISTS idgen_migration (kind VARCHAR(32) NOT NULL, subject VARCHAR(32) NOT NULL, version INT NOT NULL, detail TEXT NOT NULL, counter BIGINT NOT NULL, PRIMARY KEY (kind, subject))]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[INSERT INTO idgen_migration VALUES ('FINISHED', '754cd4573fa93ef6a20ba370b0c2368a', 1, ',book,id,,book_id_seq,IDENTITY,1,1,1,9223372036854775807,1,false', (SELECT last_value FROM "book_id_seq")) ON CONFLICT (kind, subject) DO UPDATE SET version = excluded.version, detail = excluded.detail, counter = excluded.counter]]></sql>
    <sql splitStatements="false" stripComments="false"><![CDATA[ALTER TABLE "book" ALTER COLUMN "id" DROP IDENTITY]]></sql>
  </changeSet>
</databaseChangeLog>
